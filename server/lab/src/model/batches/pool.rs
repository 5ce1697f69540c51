//! The lines that batches are drawn from: those of fixed files, and those of shards that appear in directories.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use walkdir::WalkDir;

use crate::model::IMPROVED;

/// An improved pair is drawn this many times as often as another, since it costs far more and says more.
const OVERSAMPLING_FACTOR: usize = 16;
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);
/// A line that was drawn `n` times has the weight `1 / (USE_COUNT_OFFSET + n)^2`.
///
/// Uniform weights would overfit the first shards. Drawing only the least used would repeat each shard in one burst.
const USE_COUNT_OFFSET: f64 = 4.0;

/// Lines that share a weight: one shard of a directory, or all fixed files.
struct Group {
    lines: Vec<Box<str>>,
    draw_count: AtomicU64,
}

impl Group {
    fn compute_weight(&self) -> f64 {
        let line_count = self.lines.len() as f64;
        line_count / (USE_COUNT_OFFSET + self.draw_count.load(Ordering::Relaxed) as f64 / line_count).powi(2)
    }
}

#[derive(Default)]
pub struct Pool {
    directories: Vec<PathBuf>,
    loaded_shards: FxHashSet<PathBuf>,
    source_hashes: FxHashSet<u64>,
    groups: Vec<Group>,
    cumulative_weights: Vec<f64>,
    last_refresh: Option<Instant>,
}

impl Pool {
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let (directories, files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
        let texts = files.iter().map(|path| read_shard(path)).collect::<Result<Vec<_>>>()?;
        let mut lines = select_shortest_lines(&texts);
        let source_hashes = lines.iter().map(|line| hash_source(line)).collect();
        let improved = files.iter().zip(&texts).filter(|(path, _)| path.extension() == Some(IMPROVED.as_ref()));
        let improved = improved.flat_map(|(_, text)| text.lines());
        lines.extend(improved.flat_map(|line| std::iter::repeat_n(line, OVERSAMPLING_FACTOR - 1)));
        let mut pool = Self { directories, source_hashes, ..Self::default() };
        pool.add_group(lines);
        pool.refresh()?;
        ensure!(!pool.groups.is_empty(), "the shards hold no labelled pair");
        Ok(pool)
    }

    /// The number of distinct specifications.
    pub fn count_pairs(&self) -> usize {
        self.source_hashes.len()
    }

    /// Loads new shards and updates the weights, at most once per `REFRESH_INTERVAL`.
    pub fn refresh(&mut self) -> Result<()> {
        if self.last_refresh.is_some_and(|time| time.elapsed() < REFRESH_INTERVAL) {
            return Ok(());
        }
        for directory in self.directories.clone() {
            for entry in WalkDir::new(&directory) {
                let path = entry?.into_path();
                if path.extension() == Some("pairs".as_ref()) && self.loaded_shards.insert(path.clone()) {
                    let text = read_shard(&path)?;
                    let lines = list_labelled_lines(&text).filter(|line| self.source_hashes.insert(hash_source(line)));
                    let lines = lines.collect();
                    self.add_group(lines);
                }
            }
        }
        let accumulate = |sum: &mut f64, group: &Group| {
            *sum += group.compute_weight();
            Some(*sum)
        };
        self.cumulative_weights = self.groups.iter().scan(0.0, accumulate).collect();
        self.last_refresh = Some(Instant::now());
        Ok(())
    }

    /// Without directories there is one group, so `random` alone decides the line.
    pub fn draw_line(&self, random: &mut Rng) -> &str {
        let (total, others) = self.cumulative_weights.split_last().expect("`load` refuses an empty pool");
        let threshold = random.f64() * total;
        let group = &self.groups[others.partition_point(|&sum| sum <= threshold)];
        group.draw_count.fetch_add(1, Ordering::Relaxed);
        &group.lines[random.usize(..group.lines.len())]
    }

    fn add_group(&mut self, lines: Vec<&str>) {
        if !lines.is_empty() {
            let lines = lines.into_iter().map(Box::from).collect();
            self.groups.push(Group { lines, draw_count: AtomicU64::new(0) });
        }
    }
}

fn read_shard(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn list_labelled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.ends_with('|'))
}

fn get_source(line: &str) -> &str {
    line.split_once('|').map_or(line, |parts| parts.0)
}

fn hash_source(line: &str) -> u64 {
    FxBuildHasher.hash_one(get_source(line))
}

/// The labelled line with the fewest tokens for each specification, in a fixed order.
fn select_shortest_lines(texts: &[String]) -> Vec<&str> {
    let mut best: FxHashMap<&str, &str> = FxHashMap::default();
    for line in texts.iter().flat_map(|text| list_labelled_lines(text)) {
        let known = best.entry(get_source(line)).or_insert(line);
        *known = std::cmp::min_by_key(*known, line, |line| line.split(' ').count());
    }
    let mut lines: Vec<_> = best.into_values().collect();
    lines.par_sort_unstable();
    lines
}
