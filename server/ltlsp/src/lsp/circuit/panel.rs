//! The requests `ltlsp/circuit` and `ltlsp/simulate`.

use std::sync::Arc;

use ltlsp_circuit::{ARBITRARY, StateMachine, schematic};
use ltlsp_ide::simulator::{Caption, Failure, Line, Run, waveform};
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::Uri;

use super::Loaded;
use crate::lsp::extensions::{
    About, CircuitResult, DocumentArgument, FailedProperty, SimulateParams, SimulateResult, Statistics, TextLine,
};
use crate::lsp::session::Session;
use crate::lsp::threads::off_thread;
use crate::lsp::to_proto;

const DEFAULT_WIDTH: usize = 80;

pub async fn draw(session: &Session, DocumentArgument { uri }: DocumentArgument) -> Result<CircuitResult> {
    let loaded = load(session, &uri).await?;
    off_thread(move || {
        let (aig, machine) = (loaded.get_adapted(), StateMachine::of(loaded.get_adapted()));
        let statistics = Statistics {
            inputs: aig.inputs().iter().filter(|(name, _)| name != ARBITRARY).count(),
            outputs: aig.outputs().len(),
            latches: aig.latches().len(),
            gates: aig.gate_count(),
            states: machine.as_ref().map(StateMachine::state_count),
        };
        let machine = machine.as_ref().map(StateMachine::svg);
        CircuitResult { about: about(&loaded), statistics, schematic: schematic(aig), machine }
    })
    .await
}

pub async fn simulate(session: Arc<Session>, params: SimulateParams) -> Result<SimulateResult> {
    let loaded = load(&session, &params.uri).await?;
    off_thread(move || {
        let run = Run::new(loaded.get_adapted(), &params.actions).map_err(Error::invalid_params)?;
        let failures = loaded.problem().and_then(|(source, _)| run.failures(&source.snapshot, loaded.player));
        let caption = Caption { name: &loaded.name, player: loaded.player, stale: loaded.stale, failures: &failures };
        let lines = waveform(&run, &caption, params.width.unwrap_or(DEFAULT_WIDTH));

        let source = loaded.specification.as_ref().ok();
        let locate = |span| source.map(|source| session.converter(&source.uri, &source.snapshot.text).location(span));
        let line = |Line { kind, text, signal, span }| TextLine { kind, text, signal, location: span.and_then(locate) };
        let failure = |Failure { span, text, assumption, step, message }| FailedProperty {
            message,
            text,
            assumption,
            step,
            location: locate(span),
        };
        let machine = StateMachine::of(loaded.get_adapted());
        let states: Vec<_> = run.latches.iter().map(|latches| machine.as_ref()?.state_of(latches)).collect();
        Ok(SimulateResult {
            about: about(&loaded),
            steps: run.steps(),
            note: run.explain_ports(),
            state: states[run.steps()],
            states,
            r#loop: run.loop_start(),
            unchecked: failures.as_ref().err().cloned(),
            failures: failures.into_iter().flatten().map(failure).collect(),
            text: lines.into_iter().map(line).collect(),
            high: if schematic(loaded.get_adapted()).is_some() { run.high_nodes } else { Vec::new() },
            signals: run.signals,
        })
    })
    .await?
}

async fn load(session: &Session, uri: &Uri) -> Result<Loaded> {
    super::load(session, uri, None).await.map_err(to_proto::refusal)
}

fn about(loaded: &Loaded) -> About {
    About {
        name: loaded.name.clone(),
        role: loaded.player.strategy_noun(),
        specification: loaded.specification.as_ref().ok().map(|source| source.uri.clone()),
        stale: loaded.stale,
        revision: compute_revision(loaded),
    }
}

/// The adapted inputs are part of it, since a client's actions name them by index.
fn compute_revision(loaded: &Loaded) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(loaded.text.as_bytes());
    loaded.get_adapted().inputs().iter().for_each(|(name, _)| hasher.update(name.as_bytes()));
    hasher.finalize()
}
