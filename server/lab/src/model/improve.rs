//! `ltlsp-lab improve`: one round of expert iteration. The checker is the expert.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ltlsp_neural::Pair;
use ltlsp_synth::Engine;
use rayon::prelude::*;

use super::{IMPROVED, Product};
use crate::generate::write_whole;

#[derive(clap::Args)]
pub struct Args {
    /// Files of pairs, with circuits or without
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    /// Gets the better pairs of each shard, in a file named after it. A shard that has its file is skipped
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// One search of this width, in place of the product's whole plan for the device
    #[arg(long)]
    beam: Option<NonZero<usize>>,
    /// Picks the namings
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Take only every Nth specification
    #[arg(long, default_value = "1", value_name = "N")]
    every: NonZero<usize>,
    #[command(flatten)]
    product: Product,
}

pub fn run(args: &Args) -> Result<u8> {
    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    for shard in &args.shards {
        let result = args.out.join(shard.file_name().context("a shard is a file")?).with_added_extension(IMPROVED);
        if !result.exists() {
            improve_shard(args, shard, &result).with_context(|| format!("in {}", shard.display()))?;
        }
    }
    Ok(0)
}

fn improve_shard(args: &Args, shard: &Path, result: &Path) -> Result<()> {
    let text = std::fs::read_to_string(shard)?;
    let old: Vec<_> = (1..).zip(text.lines()).step_by(args.every.get()).collect();
    let new = old.par_iter().map(|(number, line)| improved(args, line).with_context(|| format!("line {number}")));
    let new = new.collect::<Result<Vec<_>>>()?;
    let solved = old.iter().zip(&new).filter(|((_, old), new)| old.ends_with('|') && new.is_some()).count();
    let lines: Vec<_> = new.into_iter().flatten().collect();
    write_whole(result, &lines)?;
    let (count, smaller) = (old.len(), lines.len() - solved);
    println!("{}: of {count} specifications, {solved} newly solved and {smaller} made smaller", shard.display());
    Ok(())
}

/// `line` with a smaller circuit, or with its first.
fn improved(args: &Args, line: &str) -> Result<Option<String>> {
    let Pair { problem, label } = Pair::parse(line)?;
    let to_beat = label.as_ref().map_or(usize::MAX, |label| label.aig.size());
    if to_beat == 0 {
        return Ok(None);
    }
    let Some(found) = args.product.solve(&problem, Engine::Neural, args.beam, args.seed)? else { return Ok(None) };
    ensure!(label.is_none_or(|label| label.player == found.player), "a checked circuit contradicts the label");
    let found = args.product.shrink(&problem, found);
    if found.aig.size() >= to_beat {
        return Ok(None);
    }
    Ok(Pair::relabel(line, &found).ok())
}
