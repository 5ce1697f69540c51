//! `ltlsp doctor --benchmark`: times the network on each available back end, and compares their arithmetic.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ltlsp_budget::Budget;
use ltlsp_logic::Problem;
use ltlsp_neural::{Backend, Effort, Error, Network, Reference, Source, Wanted};
use ltlsp_syntax::{Document, Language};
use ltlsp_verify::Verifier;

use super::Finding;

/// The name of each specification, and its text in the syntax of `.ltl` files.
const SPECIFICATIONS: [(&str, &str); 4] = [
    ("arbiter", ".inputs r s\n.outputs g h\nG !(g && h)\nG (r -> F g)\nG (s -> F h)"),
    ("register", ".inputs load d\n.outputs q\nG (load -> (d <-> X q))\nG (!load -> (q <-> X q))"),
    ("conflict", ".inputs r stop\n.outputs g\nG (r -> X X g)\nG (stop -> !g W r)"),
    (
        "pipeline",
        ".inputs a b c\n.outputs x y z\nG (a && b <-> X x)\nG (y <-> c || x)\nG (y && !a <-> X z)\nG (b -> F y || F !c)",
    ),
];
const BEAM_WIDTH: usize = 16;
/// The seeds of the batch that stands for a longer search.
const BATCH_SEEDS: Range<u64> = 0..8;
/// A time is the median of this many runs, since the first also allocates memory and loads kernels.
const RUN_COUNT: usize = 3;

/// A table for each back end. It is broken if one fails or disagrees with the reference.
pub fn run_benchmark() -> Finding {
    let mut finding = Finding::new(format!("searches of width {BEAM_WIDTH}, on one thread"));
    match measure_backends(&mut finding.advice) {
        Ok(true) => finding.advise("All measured back ends agree."),
        Ok(false) => {
            Finding { broken: true, ..finding.advise("A back end disagrees. Its circuits are still checked.") }
        }
        Err(error) => Finding { advice: finding.advice, ..Finding::broken(error) },
    }
}

/// Appends the report to `lines`, and returns whether all back ends agree with the reference.
fn measure_backends(lines: &mut Vec<String>) -> Result<bool> {
    let problems = SPECIFICATIONS.iter().map(|(_, text)| parse_problem(text)).collect::<Result<Vec<_>>>()?;
    let sources = problems.iter().map(Source::new).collect::<Result<Vec<_>, _>>()?;
    let runtime = Some(Backend::select_cpu(None)?).filter(|backend| !matches!(backend, Backend::Embedded));
    let (reference, mut all_agree) = (Reference::load()?, true);
    for backend in [Some(Backend::Embedded), runtime, Backend::select_cuda(None).ok()].into_iter().flatten() {
        let start = Instant::now();
        let network = match Network::load(backend) {
            Err(Error::NoCuda(reason)) => {
                lines.push(format!("{backend}: not measured: {reason}"));
                continue;
            }
            loaded => loaded?,
        };
        lines.push(format!("{backend}: loaded in {}", format_time(start.elapsed())));
        for (((name, _), problem), source) in SPECIFICATIONS.iter().zip(&problems).zip(&sources) {
            let (single_time, _) = time_search(&network, problem, source, 0..1)?;
            let (batch_time, is_solved) = time_search(&network, problem, source, BATCH_SEEDS)?;
            let [single_time, batch_time] = [single_time, batch_time].map(format_time);
            let result = if is_solved { "checked circuit" } else { "no circuit" };
            lines.push(format!("  {name:<9}{single_time:>10}, {} namings{batch_time:>10}, {result}", BATCH_SEEDS.end));
        }
        let agreement = reference.compare(&network, &sources)?;
        let (verb, deviation) =
            (if agreement.is_within_tolerance() { "agree" } else { "DISAGREE" }, agreement.deviation);
        lines.push(format!(
            "  log-probabilities {verb} with fp32 on the CPU: deviation {deviation:.4}, tolerance {}",
            agreement.tolerance
        ));
        all_agree &= agreement.is_within_tolerance();
    }
    Ok(all_agree)
}

fn parse_problem(text: &str) -> Result<Problem> {
    let analysis = ltlsp_spec::analyse(&Document::new(Language::Ltl, text.into()).parse(), &Default::default());
    Ok(analysis.specification.context("a built-in specification does not parse")?.problem)
}

/// The median time of a whole search under `seeds`, without checks, and whether one of its circuits is correct.
fn time_search(network: &Network, problem: &Problem, source: &Source, seeds: Range<u64>) -> Result<(Duration, bool)> {
    let (budget, config) = (Budget::default(), Effort { width: BEAM_WIDTH, seeds, threads: 1 });
    let (mut times, mut candidates) = (Vec::new(), Vec::new());
    for _ in 0..RUN_COUNT {
        let start = Instant::now();
        candidates = network.search(source, &config)?.finish(Wanted::default(), &budget)?;
        times.push(start.elapsed());
    }
    times.sort();
    let mut verifier = Verifier::new(problem);
    let is_solved = (candidates.iter())
        .any(|candidate| verifier.check(&candidate.aig, candidate.player, &budget).is_ok_and(|it| it.holds()));
    Ok((times[RUN_COUNT / 2], is_solved))
}

fn format_time(time: Duration) -> String {
    format!("{:.1} ms", 1000.0 * time.as_secs_f64())
}
