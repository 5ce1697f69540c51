//! Finds a circuit and its specification, each in the editor or else on disk.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ltlsp_circuit::{Aig, AigerFile};
use ltlsp_ide::Snapshot;
use ltlsp_ide::parameters::Overrides;
use ltlsp_logic::{Player, Problem};
use ltlsp_spec::Context;
use ltlsp_syntax::{Language, read_text};
use ltlsp_verify::adapt_ports;
use ropey::Rope;
use tower_lsp_server::ls_types::Uri;

use super::Provenance;
use crate::lsp::document::View;
use crate::lsp::from_proto;
use crate::lsp::sealed::{AIGER_COMMENT, is_sealed};
use crate::lsp::session::Session;
use crate::lsp::threads::off_thread;
use crate::lsp::to_proto;

/// A circuit, with what is known of its specification.
pub struct Loaded {
    pub name: String,
    pub text: Arc<str>,
    /// As the file has it.
    pub aig: Aig,
    /// The same circuit with exactly the specification's ports, if they can be matched.
    adapted: Option<Aig>,
    /// Whose strategy it claims to be.
    pub player: Player,
    /// The specification, or why there is none.
    pub specification: Result<Source, String>,
    /// Whether it was generated from something that the specification no longer means.
    pub stale: bool,
    /// Whether it says that the neural engine found it.
    pub is_neural: bool,
}

/// A circuit's specification, read with the circuit's parameter values.
pub struct Source {
    pub name: String,
    pub uri: Uri,
    pub snapshot: Arc<Snapshot>,
}

impl Loaded {
    /// The circuit to simulate and to check against the specification.
    pub fn get_adapted(&self) -> &Aig {
        self.adapted.as_ref().unwrap_or(&self.aig)
    }

    pub fn problem(&self) -> Result<(&Source, &Problem), String> {
        let source = self.specification.as_ref()?;
        let specification = source.snapshot.specification.as_ref();
        Ok((source, &specification.ok_or_else(|| format!("{} has errors", source.name))?.problem))
    }
}

/// Reads the circuit at `uri`, with the `given` specification or else its own. An error is for the user.
pub async fn load(session: &Session, uri: &Uri, given: Option<Uri>) -> Result<Loaded, String> {
    let path = from_proto::path(uri);
    let name = from_proto::name(uri);
    let open = session.circuits.iter().find(|open| is_same(open.key(), uri)).map(|open| open.text()).transpose()?;
    let label = name.clone();
    let (text, file, provenance, own) = blocking(move || {
        let text = circuit_text(open, path.as_deref()).map_err(|why| format!("cannot read {label}: {why}"))?;
        let file = ltlsp_circuit::read(text.as_bytes()).map_err(|error| format!("{label}, {error}"))?;
        let provenance = Provenance::of(&text);
        let own = path.and_then(|path| specification_of(&path, provenance.as_ref()));
        Ok((text, file, provenance, own))
    })
    .await?;

    let own = own.map(|path| to_proto::uri(&path));
    let is_own = given.as_ref().is_none_or(|given| own.as_ref().is_some_and(|own| is_same(own, given)));
    let provenance = provenance.filter(|_| is_own);
    let uri = given.or(own);
    let open = uri
        .as_ref()
        .and_then(|uri| session.documents.iter().find(|it| is_same(it.key(), uri)).map(|it| it.key().clone()));
    let view = if let Some(open) = &open { session.view(open).await } else { None };
    blocking(move || {
        let uri = open
            .or(uri)
            .ok_or_else(|| format!("no .tlsf, .ltl, .ltlf, .json or .bosy file beside {name} has its stem"));
        let specification = uri.and_then(|uri| source(uri, view, provenance.as_ref().map(|it| &it.parameters)));
        let problem = specification.as_ref().ok().and_then(|it| Some(&it.snapshot.specification.as_ref()?.problem));
        let stale = provenance.as_ref().is_some_and(|made| !problem.is_some_and(|problem| made.is_of(problem)));
        let is_neural = provenance.as_ref().is_some_and(|made| made.network.is_some());
        let player = provenance.map_or_else(|| player(&name, &file, problem), |made| made.verdict.winner());
        // A stale circuit's missing ports are no constants: it was made for other signals.
        let adapted = problem.filter(|_| !stale).and_then(|problem| adapt_ports(problem, &file.aig, player).ok());
        Ok(Loaded { name, text: text.into(), aig: file.aig, adapted, player, specification, stale, is_neural })
    })
    .await
}

/// The file that a circuit names, or else its namesake.
pub(super) fn specification_of(circuit: &Path, provenance: Option<&Provenance>) -> Option<PathBuf> {
    provenance.and_then(|made| made.path(circuit)).or_else(|| ltlsp_ide::aiger::specification_of(circuit))
}

/// Clients escape different characters of a path.
fn is_same(a: &Uri, b: &Uri) -> bool {
    a == b || from_proto::path(a).is_some_and(|path| Some(path) == from_proto::path(b))
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Result<T, String> {
    off_thread(work).await.map_err(|panic| panic.message)?
}

/// The editor's text, unless that is a generated circuit which the server has replaced since.
fn circuit_text(open: Option<Rope>, path: Option<&Path>) -> std::io::Result<String> {
    let on_disk = || {
        let bytes = ltlsp_circuit::read_bytes(regular(path)?)?;
        if bytes.starts_with(b"aig ") {
            return Err(std::io::Error::other("it is binary AIGER, which only `ltlsp verify` reads"));
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    let is_generated = |text: &String| {
        let places = path.and_then(|path| Some((path, Provenance::of(text)?.path(path)?)));
        places.is_some_and(|(path, source)| is_sealed(text.as_bytes(), path, &source, AIGER_COMMENT))
    };
    match open.map(String::from) {
        Some(open) if is_generated(&open) => Ok(on_disk().ok().filter(is_generated).unwrap_or(open)),
        Some(open) => Ok(open),
        None => on_disk(),
    }
}

/// Opening a pipe would hold a thread for ever.
fn regular(path: Option<&Path>) -> std::io::Result<File> {
    match path {
        Some(path) if std::fs::metadata(path)?.is_file() => File::open(path),
        _ => Err(std::io::Error::other("it is not a file")),
    }
}

/// Reads a specification with the `recorded` values, or without a record as the editor shows it.
fn source(uri: Uri, view: Option<Arc<View>>, recorded: Option<&Overrides>) -> Result<Source, String> {
    let path = from_proto::path(&uri);
    let name = from_proto::name(&uri);
    let parameters = recorded.cloned().unwrap_or_default().into_iter().collect();
    let snapshot = match view {
        Some(view) if !view.has_text => return Err(format!("{name}: {}", view.status.reason().unwrap_or_default())),
        Some(view) if recorded.is_none_or(|recorded| *recorded == view.overrides) => Arc::clone(&view.snapshot),
        Some(view) => {
            let context = Context { parameters, ..view.snapshot.context.clone() };
            Arc::new(Snapshot::new(view.snapshot.language(), view.snapshot.source(), &context))
        }
        None => {
            let text =
                regular(path.as_deref()).and_then(read_text).map_err(|why| format!("cannot read {name}: {why}"))?;
            let language = path.as_deref().and_then(Language::of_path).unwrap_or_else(|| Language::of_text(&text));
            let file = path.map(|path| Context::for_file(&path, language)).unwrap_or_default();
            Arc::new(Snapshot::new(language, &text, &Context { parameters, ..file }))
        }
    };
    Ok(Source { name, uri, snapshot })
}

/// What the verdict line says, or else the ports, or else the name.
fn player(name: &str, file: &AigerFile, problem: Option<&Problem>) -> Player {
    let faults = |player| problem.and_then(|it| adapt_ports(it, &file.aig, player).err()).map_or(0, |it| it.count());
    let order = faults(Player::System).cmp(&faults(Player::Environment));
    let is_controller = file.realizable.unwrap_or(order.is_lt() || (order.is_eq() && !name.contains(".counter.")));
    if is_controller { Player::System } else { Player::Environment }
}
