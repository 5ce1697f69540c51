//! Strategies as tables.

use ltlsp_circuit::{Aig, Lit, Node};
use ltlsp_logic::{ALIVE, Player, Problem};

/// What happens in one state on one input.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    /// Both players' signals, one bit each, and above them `ALIVE`.
    pub letter: usize,
    pub to: usize,
}

/// The moves of each state, by the inputs as a binary number. State 0 comes first.
pub(crate) struct Machine(pub Vec<Vec<Move>>);

/// The names of the inputs and of the outputs that a circuit of `player` has.
pub(crate) fn port_names(problem: &Problem, player: Player) -> [Vec<&str>; 2] {
    let names = |driver| problem.driven_by(driver).map(|signal| problem.name(signal)).collect::<Vec<_>>();
    let mut drives = names(player);
    drives.extend((problem.is_finite() && player == Player::System).then_some(ALIVE));
    [names(player.opponent()), drives]
}

/// The bit of a letter that stands for the port `name`.
fn bit_of(problem: &Problem, name: &str) -> usize {
    1 << problem.signals().iter().position(|signal| signal.name == name).unwrap_or(problem.signals().len())
}

/// The letter in which each of `names` has its bit of `number`.
pub(crate) fn letter(problem: &Problem, names: &[&str], number: usize) -> usize {
    names.iter().enumerate().map(|(index, name)| (number >> index & 1) * bit_of(problem, name)).sum()
}

impl Machine {
    /// The reachable states of `aig`, unless its ports are wrong or it reads what its player cannot see yet.
    pub fn of_circuit(problem: &Problem, aig: &Aig, player: Player) -> Option<Self> {
        let reads: Vec<&str> = aig.inputs().iter().map(|input| &*input.0).collect();
        let drives: Vec<&str> = aig.outputs().iter().map(|output| &*output.name).collect();
        let same = |(a, b): (&Vec<&str>, Vec<&str>)| a.len() == b.len() && b.iter().all(|name| a.contains(name));
        if ![&reads, &drives].into_iter().zip(port_names(problem, player)).all(same) {
            return None;
        }
        let mut current = Vec::<bool>::new();
        for node in aig.nodes() {
            current.push(
                matches!(*node, Node::Input(_))
                    || matches!(*node, Node::And(a, b) if current[a.node()] || current[b.node()]),
            );
        }
        let blind = problem.semantics().timing.first_mover() == player;
        if blind && aig.outputs().iter().any(|output| current[output.value.node()]) {
            return None;
        }

        let (mut states, mut table) = (vec![vec![false; aig.latches().len()]], Vec::new());
        let mut numbers = std::collections::HashMap::from([(states[0].clone(), 0)]);
        while let Some(state) = states.get(table.len()).cloned() {
            let step = |input: usize| {
                let mut values = Vec::new();
                let of = |values: &[bool], literal: Lit| values[literal.node()] != literal.is_negated();
                for node in aig.nodes() {
                    values.push(match *node {
                        Node::False => false,
                        Node::Input(index) => input >> index & 1 == 1,
                        Node::Latch(index) => state[index],
                        Node::And(a, b) => of(&values, a) && of(&values, b),
                    });
                }
                let high = aig.outputs().iter().filter(|output| of(&values, output.value));
                let output: usize = high.map(|output| bit_of(problem, &output.name)).sum();
                let next = aig.latches().iter().map(|latch| of(&values, latch.next)).collect();
                let to = *numbers.entry(next).or_insert_with_key(|next| {
                    states.push(next.clone());
                    states.len() - 1
                });
                Move { letter: letter(problem, &reads, input) | output, to }
            };
            table.push((0..1 << reads.len()).map(step).collect());
        }
        Some(Self(table))
    }

    /// A circuit with one latch for each state but the first. An output that ignores the inputs has no path from them.
    pub fn circuit(&self, problem: &Problem, player: Player) -> Aig {
        let (mut aig, [reads, drives]) = (Aig::default(), port_names(problem, player));
        let inputs: Vec<Lit> = reads.iter().map(|&name| aig.add_input(name)).collect();
        let latches: Vec<Lit> = self.0[1..].iter().map(|_| aig.add_latch()).collect();
        let first = latches.iter().fold(Lit::TRUE, |none, &latch| aig.and(none, !latch));
        let function = |aig: &mut Aig, test: &dyn Fn(&Move) -> bool| {
            self.0.iter().zip([&first].into_iter().chain(&latches)).fold(Lit::FALSE, |rest, (moves, &state)| {
                let mut leaves: Vec<Lit> = moves.iter().map(|step| Lit::FALSE.negated_if(test(step))).collect();
                for &input in &inputs {
                    leaves = leaves.chunks(2).map(|pair| aig.ite(input, pair[1], pair[0])).collect();
                }
                let here = aig.and(state, leaves[0]);
                aig.or(rest, here)
            })
        };
        for (state, &latch) in (1..).zip(&latches) {
            let next = function(&mut aig, &|step| step.to == state);
            aig.set_next(latch, next);
        }
        for name in drives {
            let value = function(&mut aig, &|step| step.letter & bit_of(problem, name) != 0);
            aig.add_output(name, value);
        }
        aig
    }
}
