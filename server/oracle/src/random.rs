//! Seeded formulas, problems and circuits that are small enough for the oracle.

pub use fastrand::Rng;
use ltlsp_circuit::{Aig, Lit, Node};
use ltlsp_logic::{
    Binary, Declaration, Flavour, Formulas, Ltl, Player, Problem, Property, Section, Semantics, Signal, Timing, Unary,
};

use crate::machine::port_names;
use crate::tableau::memory_bits;

/// The limits of a random problem.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The most inputs.
    pub inputs: usize,
    /// The most outputs.
    pub outputs: usize,
    /// The most properties.
    pub properties: usize,
    /// The most operators in one property.
    pub operators: usize,
    /// The most temporal subformulas in the goal. The oracle's work doubles with each.
    pub temporal: usize,
    /// Whether past operators occur.
    pub past: bool,
    /// The semantics, or any.
    pub semantics: Option<Semantics>,
}

impl Default for Shape {
    fn default() -> Self {
        Self { inputs: 2, outputs: 2, properties: 3, operators: 5, temporal: 7, past: true, semantics: None }
    }
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// A formula with `operators` operators of any kind, over the first `signals` signals.
pub fn formula(rng: &mut Rng, formulas: &mut Formulas, signals: usize, operators: usize, past: bool) -> Ltl {
    use {Binary::*, Unary::*};
    const UNARY: [Unary; 12] =
        [Not, Not, Next, Next, StrongNext, Finally, Finally, Globally, Globally, Previous, Once, Historically];
    const BINARY: [Binary; 9] = [Implies, Implies, Iff, Until, WeakUntil, Release, StrongRelease, Since, Triggered];
    let Some(below) = operators.checked_sub(1) else {
        if signals == 0 || rng.u8(..20) == 0 {
            return Ltl::constant(rng.bool());
        }
        let signal = formulas.signal(Signal(rng.u32(..signals as u32)));
        return if rng.u8(..4) == 0 { formulas.not(signal) } else { signal };
    };
    if rng.bool() {
        let operand = formula(rng, formulas, signals, below, past);
        return formulas.unary(pick(rng, &UNARY[..if past { 12 } else { 9 }]), operand);
    }
    let left = rng.usize(..=below);
    let mut operands =
        vec![formula(rng, formulas, signals, left, past), formula(rng, formulas, signals, below - left, past)];
    if rng.u8(..5) < 3 {
        return formulas.binary(pick(rng, &BINARY[..if past { 9 } else { 7 }]), operands[0], operands[1]);
    }
    if rng.u8(..4) == 0 {
        operands.push(formula(rng, formulas, signals, 0, past));
    }
    if rng.bool() { formulas.and(operands) } else { formulas.or(operands) }
}

/// A problem over the inputs `i0`, `i1`, ... and the outputs `o0`, `o1`, ..., with properties in any section.
pub fn problem(rng: &mut Rng, shape: Shape) -> Problem {
    use Section::*;
    let mut signals = Vec::new();
    for (prefix, most, driver) in [('i', shape.inputs, Player::Environment), ('o', shape.outputs, Player::System)] {
        let count = if most == 0 || rng.u8(..30) == 0 { 0 } else { rng.usize(1..=most) };
        signals.extend((0..count).map(|index| Declaration { name: format!("{prefix}{index}"), driver }));
    }
    rng.shuffle(&mut signals);
    let semantics = shape.semantics.unwrap_or_else(|| Semantics {
        timing: pick(rng, &[Timing::Mealy, Timing::Moore]),
        flavour: pick(rng, &[Flavour::Standard, Flavour::Strict, Flavour::Finite]),
    });
    loop {
        let mut formulas = Formulas::default();
        let property = |index| {
            let owed = [Guarantee, Guarantee, Assert, Assert, Preset, Assume, Assume, Require, Require, Initially];
            let section = pick(rng, &owed[..if index == 0 { 3 } else { owed.len() }]);
            let operators = rng.usize(..=shape.operators);
            Property { section, formula: formula(rng, &mut formulas, signals.len(), operators, shape.past) }
        };
        let properties =
            (0..shape.properties).map(property).collect::<Vec<_>>()[..rng.usize(1..=shape.properties)].to_vec();
        let problem = Problem::new(formulas, signals.clone(), properties, semantics);
        if memory_bits(&problem) <= shape.temporal {
            return problem;
        }
    }
}

/// A circuit with the ports and the timing of `player`, and at most this many latches and gates of random logic.
///
/// A finite-word controller mostly gets up to three more latches, which end its word within three steps.
pub fn circuit(rng: &mut Rng, problem: &Problem, player: Player, latches: usize, gates: usize) -> Aig {
    let (mut aig, [reads, drives]) = (Aig::default(), port_names(problem, player));
    let inputs: Vec<Lit> = reads.into_iter().map(|name| aig.add_input(name)).collect();
    let latches: Vec<Lit> = (0..rng.usize(..=latches)).map(|_| aig.add_latch()).collect();
    let any = |rng: &mut Rng, pool: &[Lit]| pick(rng, pool).negated_if(rng.bool());
    let grow = |rng: &mut Rng, aig: &mut Aig, pool: &mut Vec<Lit>| {
        for _ in 0..rng.usize(..=gates / 2) {
            pool.push(aig.and(any(rng, pool), any(rng, pool)));
        }
    };
    let mut blind = [&[Lit::FALSE], &latches[..]].concat();
    grow(rng, &mut aig, &mut blind);
    let mut all = [&blind[..], &inputs].concat();
    grow(rng, &mut aig, &mut all);
    latches.iter().for_each(|&latch| aig.set_next(latch, any(rng, &all)));
    let visible = if problem.semantics().timing.first_mover() == player { &blind } else { &all };
    for name in drives {
        let mut value = any(rng, visible);
        if name == ltlsp_logic::ALIVE && rng.u8(..4) > 0 {
            let (mut stop, early) = (Lit::TRUE, any(rng, &all));
            for remaining in (0..rng.usize(1..=3)).rev() {
                let latch = aig.add_latch();
                let stopped = aig.or(latch, stop);
                let next = aig.or(stopped, if remaining == 0 { early } else { Lit::FALSE });
                aig.set_next(latch, next);
                stop = latch;
            }
            value = !stop;
        }
        aig.add_output(name, value);
    }
    aig
}

/// `aig` with one gate or latch stuck at a constant or replaced by an earlier node, or with one output inverted.
pub fn mutant(rng: &mut Rng, aig: &Aig) -> Aig {
    let victim = rng.usize(..aig.nodes().len());
    if !matches!(aig.nodes()[victim], Node::False) && rng.bool() {
        let replacement = Lit::of_node(rng.usize(..victim)).negated_if(rng.bool());
        return aig.rewired(|node| (node == victim).then_some(replacement));
    }
    let mut copy = Aig::default();
    // Nodes that were distinct stay so, hence each keeps its place.
    for node in &aig.nodes()[1..] {
        match *node {
            Node::Input(input) => copy.add_input(&aig.inputs()[input].0),
            Node::And(a, b) => copy.and(a, b),
            _ => copy.add_latch(),
        };
    }
    aig.latches().iter().for_each(|latch| copy.set_next(latch.current, latch.next));
    let inverted = rng.usize(..aig.outputs().len().max(1));
    for (index, output) in aig.outputs().iter().enumerate() {
        copy.add_output(&output.name, output.value.negated_if(index == inverted));
    }
    copy
}
