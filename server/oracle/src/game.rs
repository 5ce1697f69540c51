//! Who wins, by exploring the product of a strategy and the tableau.

use std::collections::HashMap;

use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem};

use crate::machine::{Machine, Move, letter, port_names};
use crate::tableau::{Step, Tableau};

/// Whether `aig` has the ports and the timing of `player`, and wins every run.
pub fn wins(problem: &Problem, aig: &Aig, player: Player) -> bool {
    Oracle::new(problem).wins(aig, player)
}

/// Exact answers about one small problem.
pub struct Oracle<'a> {
    problem: &'a Problem,
    tableau: Tableau,
}

/// The edges from each node: where to, and by which step of the tableau.
type Graph = Vec<Vec<(usize, Step)>>;

impl<'a> Oracle<'a> {
    /// Lists the steps of the goal's automaton. It panics beyond 22 signals and temporal subformulas.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, tableau: Tableau::new(problem) }
    }

    /// As [`wins`].
    pub fn wins(&self, aig: &Aig, player: Player) -> bool {
        Machine::of_circuit(self.problem, aig, player).is_some_and(|machine| self.machine_wins(&machine, player))
    }

    /// Whether the goal holds on the word that repeats `steps` from `loop_start` or, in a finite-word problem, ends
    /// after them. A step has a value for each signal; further values are ignored.
    pub fn satisfies(&self, steps: &[Vec<bool>], loop_start: usize) -> bool {
        let signals = self.problem.signals().len();
        let after = if self.problem.is_finite() { steps.len() } else { loop_start };
        let moves = steps.iter().enumerate().map(|(time, step)| {
            let letter: usize = (0..signals).map(|signal| usize::from(step[signal]) << signal).sum();
            vec![Move { letter: letter | self.alive(), to: if time + 1 < steps.len() { time + 1 } else { after } }]
        });
        let dead = vec![Move { letter: 0, to: steps.len() }];
        self.machine_wins(&Machine(moves.chain([dead]).collect()), Player::System)
    }

    /// A winning circuit of `player`, from a search of all machines with one state, then two, and so on, for as long as
    /// there are at most `machines` of that size. `None` does not show that `player` loses.
    pub fn winner(&self, player: Player, machines: usize) -> Option<Aig> {
        let (problem, [reads, mut drives]) = (self.problem, port_names(self.problem, player));
        // A finite-word controller gets one more state, in which the word is over.
        let stops = problem.is_finite() && player == Player::System;
        drives.truncate(drives.len() - usize::from(stops));
        let (inputs, outputs) = (1usize << reads.len(), 1usize << drives.len());
        let blind = problem.semantics().timing.first_mover() == player;
        for states in 1usize.. {
            let targets = states + usize::from(stops);
            let successors = targets.checked_pow((states * inputs) as u32)?;
            let count = outputs.checked_pow((states * if blind { 1 } else { inputs }) as u32)?.checked_mul(successors);
            for mut code in 0..count.filter(|&count| count <= machines)? {
                let mut digit = |base: usize| {
                    let digit = code % base;
                    code /= base;
                    digit
                };
                let mut table = vec![Vec::new(); targets];
                for (state, moves) in table.iter_mut().enumerate() {
                    let mut output = 0;
                    for input in 0..inputs {
                        if state < states && (input == 0 || !blind) {
                            output = letter(problem, &drives, digit(outputs)) | (usize::from(stops) * self.alive());
                        }
                        let to = if state < states { digit(targets) } else { state };
                        moves.push(Move { letter: letter(problem, &reads, input) | output, to });
                    }
                }
                let machine = Machine(table);
                if self.machine_wins(&machine, player) {
                    return Some(machine.circuit(problem, player));
                }
            }
        }
        None
    }

    /// The bit of a letter that is `ALIVE`.
    fn alive(&self) -> usize {
        1 << self.problem.signals().len()
    }

    fn machine_wins(&self, machine: &Machine, player: Player) -> bool {
        let stops = self.problem.is_finite() && player == Player::System;
        let in_word = |step: &Move| !stops || step.letter & self.alive() != 0;
        if stops && !marks_a_word(machine, &in_word) {
            return false;
        }
        // Node 0 takes the first steps, on which the goal has the value that the player does not want.
        let (mut nodes, mut numbers, mut graph) = (vec![(0, 0)], HashMap::new(), Graph::new());
        while let Some(&(state, memory)) = nodes.get(graph.len()) {
            let mut edges = Vec::new();
            for played in machine.0[state].iter().filter(|step| in_word(step)) {
                let letter = played.letter & !self.alive();
                let steps: Vec<Step> = if graph.is_empty() {
                    let losing =
                        self.tableau.first[letter].iter().filter(|first| first.1 != (player == Player::System));
                    losing.map(|first| first.0).collect()
                } else {
                    self.tableau.later.get(&(memory, letter)).cloned().unwrap_or_default()
                };
                let ends = self.problem.is_finite() && (!stops || !machine.0[played.to].iter().all(in_word));
                for step in steps {
                    if ends && step.may_end {
                        return false;
                    }
                    let to = *numbers.entry((played.to, step.to)).or_insert_with_key(|&node| {
                        nodes.push(node);
                        nodes.len() - 1
                    });
                    edges.push((to, step));
                }
            }
            graph.push(edges);
        }
        self.problem.is_finite() || !has_fair_cycle(&graph, self.tableau.all_fair)
    }
}

/// Whether on every run the steps in the word are a non-empty, finite prefix.
fn marks_a_word(machine: &Machine, in_word: &dyn Fn(&Move) -> bool) -> bool {
    let count = machine.0.len();
    // The states after some number of steps, in the word and past it. A word with a step for each state can loop.
    let (mut inside, mut past) = (vec![0], Vec::new());
    for _ in 0..count {
        let moves = || inside.iter().flat_map(|&state| &machine.0[state]);
        past.extend(moves().filter(|step| !in_word(step)).map(|step| step.to));
        inside = moves().filter(|step| in_word(step)).map(|step| step.to).collect();
        inside.sort_unstable();
        inside.dedup();
    }
    let mut seen = vec![false; count];
    while let Some(state) = past.pop() {
        if !std::mem::replace(&mut seen[state], true) {
            if machine.0[state].iter().any(in_word) {
                return false;
            }
            past.extend(machine.0[state].iter().map(|step| step.to));
        }
    }
    inside.is_empty() && machine.0[0].iter().all(in_word)
}

/// Whether the edges inside some strongly connected component are together fair to every operator.
fn has_fair_cycle(graph: &Graph, all_fair: u32) -> bool {
    // Kosaraju's algorithm. Every node is reachable from node 0.
    let (mut finished, mut seen, mut path) = (Vec::new(), vec![false; graph.len()], vec![(0, graph[0].iter())]);
    while let Some((node, edges)) = path.last_mut() {
        match edges.find(|edge| !std::mem::replace(&mut seen[edge.0], true)) {
            Some(edge) => path.push((edge.0, graph[edge.0].iter())),
            None => {
                finished.push(*node);
                path.pop();
            }
        }
    }
    let mut reversed = vec![Vec::new(); graph.len()];
    for (from, edges) in graph.iter().enumerate() {
        edges.iter().for_each(|&(to, step)| reversed[to].push((from, step.fair)));
    }
    let mut component = vec![None; graph.len()];
    finished.into_iter().rev().any(|root| {
        let (mut fair, mut todo) = (None, Vec::from_iter(component[root].is_none().then_some(root)));
        component[root].get_or_insert(root);
        while let Some(node) = todo.pop() {
            for &(from, marks) in &reversed[node] {
                todo.extend(component[from].is_none().then_some(from));
                if *component[from].get_or_insert(root) == root {
                    fair = Some(fair.unwrap_or(0) | marks);
                }
            }
        }
        fair == Some(all_fair)
    })
}
