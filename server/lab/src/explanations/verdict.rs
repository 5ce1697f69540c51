//! The verdicts that decide which files take part.

use std::time::{Duration, Instant};

use ltlsp_budget::{Budget, DEFAULT_MEMORY};
use ltlsp_logic::{Player, Problem};
use ltlsp_synth::{Engine, Options, Outcome};

/// A file takes part if its verdict comes within this time.
const VERDICT_LIMIT: Duration = Duration::from_secs(1);

pub fn within(time: Duration) -> Budget {
    Budget::new(Some(time), DEFAULT_MEMORY)
}

/// The winner and the time that it took to find, if that is within [`VERDICT_LIMIT`].
pub fn verdict(problem: &Problem) -> anyhow::Result<Option<(Player, Duration)>> {
    let (options, started) = (Options { engine: Engine::Symbolic, ..Options::default() }, Instant::now());
    Ok(match ltlsp_synth::synthesize(problem, &options, &within(VERDICT_LIMIT), &|_| {})? {
        Outcome::Solved(answer) => Some((answer.verdict.winner(), started.elapsed())),
        Outcome::Unknown { .. } => None,
    })
}
