//! The table of an evaluation: groups of specifications against widths of the search.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

use crate::sets::Case;

/// The smallest circuit of each group by size, in latches and gates.
const SIZES: [usize; 6] = [0, 1, 4, 8, 12, 20];

/// How one search went.
#[derive(Clone, Copy)]
pub struct Score {
    /// The paper's semantic accuracy counts these.
    pub solved: bool,
    /// Whether the answer is the teacher's own circuit, if there is one. The syntactic accuracy counts these.
    pub identical: Option<bool>,
    pub time: Duration,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    All,
    Named(String),
    /// An index into [`SIZES`].
    Sized(usize),
}

/// The scores of each group, by width. The guided search has none.
#[derive(Default)]
pub struct Table(BTreeMap<Group, BTreeMap<Option<usize>, Vec<Score>>>);

impl Table {
    pub fn add(&mut self, case: &Case, origin: Option<&str>, width: Option<usize>, score: Score) {
        let names = origin.map(String::from).into_iter().chain(case.verdict.map(|verdict| verdict.to_string()));
        let size = case.label.iter().map(|label| SIZES.partition_point(|&least| least <= label.aig.size()) - 1);
        for group in [Group::All].into_iter().chain(names.map(Group::Named)).chain(size.map(Group::Sized)) {
            self.0.entry(group).or_default().entry(width).or_default().push(score);
        }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::All => f.write_str("all"),
            Self::Named(ref name) => f.write_str(name),
            Self::Sized(0) => f.write_str("size 0"),
            Self::Sized(index) => match SIZES.get(index + 1) {
                Some(next) => write!(f, "size {} to {}", SIZES[index], next - 1),
                None => write!(f, "size {} and more", SIZES[index]),
            },
        }
    }
}

/// Markdown. Each cell has the share that is solved and, in brackets, the share that has the teacher's circuit.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths: BTreeSet<_> = self.0.values().flat_map(BTreeMap::keys).collect();
        let format_title =
            |width: &&Option<usize>| width.map_or(" guided |".into(), |width| format!(" beam {width} |"));
        let titles: String = widths.iter().map(format_title).collect();
        writeln!(f, "| | searches |{titles}\n|---|---|{}", "---|".repeat(widths.len()))?;
        for (group, by_width) in &self.0 {
            write!(f, "| {group} | {} |", by_width.values().next().map_or(0, Vec::len))?;
            for scores in by_width.values() {
                let percent = |counts: fn(&&Score) -> bool| {
                    100.0 * scores.iter().filter(counts).count() as f64 / scores.len() as f64
                };
                write!(f, " {:.1}%", percent(|score| score.solved))?;
                if scores.iter().all(|score| score.identical.is_some()) {
                    write!(f, " ({:.1}%)", percent(|score| score.identical == Some(true)))?;
                }
                write!(f, " |")?;
            }
            writeln!(f)?;
        }
        write!(f, "| median time | |")?;
        for scores in self.0.get(&Group::All).into_iter().flat_map(BTreeMap::values) {
            let mut times: Vec<_> = scores.iter().map(|score| score.time).collect();
            times.sort();
            write!(f, " {:.1} ms |", 1000.0 * times[times.len() / 2].as_secs_f64())?;
        }
        Ok(())
    }
}
