//! What went into some shards.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use ltlsp_logic::{Player, Problem, Timing};
use ltlsp_neural::Candidate;

use super::sources::Source;

/// A circuit with so many gates counts as hard.
pub const HARD: usize = 4;
/// The least size of each class in the report.
const CLASSES: [usize; 9] = [0, 1, 2, 3, 4, 6, 10, 16, 32];

#[derive(Clone, Copy, Default)]
pub struct Row {
    pub pairs: usize,
    unrealizable: usize,
    hard: usize,
    moore: usize,
    pub open: usize,
    pub time: Duration,
}

impl Row {
    fn add(&mut self, other: &Self) {
        self.pairs += other.pairs;
        self.unrealizable += other.unrealizable;
        self.hard += other.hard;
        self.moore += other.moore;
        self.open += other.open;
        self.time += other.time;
    }
}

#[derive(Default)]
pub struct Tally {
    rows: BTreeMap<Source, Row>,
    /// By class of size, then by winner.
    sizes: [[usize; 2]; CLASSES.len()],
}

impl Tally {
    pub fn row(&mut self, source: Source) -> &mut Row {
        self.rows.entry(source).or_default()
    }

    pub fn count(&mut self, source: Source, problem: &Problem, Candidate { player, aig }: &Candidate) {
        let row = self.row(source);
        row.pairs += 1;
        row.unrealizable += usize::from(*player == Player::Environment);
        row.hard += usize::from(aig.gate_count() >= HARD);
        row.moore += usize::from(problem.semantics().timing == Timing::Moore);
        self.sizes[CLASSES.partition_point(|&least| least <= aig.size()) - 1][*player as usize] += 1;
    }

    pub fn add(&mut self, other: &Self) {
        other.rows.iter().for_each(|(&source, row)| self.row(source).add(row));
        self.sizes.as_flattened_mut().iter_mut().zip(other.sizes.as_flattened()).for_each(|(sum, more)| *sum += more);
    }

    pub fn total(&self) -> Row {
        let mut total = Row::default();
        self.rows.values().for_each(|row| total.add(row));
        total
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.total();
        let share = |part: usize, whole: usize| format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64);
        writeln!(f, "source     pairs  unrealizable  {HARD}+ gates   Moore    open  pairs/s/job")?;
        let rows = self.rows.iter().map(|(source, row)| (format!("{source:?}").to_lowercase(), row));
        for (name, row) in rows.chain([("all".into(), &total)]) {
            let [unrealizable, hard, moore] =
                [row.unrealizable, row.hard, row.moore].map(|part| share(part, row.pairs));
            let (pairs, open, rate) = (row.pairs, row.open, row.pairs as f64 / row.time.as_secs_f64());
            writeln!(f, "{name:<8}{pairs:>8}{unrealizable:>14}{hard:>10}{moore:>8}{open:>8}{rate:>13.0}")?;
        }
        write!(f, "\n{:<19}", "latches and gates")?;
        CLASSES
            .iter()
            .try_for_each(|least| write!(f, "{:>7}", format!("{least}{}", if *least < 4 { "" } else { ".." })))?;
        for (name, winner) in [("realizable", Player::System), ("unrealizable", Player::Environment)] {
            write!(f, "\n{name:<19}")?;
            self.sizes.iter().try_for_each(|class| write!(f, "{:>7}", share(class[winner as usize], total.pairs)))?;
        }
        Ok(())
    }
}
