//! The state machine of a small circuit.

use crate::{Aig, Lit, Node};

const MOST_STATES: usize = 32;
const MOST_TRANSITIONS: usize = 200;
/// The most cases into which the inputs may fall in one state.
const MOST_CASES: usize = 256;
/// The most nodes that are evaluated, over all states, so that giving up takes milliseconds.
const MOST_WORK: usize = 4_000_000;

/// A value for some of the inputs.
type Cube = Vec<Option<bool>>;

/// What a circuit does in one state, for some values of its inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    /// The value that each input must have, if it matters.
    pub inputs: Vec<Option<bool>>,
    /// The value of each output.
    pub outputs: Vec<bool>,
    /// The next state.
    pub target: usize,
}

/// The reachable states of a circuit. State 0 is the initial one.
#[derive(Clone, Debug)]
pub struct StateMachine {
    pub(super) input_names: Vec<String>,
    pub(super) output_names: Vec<String>,
    latches: Vec<Vec<bool>>,
    transitions: Vec<Vec<Transition>>,
}

impl StateMachine {
    /// The machine of `aig`, unless it is too large to draw.
    pub fn of(aig: &Aig) -> Option<Self> {
        let mut machine = Self {
            input_names: aig.inputs().iter().map(|(name, _)| name.clone()).collect(),
            output_names: aig.outputs().iter().map(|output| output.name.clone()).collect(),
            latches: vec![vec![false; aig.latches().len()]],
            transitions: Vec::new(),
        };
        let mut work = MOST_WORK;
        while let Some(state) = machine.latches.get(machine.transitions.len()) {
            let mut transitions = Vec::new();
            for (inputs, mut outputs) in cases(aig, state, &mut work)? {
                let next = outputs.split_off(aig.outputs().len());
                let target = machine.state_of(&next).unwrap_or_else(|| {
                    machine.latches.push(next);
                    machine.latches.len() - 1
                });
                transitions.push(Transition { inputs, outputs, target });
            }
            machine.transitions.push(widened(&transitions));
            if machine.latches.len() > MOST_STATES || machine.transitions.concat().len() > MOST_TRANSITIONS {
                return None;
            }
        }
        Some(machine)
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.latches.len()
    }

    /// The state in which the latches have these values, if it is reachable.
    pub fn state_of(&self, latches: &[bool]) -> Option<usize> {
        self.latches.iter().position(|state| state == latches)
    }

    /// The ways out of `state`. They cover all inputs, and agree where they overlap.
    pub fn transitions(&self, state: usize) -> &[Transition] {
        &self.transitions[state]
    }
}

/// Disjoint cubes that cover all inputs, each with the outputs and then the next latches that it gives in `state`.
///
/// It splits only on inputs that something still waits for, so a wide circuit that reads few at a time stays cheap.
fn cases(aig: &Aig, state: &[bool], work: &mut usize) -> Option<Vec<(Cube, Vec<bool>)>> {
    let outputs = aig.outputs().iter().map(|output| output.value);
    let sinks: Vec<Lit> = outputs.chain(aig.latches().iter().map(|latch| latch.next)).collect();
    let (mut cases, mut todo) = (Vec::new(), vec![vec![None; aig.inputs().len()]]);
    while let Some(cube) = todo.pop() {
        *work = work.checked_sub(aig.nodes().len() + sinks.len()).filter(|_| cases.len() < MOST_CASES)?;
        // A node's value, or else an input that it waits for.
        let mut values: Vec<Result<bool, usize>> = Vec::with_capacity(aig.nodes().len());
        let value = |values: &[Result<bool, usize>], of: Lit| values[of.node()].map(|bit| bit != of.is_negated());
        for &node in aig.nodes() {
            values.push(match node {
                Node::False => Ok(false),
                Node::Input(input) => cube[input].ok_or(input),
                Node::Latch(latch) => Ok(state[latch]),
                Node::And(a, b) => match (value(&values, a), value(&values, b)) {
                    (Ok(false), _) | (_, Ok(false)) => Ok(false),
                    (Ok(true), other) | (other, _) => other,
                },
            });
        }
        match sinks.iter().map(|&sink| value(&values, sink)).collect() {
            Ok(results) => cases.push((cube, results)),
            Err(input) => todo.extend([true, false].map(|bit| {
                let mut half = cube.clone();
                half[input] = Some(bit);
                half
            })),
        }
    }
    Some(cases)
}

/// The same behaviour in fewer, shorter conditions: each drops the inputs that do not keep it from another result.
fn widened(cases: &[Transition]) -> Vec<Transition> {
    let mut kept: Vec<Transition> = Vec::new();
    for case in cases {
        let covers = |wide: &Cube, narrow: &Cube| wide.iter().zip(narrow).all(|(a, b)| a.is_none() || a == b);
        if kept.iter().any(|wide| covers(&wide.inputs, &case.inputs)) {
            continue;
        }
        let differs = |other: &&Transition| (other.target, &other.outputs) != (case.target, &case.outputs);
        let others: Vec<_> = cases.iter().filter(differs).collect();
        let mut wide = case.clone();
        for input in (0..case.inputs.len()).filter(|&input| case.inputs[input].is_some()) {
            wide.inputs[input] = None;
            let meets = |cube: &Cube| cube.iter().zip(&wide.inputs).all(|(a, b)| a.is_none() || b.is_none() || a == b);
            if others.iter().any(|other| meets(&other.inputs)) {
                wide.inputs[input] = case.inputs[input];
            }
        }
        kept.push(wide);
    }
    kept.sort_by_key(|transition| transition.target);
    kept
}
