//! `timeouts`: specifications that fit the network, and for which the symbolic portfolio finds no circuit in time.
//!
//! Each starts as one that the teacher left open, and climbs: an edit stays if it makes the portfolio slower. Times
//! grow by factors, so the last few runs are most of the cost.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;
use ltlsp_budget::Budget;
use ltlsp_logic::{Player, Problem};
use ltlsp_neural::Pair;
use ltlsp_synth::{Checker, Engine, Options, Outcome, Stage, synthesize};
use rustc_hash::FxHashSet;

use super::author::Author;
use super::draw::Draw;
use super::shard::Quotas;
use super::spec::{Spec, identity};
use super::teacher::Teacher;
use super::{material, stream, write_whole};

/// The pairs that are made for each batch of open specifications.
const BATCH: Quotas = Quotas { pairs: 200, unrealizable: 50, min_gates: 0 };
/// The stream of the first batch. No shard has so high a number.
const FIRST_BATCH: u64 = 1 << 32;
/// A climb is given up after so many edits that gained nothing.
const PATIENCE: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    /// The set, as lines without circuits. It is written anew with each find, and the times make it depend on the machine
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The number of specifications
    #[arg(long, value_name = "N")]
    count: NonZero<usize>,
    /// Seeds the search
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The portfolio's time for each
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    material: material::Args,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub fn run(args: &Args) -> Result<u8> {
    let (material, started) = (args.material.load()?, Instant::now());
    let teacher = Teacher { effort: Duration::from_millis(super::EFFORT) };
    let (mut lines, mut seen) = (Vec::new(), FxHashSet::default());
    for seed in (FIRST_BATCH..).map(|batch| stream(args.seed, batch)) {
        let mut draw = Draw { material: &material, random: Rng::with_seed(!seed) };
        for start in Author::new(&material, teacher, None, BATCH, seed).fill()?.unsolved {
            let mut is_promising = |problem: &Problem| {
                identity(problem)
                    .is_some_and(|identity| !material.excluded.contains(&identity) && seen.insert(identity))
                    && teacher.gives_up_on(problem)
            };
            let Some(problem) = climb(&mut draw, start, args.timeout, &mut is_promising)? else { continue };
            lines.push(Pair { problem, label: None }.line()?);
            write_whole(&args.out, &lines)?;
            println!("{} of {} after {:.0?}", lines.len(), args.count, started.elapsed());
            if lines.len() == args.count.get() {
                return Ok(0);
            }
        }
    }
    unreachable!("the batches never end")
}

fn climb(
    draw: &mut Draw<'_>,
    start: Spec,
    limit: Duration,
    is_promising: &mut dyn FnMut(&Problem) -> bool,
) -> Result<Option<Problem>> {
    let (mut best, mut slowest, mut next, mut idle) = (start.clone(), Duration::ZERO, start, 0);
    while idle < PATIENCE {
        idle += 1;
        // The portfolio gets the problem just as a reader of the set will.
        if let Ok(line) = (Pair { problem: next.problem(false), label: None }).line()
            && let problem = Pair::parse(&line)?.problem
            && next.owed_by(Player::System) > 0
            && is_promising(&problem)
        {
            let Some(took) = time_to_circuit(&problem, limit)? else { return Ok(Some(problem)) };
            if took > slowest {
                idle = if took > slowest + slowest / 4 { 0 } else { idle };
                (best, slowest) = (next, took);
            }
        }
        next = best.clone();
        (0..draw.random.usize(1..=3)).for_each(|_| draw.mutate(&mut next, &best));
    }
    Ok(None)
}

/// How long the portfolio takes to its first checked circuit, if it finds one within `limit`.
fn time_to_circuit(problem: &Problem, limit: Duration) -> Result<Option<Duration>> {
    let options = Options { circuit: true, engine: Engine::Symbolic, checker: Checker::Builtin, ..Options::default() };
    let budget = Budget::default().at_most(limit);
    let outcome = synthesize(problem, &options, &budget, &|stage| {
        if matches!(stage, Stage::Improving) {
            budget.cancel();
        }
    })?;
    Ok(matches!(outcome, Outcome::Solved(_)).then(|| budget.elapsed()))
}
