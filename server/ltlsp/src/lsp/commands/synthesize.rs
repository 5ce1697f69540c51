//! The command `ltlsp.synthesize`: from a specification, or from its outdated circuit, to a checked circuit beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ltlsp_ide::parameters::{Overrides, overrides};
use ltlsp_logic::{Problem, Timing};
use ltlsp_synth::Engine;
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::circuit_file::{find_neural_circuit, write_circuit};
use super::{
    Attempt, NOT_OPEN, Refusal, Report, blocking, cannot_write, file_name, look, means, on_disk, problem_of,
    wait_for_valid_view, while_it_means,
};
use crate::lsp::document::{Generated, Order, Views};
use crate::lsp::extensions::{SynthesizeArgument, SynthesizeResult};
use crate::lsp::progress::Progress;
use crate::lsp::sealed::check_folder;
use crate::lsp::session::Session;
use crate::lsp::{circuit, from_proto, to_proto};
use crate::worker::{Circuit, Ending, News, Rank, Solution, Task, Update, Work};

const NO_CIRCUIT: &str = "internal error: the solver gave a verdict alone";
const NOT_SAVED: &str = "save the specification first, so that the circuit can be put beside it";

/// The specification to solve, with its parameter values.
struct Input {
    uri: Uri,
    path: PathBuf,
    problem: Arc<Problem>,
    overrides: Overrides,
    target: Option<Timing>,
    /// The engine that overrides the setting, unless the argument names one.
    engine: Option<Engine>,
    /// The document's views, if it is solved as the editor shows it.
    views: Option<Views>,
}

impl Input {
    async fn from_document(session: &Session, uri: &Uri) -> Attempt<Self> {
        let path = from_proto::path(uri).ok_or(NOT_SAVED)?;
        let (views, view) = look(session, uri).await.ok_or(NOT_OPEN)?;
        let (problem, overrides) = (Arc::clone(problem_of(&view)?), view.overrides.clone());
        let target = view.snapshot.specification.as_ref().and_then(|specification| Some(specification.target?.0));
        Ok(Self { uri: uri.clone(), path, problem, overrides, target, engine: None, views: Some(views) })
    }

    /// The specification of the circuit at `uri`, open or not, with the values and the engine that the circuit records.
    async fn from_circuit(session: &Session, uri: &Uri) -> Attempt<Self> {
        let loaded = circuit::load(session, uri, None).await?;
        let (source, problem) = loaded.problem()?;
        let (uri, overrides) = (source.uri.clone(), overrides(&source.snapshot));
        // The document's own allocation lets its verdict be settled.
        let shared = session.view(&uri).await.and_then(|view| view.problem.clone()).filter(|open| **open == *problem);
        Ok(Self {
            path: from_proto::path(&uri).ok_or(NOT_SAVED)?,
            problem: shared.unwrap_or_else(|| Arc::new(problem.clone())),
            target: source.snapshot.specification.as_ref().and_then(|specification| Some(specification.target?.0)),
            engine: loaded.is_neural.then_some(Engine::Neural),
            views: None,
            uri,
            overrides,
        })
    }

    /// Whether the file at `uri`, which this was read from, still gives the same problem.
    async fn is_current(&self, session: &Session, uri: &Uri) -> bool {
        match self.views {
            Some(_) => wait_for_valid_view(session, uri).await.is_some_and(|view| means(&view, &self.problem)),
            None => Self::from_circuit(session, uri).await.is_ok_and(|latest| latest.problem == self.problem),
        }
    }
}

pub(super) async fn run(session: &Session, argument: SynthesizeArgument, progress: &Progress<'_>) -> Attempt<Report> {
    let SynthesizeArgument { uri, engine, show } = argument;
    let show = show != Some(false);
    let mut input = if session.circuits.contains_key(&uri) || from_proto::has_circuit_extension(&uri) {
        Input::from_circuit(session, &uri).await?
    } else {
        Input::from_document(session, &uri).await?
    };
    // Simulating or exporting must not replace the circuit that the user has asked the network for.
    if !show && engine.is_none() {
        let (source, overrides, problem) = (input.path.clone(), input.overrides.clone(), Arc::clone(&input.problem));
        if let Some((file, solution)) = blocking(move || find_neural_circuit(&source, &overrides, &problem)).await? {
            return build_report(&file, solution, show);
        }
    }
    on_disk(&input.path, |path| check_folder(&path)).await?;
    input.engine = engine.or(input.engine);
    // A client that only wants to draw or export the circuit should not wait for it twice.
    let solution = find_solution(session, &mut input, !show, progress).await?;

    let (problem, overrides, content) = (Arc::clone(&input.problem), input.overrides.clone(), solution.clone());
    let circuit = solution.circuit.clone().ok_or(NO_CIRCUIT)?;
    let write = move |source| write_circuit(source, overrides, &problem, &content, &circuit);
    let draft = on_disk(&input.path, write).await?;
    // There is no `await` from this check to the rename, so no edit can come between them.
    if !input.is_current(session, &uri).await {
        return Err(Refusal::Outdated);
    }
    let written = draft.publish().map_err(|error| cannot_write(&input.path, &error))?;
    build_report(&written, solution, show)
}

/// Solves `input`. With `may_reuse`, the document's last circuit serves if it was made under the same settings.
async fn find_solution(
    session: &Session,
    input: &mut Input,
    may_reuse: bool,
    progress: &Progress<'_>,
) -> Attempt<Solution> {
    let Input { uri, problem, target, engine, views, .. } = input;
    let settings = session.configuration.settings().await;
    let mut options = settings.options(true);
    (options.engine, options.target) = (engine.unwrap_or(options.engine), *target);
    let limits = (settings.circuit_time, settings.memory);
    let known = session.documents.get(uri).filter(|_| may_reuse).and_then(|document| {
        let last = document.last_circuit.as_ref()?;
        let is_same = last.problem.as_ptr() == Arc::as_ptr(problem) && last.options == options;
        // What a warning says was left out may succeed under other limits.
        (is_same && (last.solution.warnings.is_empty() || last.limits == limits)).then(|| last.solution.clone())
    });
    if let Some(solution) = known {
        return Ok(solution);
    }
    let (work, time) = (Work::Solve, settings.circuit_time);
    let solving =
        solve(session, uri, Task { problem: Arc::clone(problem), work, options: options.clone(), time }, progress);
    let solution = match views {
        Some(views) => while_it_means(views, problem, solving).await??,
        None => solving.await?,
    };
    if let Some(mut document) = session.documents.get_mut(uri) {
        let (problem, solution) = (Arc::downgrade(problem), solution.clone());
        document.last_circuit = Some(Generated { problem, options, limits, solution });
    }
    Ok(solution)
}

fn build_report(file: &Path, solution: Solution, show: bool) -> Attempt<Report> {
    let Solution { verdict, method, device, summary, warnings, circuit } = solution;
    let Circuit { latches, gates, checkers, .. } = circuit.ok_or(NO_CIRCUIT)?;
    let (uri, message) = (to_proto::uri(file), format!("{}: {summary}", file_name(file)));
    let result = SynthesizeResult { uri, verdict, engine: method, device, checkers, latches, gates, message, warnings };
    let report = Report::new(&result, MessageType::INFO, &result.message).warn(result.warnings);
    Ok(Report { show: show.then_some(result.uri), ..report })
}

/// Runs `task`, and leaves its verdict with the document.
async fn solve(session: &Session, uri: &Uri, task: Task, progress: &Progress<'_>) -> Attempt<Solution> {
    let (problem, engine) = (Arc::clone(&task.problem), task.options.engine);
    let mut job = session.solver.submit(task, Rank::Command);
    let (ending, took) = loop {
        match job.update().await {
            Update::News(News::Stage(stage)) => progress.report(stage.to_string()).await,
            Update::News(News::Found(_)) => {}
            Update::Ended(ending, took) => break (ending, took),
        }
    };
    if let (Some(document), Ok(decision)) = (session.documents.get(uri), ending.decision(took)) {
        document.order(Order::Settle(problem, decision));
    }
    match ending {
        Ending::Solved(solution) => Ok(*solution),
        Ending::Unknown { reason, unconfirmed: Some(verdict) } => {
            Err(Refusal::Unknown(format!("the specification is {verdict}, but none was built and checked: {reason}")))
        }
        Ending::Unknown { reason, .. } if engine == Engine::Neural => Err(Refusal::Unknown(format!(
            "the neural network found none ({reason}). One may still exist: try the engine auto or symbolic"
        ))),
        other => Err(other.into()),
    }
}
