//! The command `ltlsp.sweep`: the verdict for each value of one parameter.

use std::sync::Arc;
use std::time::Duration;

use ltlsp_ide::Status;
use ltlsp_ide::parameters::{Sweep, compute_fingerprint, usual_range};
use tower_lsp_server::ls_types::MessageType;

use super::{
    Attempt, NOT_OPEN, Refusal, Report, blocking, look, parameter, problem_of, wait_for_valid_view, while_it_means,
};
use crate::lsp::document::View;
use crate::lsp::extensions::{SweepArgument, SweepResult, SweptValue};
use crate::lsp::progress::Progress;
use crate::lsp::session::Session;
use crate::lsp::verdict::task;
use crate::worker::{Ending, Rank, Work};

const MOST_VALUES: u64 = 64;
/// Larger instances are seldom easier, so a sweep stops after this many unknown verdicts in a row.
const MOST_UNKNOWN: usize = 2;

pub(super) async fn run(session: &Session, argument: SweepArgument, progress: &Progress<'_>) -> Attempt<Report> {
    let SweepArgument { uri, parameter: name, from, to } = argument;
    let (mut views, view) = look(session, &uri).await.ok_or(NOT_OPEN)?;
    let problem = problem_of(&view)?;
    let first = from.or(parameter(&view, &name).await?.value).ok_or("the parameter has no value to start from")?;
    let last = to.unwrap_or(*usual_range(first).end());
    if last < first || last.abs_diff(first) >= MOST_VALUES {
        return Err(
            format!("a sweep goes upwards through 1 to {MOST_VALUES} values, not from {first} to {last}").into()
        );
    }

    let fingerprint = get_fingerprint(&view).await?;
    let mut sweep = Sweep { parameter: name, others: view.overrides.clone(), fingerprint, verdicts: Vec::new() };
    sweep.others.remove(&sweep.parameter);
    let mut results = Vec::new();
    let mut refutations = session.solver.subscribe_to_refutations();
    refutations.mark_unchanged();
    for value in first..=last {
        let so_far = if results.is_empty() { String::new() } else { format!(" ({})", sweep.summary()) };
        progress.report(format!("{} = {value}{so_far}", sweep.parameter)).await;
        let (status, took) = while_it_means(&mut views, problem, decide(session, &view, &sweep, value)).await??;
        if refutations.has_changed().unwrap_or(false) {
            return Err(refutations.borrow().clone().into());
        }
        results.push(SweptValue { value, verdict: status.word(), millis: took.as_millis() as u64 });
        sweep.verdicts.push((value, status));
        // The verdicts so far stay visible if the sweep is cancelled.
        session.documents.get_mut(&uri).ok_or(Refusal::Outdated)?.store_sweep(sweep.clone());
        session.refresh_labels();
        if sweep.verdicts.iter().rev().take_while(|(_, status)| status.reason().is_some()).count() == MOST_UNKNOWN {
            break;
        }
    }

    // An edit may leave the problem alone for the current value, and change it for the others.
    let latest = wait_for_valid_view(session, &uri).await.ok_or(Refusal::Outdated)?;
    if get_fingerprint(&latest).await? != fingerprint {
        return Err(Refusal::Outdated);
    }
    let result = SweepResult { parameter: sweep.parameter.clone(), summary: sweep.summary(), results };
    Ok(Report::new(&result, MessageType::INFO, &result.summary))
}

async fn get_fingerprint(view: &View) -> Attempt<u64> {
    let snapshot = Arc::clone(&view.snapshot);
    blocking(move || compute_fingerprint(&snapshot)).await
}

async fn decide(session: &Session, view: &View, sweep: &Sweep, value: i64) -> Attempt<(Status, Duration)> {
    let (snapshot, mut context) = (Arc::clone(&view.snapshot), view.snapshot.context.clone());
    context.parameters = sweep.others.clone().into_iter().chain([(sweep.parameter.clone(), value)]).collect();
    let expanded = blocking(move || ltlsp_spec::analyse(&snapshot.syntax, &context).specification);
    let Some(specification) = expanded.await? else { return Ok((Status::Invalid, Duration::ZERO)) };
    let settings = session.configuration.settings().await;
    let task = task(&Arc::new(specification.problem), Work::Solve, &settings, settings.verdict_time);
    match session.solver.submit(task, Rank::Command).end().await {
        (Ending::Failed(bug) | Ending::Refuted(bug), _) => Err(bug.into()),
        (ending, took) => {
            Ok((ending.decision(took).map_or_else(Status::Unknown, |it| Status::Won(it.verdict.winner())), took))
        }
    }
}
