//! Words in batches of 64. They decide which candidates are worth a game, and never what is claimed.

use fastrand::Rng;
use ltlsp_circuit::{Aig, Lit, Node};
use ltlsp_logic::{Formulas, Ltl, Player, Problem, Signal};
use ltlsp_verify::Lasso;

use crate::timeline::{After, Timeline, Truth};

/// The system repeats itself after this many steps, which most short loops divide.
const PERIOD: usize = 12;
/// A counter-strategy that has not come back to a state after this many periods is cut off there.
const MOST_PERIODS: usize = 8;

/// 64 words of one length.
pub struct Batch {
    /// For each step and signal, a bit for each word.
    steps: Vec<Vec<u64>>,
    timeline: Timeline<u64>,
}

/// For each step, the values of some signals. Each is mostly low in some words, mostly high in others, and constant
/// in some.
fn noise(rng: &mut Rng, signals: usize, steps: usize) -> Vec<Vec<u64>> {
    let mut bits = || rng.u64(..);
    let habits: Vec<[u64; 3]> = (0..signals).map(|_| [bits(), bits(), bits() & bits()]).collect();
    let mut value = |&[usual, is_wild, is_constant]: &[u64; 3]| usual ^ (bits() & (is_wild | bits()) & !is_constant);
    (0..steps).map(|_| habits.iter().map(&mut value).collect()).collect()
}

impl Batch {
    fn new(problem: &Problem, steps: Vec<Vec<u64>>, loop_start: usize) -> Self {
        let after = if problem.is_finite() { After::Stop } else { After::Loop(loop_start) };
        Self { timeline: Timeline { length: steps.len(), after }, steps }
    }

    /// Random words, on which a weaker formula holds more often.
    pub fn random(problem: &Problem, rng: &mut Rng, stem: usize, period: usize) -> Self {
        Self::new(problem, [stem, period].map(|steps| noise(rng, problem.signals().len(), steps)).concat(), stem)
    }

    /// One run, 64 times.
    pub fn of_run(problem: &Problem, run: &Lasso) -> Self {
        let length = run.word_length().filter(|_| problem.is_finite()).unwrap_or(run.steps.len());
        let steps = run.steps[..length].iter().map(|step| step.iter().map(|&value| u64::at(0, value)).collect());
        Self::new(problem, steps.collect(), run.loop_start)
    }

    /// Plays of a counter-strategy against systems that act at random.
    pub fn against(problem: &Problem, strategy: &Aig, rng: &mut Rng) -> Option<Self> {
        let signals = ltlsp_verify::match_ports(problem, strategy, Player::Environment).ok()?;
        let moves = noise(rng, strategy.inputs().len(), PERIOD);
        let (mut state, mut values) = (vec![0; strategy.latches().len()], vec![0; strategy.nodes().len()]);
        let read = |values: &[u64], literal: Lit| values[literal.node()] ^ u64::at(0, literal.is_negated());
        let mut steps = Vec::new();
        for _ in 0..MOST_PERIODS {
            let before = state.clone();
            for outputs in &moves {
                for (index, &node) in strategy.nodes().iter().enumerate() {
                    values[index] = match node {
                        Node::False => 0,
                        Node::Input(input) => outputs[input],
                        Node::Latch(latch) => state[latch],
                        Node::And(a, b) => read(&values, a) & read(&values, b),
                    };
                }
                state = strategy.latches().iter().map(|latch| read(&values, latch.next)).collect();
                steps.push(signals.iter().map(|&signal| read(&values, signal)).collect());
            }
            if state == before {
                break;
            }
        }
        let loop_start = steps.len() - PERIOD;
        Some(Self::new(problem, steps, loop_start))
    }

    /// The words on which `formula` holds.
    pub fn truth(&self, formulas: &Formulas, formula: Ltl) -> u64 {
        self.timeline.evaluate(formulas, formula, |signal, time| self.steps[time][signal.index()])[&formula][0]
    }

    /// Whether `formula` seems to leave `input` no choice after the first step, once the system holds each of the
    /// `outputs` at the value of its bit in `held`.
    pub fn freezes(&self, formulas: &Formulas, formula: Ltl, input: Signal, outputs: &[Signal], held: usize) -> bool {
        let value = |signal: Signal, time: usize| match outputs.iter().position(|&output| output == signal) {
            Some(bit) => u64::at(0, held >> bit & 1 == 1),
            None => self.steps[time][signal.index()],
        };
        let allowed = self.timeline.evaluate(formulas, formula, value)[&formula][0];
        let later = || self.steps[1..].iter().map(|step| step[input.index()]);
        later().all(|high| high & allowed == 0) || later().all(|high| !high & allowed == 0)
    }
}

/// On which of a fixed list of random words a formula holds. It holds on fewer if it is stronger.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Profile(Vec<u64>);

impl Profile {
    pub fn new(words: &[Batch], formulas: &Formulas, formula: Ltl) -> Self {
        Self(words.iter().map(|batch| batch.truth(formulas, formula)).collect())
    }

    /// True whenever this formula implies the other, and seldom otherwise.
    pub fn seems_to_imply(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }

    pub fn weakness(&self) -> u32 {
        self.0.iter().map(|words| words.count_ones()).sum()
    }
}
