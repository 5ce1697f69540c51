//! `ltlsp-lab compare`: for which sizes of the symbolic circuit the network finds a smaller one.

use std::num::NonZero;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ltlsp_neural::Source;
use ltlsp_synth::Engine;

use super::Product;
use crate::corpus;

/// The smallest size of each row, in latches and gates.
const ROW_SIZES: [usize; 8] = [1, 2, 4, 8, 16, 32, 64, 256];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    corpus: corpus::Args,
    /// One search of this width, in place of the guided search. It leaves out the files that do not fit the network
    #[arg(long)]
    beam: Option<NonZero<usize>>,
    #[command(flatten)]
    product: Product,
    /// Also print each result
    #[arg(long)]
    each: bool,
}

#[derive(Clone, Default)]
struct Row {
    file_count: usize,
    win_count: usize,
    /// The sum of the logarithms of the size ratios.
    log_ratio_sum: f64,
    search_time: Duration,
}

pub fn run(args: &Args) -> Result<u8> {
    let mut rows = vec![Row::default(); ROW_SIZES.len()];
    for file in args.corpus.files()? {
        let corpus::File { name, problem, .. } = file?;
        if args.beam.is_some() && Source::new(&problem).is_err() {
            continue;
        }
        let symbolic = args.product.solve(&problem, Engine::Symbolic, None, 0).with_context(|| name.clone())?;
        let Some(symbolic_size) = symbolic.map(|found| found.aig.size()).filter(|&size| size > 0) else { continue };
        let start = Instant::now();
        let neural = args.product.solve(&problem, Engine::Neural, args.beam, 0).with_context(|| name.clone())?;
        let size = neural.map_or(symbolic_size, |found| args.product.shrink(&problem, found).aig.size());
        if args.each {
            println!("{name}: {symbolic_size} from the games, {size} with the network in {:.0?}", start.elapsed());
        }
        let row = &mut rows[ROW_SIZES.partition_point(|&least| least <= symbolic_size) - 1];
        row.file_count += 1;
        row.win_count += usize::from(size < symbolic_size);
        row.log_ratio_sum += ((size.min(symbolic_size) + 1) as f64 / (symbolic_size + 1) as f64).ln();
        row.search_time += start.elapsed();
    }
    println!(
        "| symbolic size from | files | smaller from the network | size ratio | mean time |\n|---|---|---|---|---|"
    );
    for (least, row) in ROW_SIZES.iter().zip(rows).filter(|(_, row)| row.file_count > 0) {
        let (ratio, time) =
            ((row.log_ratio_sum / row.file_count as f64).exp(), row.search_time / row.file_count as u32);
        println!("| {least} | {} | {} | {ratio:.2} | {time:.0?} |", row.file_count, row.win_count);
    }
    Ok(0)
}
