//! `generate`: specifications with small, checked circuits, to train the network on.
//!
//! A source (`sources`) makes specifications from mined patterns and real files (`material`, `draw`, `bus`). The
//! `author` has the `teacher` turn each into a `lesson`, and offers them to a `shard`, which takes what keeps it balanced.

mod author;
mod bus;
mod draw;
mod lesson;
mod material;
mod shard;
mod sources;
mod spec;
mod tally;
mod teacher;
pub mod timeouts;

use std::io::Write;
use std::num::NonZero;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use author::Author;
use fastrand::Rng;
use material::Material;
use sources::Source;
use tally::Tally;
use teacher::Teacher;

/// The teacher's usual budget, in counted milliseconds.
const EFFORT: u64 = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Where the shards go: NNNNNN.pairs, and NNNNNN.open with what the teacher could not solve
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The shards from A up to, but without, B. Those that exist are skipped
    #[arg(long, value_name = "A..B", value_parser = range)]
    shards: Range<u32>,
    #[command(flatten)]
    quotas: shard::Quotas,
    /// With a shard's number and these options, it decides every byte of the shard
    #[arg(long)]
    seed: u64,
    /// The shards that are made side by side [default: one for each core]
    #[arg(long, value_name = "J")]
    jobs: Option<NonZero<usize>>,
    /// The one source of specifications [default: a mix of all]
    #[arg(long, value_enum)]
    source: Option<Source>,
    /// The teacher's budget for a specification, in milliseconds of counted work
    #[arg(long, value_name = "MS", default_value_t = EFFORT, value_parser = clap::value_parser!(u64).range(1..))]
    effort: u64,
    #[command(flatten)]
    material: material::Args,
}

fn range(text: &str) -> Result<Range<u32>> {
    let (start, end) = text.split_once("..").context("write it as A..B")?;
    let range = start.parse()?..end.parse()?;
    ensure!(!range.is_empty(), "it is empty, since B is not included");
    Ok(range)
}

pub fn run(args: &Args) -> Result<u8> {
    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot make {}", args.out.display()))?;
    let (material, waiting) = (args.material.load()?, Mutex::new(args.shards.clone()));
    let jobs = args.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
    let work = || {
        let mut tally = Tally::default();
        while let Some(number) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
            args.make(&material, number, &mut tally).with_context(|| format!("shard {number}"))?;
        }
        anyhow::Ok(tally)
    };
    let mut tally = Tally::default();
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.get().min(args.shards.len())).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|made| tally.add(&made))
        })
    })?;
    if tally.total().pairs == 0 {
        println!("all shards exist")
    } else {
        println!("{tally}")
    }
    Ok(0)
}

impl Args {
    fn make(&self, material: &Material, number: u32, tally: &mut Tally) -> Result<()> {
        let path = self.out.join(format!("{number:06}.pairs"));
        if path.exists() {
            return Ok(());
        }
        let (teacher, seed) =
            (Teacher { effort: Duration::from_millis(self.effort) }, stream(self.seed, number.into()));
        let shard = Author::new(material, teacher, self.source, self.quotas, seed).fill()?;
        // The pairs come last, since they mark the shard as done.
        if !shard.open.is_empty() {
            write_whole(&path.with_extension("open"), &shard.open)?;
        }
        write_whole(&path, &shard.pairs)?;
        eprintln!("{} in {:.1?}", path.display(), shard.tally.total().time);
        tally.add(&shard.tally);
        Ok(())
    }
}

/// The seed of one of the unrelated streams of `seed`.
fn stream(seed: u64, number: u64) -> u64 {
    Rng::with_seed(Rng::with_seed(seed).u64(..).wrapping_add(number)).u64(..)
}

/// Writes a file that is never seen in part.
pub fn write_whole(path: &Path, lines: &[String]) -> Result<()> {
    let attempt = || {
        // Unlike a temporary file's, these permissions let a trainer under another account read it.
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
        file.write_all(lines.iter().flat_map(|line| [line, "\n"]).collect::<String>().as_bytes())?;
        file.as_file().sync_all()?;
        anyhow::Ok(file.persist(path)?)
    };
    attempt().map(drop).with_context(|| format!("cannot write {}", path.display()))
}
