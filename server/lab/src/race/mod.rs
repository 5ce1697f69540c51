//! `race`: `ltlsp synth` beside Spot, one process at a time.

mod peer;
mod plot;
mod table;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, bail};
use ltlsp_logic::Player;
use serde::{Deserialize, Serialize};

use crate::corpus::{self, File};
use crate::process::{self, Finished};
use crate::spot::{self, Question, Spot};
use peer::Peer;

/// A circuit is asked for where the verdict came within this time.
const QUICK: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: corpus::Args,
    #[command(flatten)]
    spot: Spot,
    /// The program to measure [default: the ltlsp beside this one]
    #[arg(long, value_name = "PROGRAM")]
    binary: Option<PathBuf>,
    /// The seconds that each tool gets for each specification
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    limit: u64,
    /// Also ask for a circuit wherever the verdict takes under a second
    #[arg(long)]
    circuits: bool,
    /// Draw a cactus plot into this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Where Spot's results are kept; they hold for one machine
    #[arg(long, value_name = "FILE", default_value = "target/peer-times.jsonl")]
    cache: PathBuf,
}

/// One tool's answer.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Answer {
    winner: Player,
    time: Duration,
    /// Latches plus gates.
    size: Option<usize>,
}

impl Answer {
    fn of(finished: &Finished) -> Option<Self> {
        let header = finished.stdout.lines().find_map(|line| line.strip_prefix("aag "));
        let size =
            header.and_then(|header| header.split(' ').skip(2).step_by(2).map(|n| n.parse::<usize>().ok()).sum());
        let winner =
            spot::winners(&finished.stdout).next().filter(|_| matches!(finished.status.code(), Some(0 | 1)))?;
        Some(Self { winner, time: finished.time, size })
    }
}

/// The answers of ltlsp and of Spot.
type Pair = [Option<Answer>; 2];

/// One specification's results.
struct Row {
    family: String,
    verdicts: Pair,
    /// The racer that gave our verdict.
    racer: Option<String>,
    circuits: Option<Pair>,
}

/// Fails at the first crash, and at the first pair of opposite verdicts.
pub fn run(args: &Args) -> anyhow::Result<u8> {
    let mut peer = Peer::open(&args.spot, &args.cache, args.limit())?;
    let mut rows = Vec::new();
    for file in args.corpus.files()? {
        let file = file?;
        rows.push(args.race(&file, &mut peer).with_context(|| file.name.clone())?);
    }
    table::print(&rows, args.limit());
    if let Some(path) = &args.plot {
        plot::draw(path, &rows, args.limit(), &args.spot.version()?)?;
    }
    Ok(0)
}

impl Args {
    fn limit(&self) -> Duration {
        Duration::from_secs(self.limit)
    }

    fn race(&self, file: &File, peer: &mut Peer<'_>) -> anyhow::Result<Row> {
        let question = Question::new(&file.problem)?;
        let (ours, racer) = self.synth(file, &["--realizability", "--verbose"])?.unzip();
        let verdicts = [ours, peer.ask(&question, "--realizability")?];
        let mut circuits = None;
        if self.circuits && ours.is_some_and(|ours| ours.time < QUICK) {
            // Spot builds no counter-strategies, and no circuit where it finds no verdict.
            let theirs = verdicts[1].map(|_| peer.ask(&question, "--aiger=both+ud+dc")).transpose()?.flatten();
            circuits = Some([self.synth(file, &[])?.map(|(answer, _)| answer), theirs]);
        }
        let answers: Vec<Option<Answer>> = verdicts.into_iter().chain(circuits.into_iter().flatten()).collect();
        let times = answers.iter().map(|answer| answer.map_or("open".into(), |answer| format!("{:.1?}", answer.time)));
        eprintln!("{}: {}", file.name, times.collect::<Vec<_>>().join(", "));
        if [Player::System, Player::Environment].iter().all(|&it| answers.iter().flatten().any(|a| a.winner == it)) {
            bail!("the verdicts differ");
        }
        Ok(Row { family: file.family.clone(), verdicts, racer: racer.flatten(), circuits })
    }

    /// Our answer, and the racer behind it if `flags` have that logged.
    fn synth(&self, file: &File, flags: &[&str]) -> anyhow::Result<Option<(Answer, Option<String>)>> {
        let beside = std::env::current_exe()?.with_file_name("ltlsp");
        let mut command = Command::new(self.binary.as_ref().unwrap_or(&beside));
        command.arg("synth").arg(&file.path).args(flags).args(["--timeout", &self.limit.to_string()]);
        command.args(file.size.map(|size| format!("--param=n={size}")));
        let Some(finished) = process::run(&mut command, self.limit())? else { return Ok(None) };
        if !matches!(finished.status.code(), Some(0 | 1 | 3)) {
            bail!("ltlsp ended with {}: {}", finished.status, finished.stderr);
        }
        let racer = finished.stderr.split_once("answered by the ").and_then(|(_, rest)| rest.split(' ').next());
        Ok(Answer::of(&finished).map(|answer| (answer, racer.map(str::to_owned))))
    }
}
