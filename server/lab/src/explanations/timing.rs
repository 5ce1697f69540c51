//! How soon conflicts and repairs come. Each benchmark prints a line for each file, and then its total.

use std::time::{Duration, Instant};

use anyhow::ensure;
use ltlsp_explain::{Explanation, Finding};
use ltlsp_logic::{Player, Problem};
use ltlsp_syntax::Span;

use super::verdict::{verdict, within};
use crate::corpus::{Args, File};

/// The budget of an explanation, as in the editor.
const BUDGET: Duration = Duration::from_secs(20);
/// A conflict is in time within this, or within [`CONFLICT_FACTOR`] times its verdict's time.
const CONFLICT_FLOOR: Duration = Duration::from_millis(200);
const CONFLICT_FACTOR: u32 = 10;
const REPAIR_LIMIT: Duration = Duration::from_secs(5);
/// How many assumptions of a file are deleted in turn, to find one that it needs.
const MOST_DELETIONS: usize = 8;

/// Explains `problem` until `is_done`, and gives the time that this took if it is within `limit`.
fn time_until(
    problem: &Problem,
    limit: Duration,
    is_done: fn(&Explanation) -> bool,
) -> anyhow::Result<Option<(Duration, Explanation)>> {
    let (budget, started, mut explanation, mut time) = (within(BUDGET), Instant::now(), Explanation::default(), None);
    let (finished, wait) = std::sync::mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let alarm = &budget;
        scope.spawn(move || _ = wait.recv_timeout(limit).inspect_err(|_| alarm.cancel()));
        let result = ltlsp_explain::explain(problem, Player::Environment, &budget, &mut |finding: Finding| {
            explanation.record(finding);
            if is_done(&explanation) {
                time.get_or_insert(started.elapsed());
                budget.cancel();
            }
        });
        drop(finished);
        result
    })?;
    Ok(time.filter(|&time| time <= limit).map(|time| (time, explanation)))
}

fn total(outcomes: &[bool], what: &str) -> anyhow::Result<u8> {
    ensure!(!outcomes.is_empty(), "no file takes part");
    let met = outcomes.iter().filter(|&&is_met| is_met).count();
    println!("{met} of {} ({:.1}%) {what}", outcomes.len(), 100.0 * met as f64 / outcomes.len() as f64);
    Ok(0)
}

pub fn conflicts(corpus: &Args) -> anyhow::Result<u8> {
    let mut outcomes = Vec::new();
    for file in corpus.files()? {
        let File { name, problem, .. } = file?;
        let Some((Player::Environment, solving)) = verdict(&problem)? else { continue };
        let is_done = |it: &Explanation| it.conflict.as_ref().is_some_and(|conflict| conflict.is_minimal);
        let found = time_until(&problem, CONFLICT_FLOOR.max(CONFLICT_FACTOR * solving), is_done)?;
        outcomes.push(found.is_some());
        match found.and_then(|(time, explanation)| Some((time, explanation.conflict?.members.len()))) {
            Some((time, size)) => println!("{name}\tverdict {solving:.1?}\tconflict of {size} in {time:.1?}"),
            None => println!("{name}\tverdict {solving:.1?}\tlate"),
        }
    }
    total(&outcomes, "have a minimal conflict in time")
}

pub fn repairs(corpus: &Args) -> anyhow::Result<u8> {
    let mut outcomes = Vec::new();
    for file in corpus.files()? {
        let file = file?;
        let Some((deleted, problem, solving)) = without_an_assumption(&file)? else { continue };
        let found = time_until(&problem, REPAIR_LIMIT, |explanation| !explanation.repairs.is_empty())?;
        outcomes.push(found.is_some());
        let line = file.snapshot.text.byte_to_line(deleted.start) + 1;
        let outcome = found.zip(file.snapshot.specification).map_or("late".into(), |((time, found), specification)| {
            let (repair, notation) = (&found.repairs[0], specification.notation);
            let first = notation.excerpt(&repair.formulas, repair.assumptions[0].formula, 80);
            format!("repair of {} in {time:.1?}\t{first}", repair.assumptions.len())
        });
        println!("{}:{line}\tverdict {solving:.1?}\t{outcome}", file.name);
    }
    total(&outcomes, "have a repair in time")
}

/// For a realizable file, an entry without which it is unrealizable, the problem without that entry and all its
/// instances, and the time of its verdict. Entries are tried in a seeded random order.
fn without_an_assumption(file: &File) -> anyhow::Result<Option<(Span, Problem, Duration)>> {
    let (File { snapshot, problem, name, .. }, syntax) = (file, &file.snapshot.syntax);
    let assumed = syntax.entries.iter().filter(|entry| entry.section.debtor() == Player::Environment);
    let mut entries: Vec<Span> = assumed.map(|entry| syntax[entry.formula].span).collect();
    if entries.is_empty() || !matches!(verdict(problem)?, Some((Player::System, _))) {
        return Ok(None);
    }
    fastrand::Rng::with_seed(name.bytes().map(u64::from).sum()).shuffle(&mut entries);
    for entry in entries.into_iter().take(MOST_DELETIONS) {
        let origins = snapshot.specification.iter().flat_map(|specification| &specification.origins);
        let kept = problem.properties().iter().zip(origins).filter(|it| !entry.range().contains(&it.1.span.start));
        let (signals, properties) = (problem.signals().to_vec(), kept.map(|it| *it.0).collect());
        let weakened = Problem::new(problem.formulas().clone(), signals, properties, problem.semantics());
        if let Some((Player::Environment, solving)) = verdict(&weakened)? {
            return Ok(Some((entry, weakened, solving)));
        }
    }
    Ok(None)
}
