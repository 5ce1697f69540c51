//! The command `ltlsp.verify`: a circuit from anywhere against its specification.

use std::sync::Arc;

use ltlsp_circuit::ARBITRARY;
use ltlsp_ide::Snapshot;
use ltlsp_ide::parameters::{overrides, suffix};
use ltlsp_ide::simulator::{self, Move};
use ltlsp_logic::{Player, Problem};
use ltlsp_verify::Lasso;
use rustc_hash::FxHashMap;
use tower_lsp_server::ls_types::MessageType;

use super::{Attempt, Report, blocking};
use crate::lsp::circuit::{self, Loaded};
use crate::lsp::extensions::{VerifyArgument, VerifyResult};
use crate::lsp::session::Session;
use crate::worker::{Check, Ending, Fault, Rank, Task, Work};

pub(super) async fn run(session: &Session, argument: VerifyArgument) -> Attempt<Report> {
    let loaded = circuit::load(session, &argument.uri, argument.specification).await?;
    let (specification, problem) = loaded.problem()?;
    let (snapshot, uri) = (Arc::clone(&specification.snapshot), specification.uri.clone());
    let (name, role) = (&loaded.name, loaded.player.strategy_noun());
    let against = format!("{}{}", specification.name, suffix(&overrides(&snapshot)));

    let settings = session.configuration.settings().await;
    let work = Work::Verify { aiger: Arc::clone(&loaded.text), player: loaded.player };
    let task =
        Task { problem: Arc::new(problem.clone()), work, options: settings.options(true), time: settings.circuit_time };
    let result =
        |outcome, message| VerifyResult { outcome, role, specification: uri, message, actions: None, r#loop: None };
    let Check { fault, checkers, warning } = match session.solver.submit(task, Rank::Command).end().await.0 {
        Ending::Checked(check) => check,
        Ending::Unknown { reason, .. } => {
            let result = result("unknown", format!("It is unknown whether {name} is a {role} for {against}: {reason}"));
            return Ok(Report::new(&result, MessageType::WARNING, &result.message));
        }
        other => return Err(other.into()),
    };
    let (checkers, denial) = (checkers.join(" and "), format!("{name} is not a {role} for {against}"));
    let (kind, result) = match fault {
        None => {
            (MessageType::INFO, result("holds", format!("{name} is a {role} for {against}, confirmed by {checkers}")))
        }
        Some(Fault::Unfit(why)) => (MessageType::ERROR, result("violated", format!("{denial}: {why}"))),
        Some(Fault::Run { steps, loop_start }) => {
            let (run, player) = (Lasso { steps, loop_start }, loaded.player);
            let actions = replay(&loaded, problem, &run);
            let why = blocking(move || blame(&snapshot, player, run)).await?;
            let result = result("violated", format!("{denial}. {why}"));
            (MessageType::ERROR, VerifyResult { actions, r#loop: Some(loop_start), ..result })
        }
    };
    Ok(Report::new(&result, kind, &result.message).warn(warning))
}

/// The simulator's moves for `run`, unless that depends on latches without a first value, or is too long.
fn replay(loaded: &Loaded, problem: &Problem, run: &Lasso) -> Option<Vec<Move>> {
    let signals: FxHashMap<_, _> = problem.signals().iter().map(|signal| &*signal.name).zip(0_usize..).collect();
    let column = |(name, _): &(String, _)| signals.get(&**name).copied().filter(|_| name != ARBITRARY);
    let columns: Vec<usize> = loaded.get_adapted().inputs().iter().map(column).collect::<Option<_>>()?;
    let inputs = run.steps.iter().map(|step| columns.iter().map(|&column| step[column]).collect());
    (run.steps.len() <= simulator::MOST_STEPS).then(|| simulator::moves(inputs))
}

/// A sentence on why `player` loses `run`.
fn blame(snapshot: &Snapshot, player: Player, run: Lasso) -> String {
    let is_finite = snapshot.specification.as_ref().is_some_and(|it| it.problem.is_finite());
    let (steps, ending) = match is_finite.then(|| run.word_length()) {
        None => (&run.steps[..], ltlsp_explain::Ending::Loop(run.loop_start)),
        Some(Some(length)) => (&run.steps[..length], ltlsp_explain::Ending::Stop),
        Some(None) => return format!("{} must be 1 at first and then 0 for ever.", ltlsp_logic::ALIVE),
    };
    let Ok(failures) = simulator::failures(snapshot, steps, ending) else { return "It loses a run.".into() };
    match failures.into_iter().find(|failure| failure.assumption == (player == Player::Environment)) {
        Some(failure) => failure.message,
        None => "There is a run on which the system meets every guarantee.".into(),
    }
}
