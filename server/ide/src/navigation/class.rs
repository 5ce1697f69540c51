//! Safety, co-safety and liveness on infinite words. Each is claimed only with a proof, so `false` means "not shown".

use std::hash::BuildHasher;

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Signal, Unary};
use rustc_hash::FxBuildHasher;

/// The continuations that are tried in search of a proof of liveness.
const ATTEMPTS: u64 = 32;
/// The subformulas that those attempts may evaluate together.
const EFFORT: usize = 100_000;

pub(super) struct Class {
    pub safety: bool,
    pub cosafety: bool,
    pub liveness: bool,
}

pub(super) fn class(formulas: &Formulas, formula: Ltl) -> Class {
    let parts = formulas.subformulas(formula);
    let (safety, cosafety) = fragments(formulas, &parts, formula);
    let mut attempts = (0..ATTEMPTS).take(EFFORT / parts.len());
    let liveness = attempts.any(|attempt| rescues(formulas, &parts, attempt));
    Class { safety, cosafety, liveness }
}

/// Whether a formula is safety, and whether it is co-safety, by its operators alone.
fn fragments(formulas: &Formulas, parts: &[Ltl], formula: Ltl) -> (bool, bool) {
    let mut known = vec![(true, true); formulas.count()];
    for &part in parts {
        let operands = formulas[part].operands().iter().map(|operand| known[operand.index()]);
        let (safe, cosafe) = operands.fold((true, true), |all, one| (all.0 && one.0, all.1 && one.1));
        known[part.index()] = match formulas[part] {
            Node::Unary(Unary::Not, _) => (cosafe, safe),
            Node::Unary(Unary::Globally, _) | Node::Binary(Binary::WeakUntil | Binary::Release, _) => (safe, false),
            Node::Unary(Unary::Finally, _) | Node::Binary(Binary::Until | Binary::StrongRelease, _) => (false, cosafe),
            Node::Binary(Binary::Iff, _) => (safe && cosafe, safe && cosafe),
            Node::Binary(Binary::Implies, operands) => {
                let [premise, conclusion] = operands.map(|operand| known[operand.index()]);
                (premise.1 && conclusion.0, premise.0 && conclusion.1)
            }
            // `X` and the past operators join their operands at finitely many steps, as `&&` and `||` do.
            _ => (safe, cosafe),
        };
    }
    known[formula.index()]
}

/// A formula's truth on the words that start with anything and then repeat one loop of 64 steps.
#[derive(Clone, Copy)]
struct Truth {
    /// Whether it surely holds, and whether it may hold, at each step before the loop.
    surely: bool,
    perhaps: bool,
    /// One bit for each step of the loop.
    looping: u64,
}

impl Truth {
    const TRUE: Self = Self { surely: true, perhaps: true, looping: u64::MAX };

    fn not(self) -> Self {
        Self { surely: !self.perhaps, perhaps: !self.surely, looping: !self.looping }
    }

    fn and(self, other: Self) -> Self {
        let looping = self.looping & other.looping;
        Self { surely: self.surely && other.surely, perhaps: self.perhaps && other.perhaps, looping }
    }

    fn or(self, other: Self) -> Self {
        self.not().and(other.not()).not()
    }

    fn next(self) -> Self {
        let at_entry = self.looping & 1 == 1;
        Self {
            surely: self.surely && at_entry,
            perhaps: self.perhaps || at_entry,
            looping: self.looping.rotate_right(1),
        }
    }

    fn until(self, goal: Self) -> Self {
        let (mut reached, mut held) = (goal.looping, self.looping);
        for distance in [1, 2, 4, 8, 16, 32] {
            reached |= held & reached.rotate_right(distance);
            held &= held.rotate_right(distance);
        }
        let at_entry = reached & 1 == 1;
        let (surely, perhaps) = (goal.surely || self.surely && at_entry, goal.perhaps || self.perhaps && at_entry);
        Self { surely, perhaps, looping: reached }
    }

    fn release(self, held: Self) -> Self {
        self.not().until(held.not()).not()
    }
}

/// Whether the loop numbered `attempt` makes the last of `parts` true after every finite run.
fn rescues(formulas: &Formulas, parts: &[Ltl], attempt: u64) -> bool {
    let mut truths = vec![Truth::TRUE; formulas.count()];
    let mut truth = Truth::TRUE;
    for &part in parts {
        let of = |operand: &Ltl| truths[operand.index()];
        truth = match &formulas[part] {
            Node::Constant(true) => Truth::TRUE,
            Node::Constant(false) => Truth::TRUE.not(),
            &Node::Signal(signal) => Truth { surely: false, perhaps: true, looping: waveform(signal, attempt) },
            Node::And(operands) => operands.iter().map(of).fold(Truth::TRUE, Truth::and),
            Node::Or(operands) => operands.iter().map(of).fold(Truth::TRUE.not(), Truth::or),
            Node::Unary(operator, operand) => match operator {
                Unary::Not => of(operand).not(),
                Unary::Next | Unary::StrongNext => of(operand).next(),
                Unary::Finally => Truth::TRUE.until(of(operand)),
                Unary::Globally => Truth::TRUE.not().release(of(operand)),
                Unary::Previous | Unary::Once | Unary::Historically => return false,
            },
            Node::Binary(operator, [left, right]) => {
                let (left, right) = (of(left), of(right));
                match operator {
                    Binary::Implies => left.not().or(right),
                    Binary::Iff => left.and(right).or(left.not().and(right.not())),
                    Binary::Until => left.until(right),
                    Binary::Release => left.release(right),
                    Binary::WeakUntil => right.release(left.or(right)),
                    Binary::StrongRelease => right.until(left.and(right)),
                    Binary::Since | Binary::Triggered => return false,
                }
            }
        };
        truths[part.index()] = truth;
    }
    truth.surely
}

/// A signal on the loop: all high, all low, and after that by turns constant or changing, at random.
fn waveform(signal: Signal, attempt: u64) -> u64 {
    let noise = FxBuildHasher.hash_one([u64::from(signal.0), attempt].map(u64::to_le_bytes).as_flattened());
    match attempt {
        0 => u64::MAX,
        1 => 0,
        _ if attempt.is_multiple_of(2) => noise,
        _ => u64::from(noise.count_ones() % 2).wrapping_neg(),
    }
}
