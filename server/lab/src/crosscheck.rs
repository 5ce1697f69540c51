//! `crosscheck`: every symbolic method against the others and against Spot, on seeded random problems.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use ltlsp_budget::Budget;
use ltlsp_logic::{Flavour, Player, Problem, Semantics, Timing};
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_synth::{Answer, Checker, Options, Outcome, Portfolio, Tactics, Verdict};

use crate::process;
use crate::spot::{self, Question, Spot};

/// The problems of one batch share their semantics, and one run of Spot.
const BATCH: u64 = 50;
const LIMIT: Duration = Duration::from_secs(20);
const SHAPE: Shape =
    Shape { inputs: 3, outputs: 3, properties: 4, operators: 6, temporal: 9, past: false, semantics: None };

#[derive(clap::Args)]
pub struct Args {
    /// The number of problems
    #[arg(long, default_value_t = 100_000)]
    count: u64,
    /// The seed of the first; the others follow it
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    spot: Spot,
}

#[derive(Debug, Default)]
struct Tally {
    realizable: usize,
    unrealizable: usize,
    checked_strategies: usize,
    runs_out_of_budget: usize,
    unanswered_by_spot: usize,
    spot_refuted: usize,
}

/// Fails at the first disagreement that is not proved to be Spot's fault, and at the first strategy that the checker rejects.
pub fn run(args: &Args) -> anyhow::Result<u8> {
    let (mut tally, seeds) = (Tally::default(), Vec::from_iter(args.seed..args.seed + args.count));
    for batch in seeds.chunk_by(|a, b| a / BATCH == b / BATCH) {
        let problems: Vec<Problem> = batch.iter().map(|&seed| problem(seed)).collect();
        for ((seed, problem), theirs) in batch.iter().zip(&problems).zip(ask(&args.spot, &problems)?) {
            compare(problem, theirs, &mut tally)
                .with_context(|| format!("seed {seed}, {:?}", Question::new(problem)))?;
        }
    }
    println!("{tally:?}");
    Ok(0)
}

fn problem(seed: u64) -> Problem {
    let batch = (seed / BATCH) as usize;
    let timing = [Timing::Mealy, Timing::Moore][batch % 2];
    let flavour = [Flavour::Standard, Flavour::Strict, Flavour::Standard, Flavour::Finite][batch / 2 % 4];
    random::problem(&mut Rng::with_seed(seed), Shape { semantics: Some(Semantics { timing, flavour }), ..SHAPE })
}

/// Spot's winner for each problem. A batch on which it fails is halved.
fn ask(spot: &Spot, problems: &[Problem]) -> anyhow::Result<Vec<Option<Player>>> {
    let questions = problems.iter().map(Question::new).collect::<anyhow::Result<Vec<_>>>()?;
    let formula = questions.iter().map(|question| question.formula.as_str()).collect::<Vec<_>>().join("\n");
    let outputs = (0..SHAPE.inputs + SHAPE.outputs).map(|index| format!("o{index}")).collect();
    let (mut command, _file) = spot.oracle(&Question { formula, outputs, ..questions[0].clone() })?;
    let finished = process::run(&mut command, LIMIT)?;
    let winners: Vec<_> = finished.iter().flat_map(|finished| spot::winners(&finished.stdout)).map(Some).collect();
    Ok(match problems.len() {
        count if count == winners.len() => winners,
        1 => vec![None],
        count => [ask(spot, &problems[..count / 2])?, ask(spot, &problems[count / 2..])?].concat(),
    })
}

fn compare(problem: &Problem, theirs: Option<Player>, tally: &mut Tally) -> anyhow::Result<()> {
    let mut first: Option<Box<Answer>> = None;
    for (racer, simplify, confine_first) in
        [("game", true, false), ("game", false, true), ("subsets", true, true), ("subsets", false, false)]
    {
        let tactics = Tactics { simplify, confine_first };
        let portfolio = Portfolio { only: Some(racer.into()), tactics, history: None };
        // The portfolio model-checks each circuit, and a rejected one is an error.
        let options = Options { circuit: true, checker: Checker::Builtin, ..Options::default() };
        match portfolio.synthesize(problem, &options, &Budget::default().at_most(LIMIT), &|_| {})? {
            Outcome::Solved(answer) => {
                tally.checked_strategies += 1;
                let verdict = answer.verdict;
                ensure!(verdict == first.get_or_insert(answer).verdict, "{racer} with {tactics:?} differs");
            }
            Outcome::Unknown { reason, .. } if reason.contains("crashed") => bail!(reason),
            Outcome::Unknown { .. } => tally.runs_out_of_budget += 1,
        }
    }
    let Some(Answer { verdict, circuit: Some(circuit), .. }) = first.as_deref() else { return Ok(()) };
    *if *verdict == Verdict::Realizable { &mut tally.realizable } else { &mut tally.unrealizable } += 1;
    tally.unanswered_by_spot += usize::from(theirs.is_none());
    if theirs == Some(verdict.winner().opponent()) {
        // Spot has bugs too. A strategy that brute force accepts settles who is right.
        ensure!(ltlsp_oracle::wins(problem, &circuit.aig, verdict.winner()), "Spot and brute force deny: {verdict}");
        println!("{verdict}, though Spot denies it: {:?}", Question::new(problem)?);
        tally.spot_refuted += 1;
    }
    Ok(())
}
