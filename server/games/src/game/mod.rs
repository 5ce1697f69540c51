//! The symbolic game: the monitors' registers are its state, and a step is one move by each player.

mod condition;
mod fixpoint;
mod order;
mod settle;
mod zielonka;

use std::ops::{Index, IndexMut};

use indexmap::IndexSet;
use ltlsp_bdd::{Bdd, Manager, Substitution, Var, VarSet};
use ltlsp_budget::Budget;
use ltlsp_logic::{Player, Problem, Signal, deeper};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Result;
use crate::machine::Machine;
use crate::terms::{Atom, Kind, Source, Term, Terms};
use condition::Condition;
pub use fixpoint::{Solved, Subgame};
pub use zielonka::Tree;

/// One value for each player.
#[derive(Clone, Debug)]
pub struct Sides<T>([T; 2]);

impl<T> Sides<T> {
    pub fn new(value: impl FnMut(Player) -> T) -> Self {
        Self([Player::Environment, Player::System].map(value))
    }

    fn try_map<U>(&self, mut image: impl FnMut(&T) -> Result<U>) -> Result<Sides<U>> {
        Ok(Sides([image(&self.0[0])?, image(&self.0[1])?]))
    }
}

impl<T> Index<Player> for Sides<T> {
    type Output = T;

    fn index(&self, player: Player) -> &T {
        &self.0[player as usize]
    }
}

impl<T> IndexMut<Player> for Sides<T> {
    fn index_mut(&mut self, player: Player) -> &mut T {
        &mut self.0[player as usize]
    }
}

/// A set of states is a BDD over the registers; a set of edges also reads the signals.
pub struct Game {
    pub manager: Manager,
    /// The signals that matter, by who drives them.
    pub signals: Sides<Vec<(Signal, Var)>>,
    /// Each register with its next value on the edges that settle nothing. All start low.
    pub registers: Vec<(Var, Bdd)>,
    pub first_mover: Player,
    /// The edges after which a player has won whatever follows.
    pub settling: Sides<Bdd>,
    /// On finite words: the edges on which the word can end well.
    pub may_end: Option<Bdd>,
    /// The states that matter. No play leaves them before it is settled.
    pub states: Bdd,
    moves: Sides<VarSet>,
    advance: Substitution,
}

struct Encoder<'a> {
    terms: &'a Terms,
    manager: &'a Manager,
    vars: FxHashMap<Atom, Var>,
    done: FxHashMap<Term, Bdd>,
}

impl Encoder<'_> {
    fn encode(&mut self, term: Term) -> Result<Bdd> {
        if let Some(known) = self.done.get(&term) {
            return Ok(known.clone());
        }
        let encoded = deeper(|| match self.terms.kind(term) {
            Kind::Constant(value) => Ok(self.manager.constant(value)),
            Kind::Literal(atom, positive) => match self.terms.source(atom) {
                Source::Alias(value) => Ok(self.encode(value)?.negated_if(!positive)),
                _ => Ok(self.manager.cube([(self.vars[&atom], positive)])),
            },
            Kind::Junction { all, parts } => {
                let parts = parts.iter().map(|&part| self.encode(part)).collect::<Result<Vec<Bdd>>>()?;
                if all { self.manager.all(parts) } else { self.manager.any(parts) }
            }
            Kind::Next { .. } | Kind::Until { .. } => unreachable!("monitors are Boolean"),
        })?;
        self.done.insert(term, encoded.clone());
        Ok(encoded)
    }
}

impl Game {
    /// The game for `goal`, and the Zielonka tree of its winning condition. Unless `settle` is set, no edge of an
    /// infinite word decides the play.
    pub fn new(
        problem: &Problem,
        terms: &mut Terms,
        goal: Term,
        settle: bool,
        budget: &Budget,
    ) -> Result<(Self, Tree)> {
        let (monitored, clock) =
            tracing::debug_span!("monitors").in_scope(|| crate::monitors::build(terms, goal, budget))?;
        let _step = tracing::debug_span!("encoding").entered();
        let Condition { limit, flags, settled, may_end } = Condition::new(terms, monitored);
        let settled = if settle || terms.is_finite() { settled } else { Sides([Term::FALSE; 2]) };
        let mut roots = vec![limit, settled[Player::Environment], settled[Player::System]];
        roots.extend(may_end);
        let order = order::arrange(terms, &roots, &[flags, clock].concat());

        let manager = Manager::new(budget);
        let mut vars = FxHashMap::default();
        let mut copied = None;
        let chained: FxHashSet<Atom> = order.iter().filter_map(|&atom| terms.delayed_by(atom)).collect();
        for &atom in &order {
            // A lone delay stays beside its signal, so that a step only renames. Longer chains may have to interleave.
            vars.insert(atom, if copied == Some(atom) { manager.new_tied_var() } else { manager.new_var() });
            let is_signal = |&other: &Atom| matches!(terms.source(other), Source::Signal(_));
            copied = terms.delayed_by(atom).filter(is_signal).filter(|_| !chained.contains(&atom));
        }
        let mut encoder = Encoder { terms, manager: &manager, vars, done: FxHashMap::default() };
        let (mut signals, mut registers) = (Sides::new(|_| Vec::new()), Vec::new());
        for atom in order {
            match terms.source(atom) {
                Source::Signal(signal) => {
                    signals[problem.signals()[signal.index()].driver].push((signal, encoder.vars[&atom]));
                }
                Source::Register(next) => registers.push((encoder.vars[&atom], encoder.encode(next)?)),
                Source::Alias(_) => unreachable!("aliases get no variable"),
            }
        }
        let all_signals = manager.var_set(signals.0.iter().flatten().map(|&(_, var)| var));
        let (settling, low) = settle::settling(&mut encoder, &settled, &registers, &all_signals)?;
        let dropped = low.support();
        registers.retain(|(var, _)| !dropped.contains(var));
        for (_, next) in &mut registers {
            *next = next.restrict(&low)?;
        }
        let tree = encode_condition(&mut encoder, limit, &low, budget)?;
        let game = Self {
            states: manager.constant(true),
            settling,
            moves: Sides::new(|player| manager.var_set(signals[player].iter().map(|&(_, var)| var))),
            advance: manager.substitution(registers.iter().cloned()),
            may_end: may_end.map(|term| encoder.encode(term)?.restrict(&low)).transpose()?,
            first_mover: problem.semantics().timing.first_mover(),
            manager: manager.clone(),
            signals,
            registers,
        };
        tracing::debug!(registers = game.registers.len(), nodes = manager.node_count(), "built the game");
        Ok((game, tree))
    }

    /// Limits the game to the states that some play reaches, if they can be found within `trial`.
    pub fn confine(&mut self, trial: &Budget) -> Result<()> {
        let _step = tracing::debug_span!("reachable states").entered();
        let plays = Machine {
            inputs: self.signals.0.iter().flatten().map(|&(_, var)| var).collect(),
            latches: self.registers.clone(),
            outputs: Vec::new(),
            matters: self.states.clone(),
            continues: self.whole(false)?.open,
        };
        let states = plays.reachable_here(trial)?;
        let registers = self.registers.iter().map(|(var, next)| Ok((*var, next.restrict(&states)?)));
        (self.registers, self.settling) =
            (registers.collect::<Result<_>>()?, self.settling.try_map(|edges| edges.restrict(&states))?);
        self.states = states;
        self.advance = self.manager.substitution(self.registers.iter().cloned());
        tracing::debug!(nodes = self.states.size(), "confined the game to its reachable states");
        Ok(())
    }

    /// The edges that lead into `states`.
    pub fn edges_into(&self, states: &Bdd) -> Result<Bdd> {
        states.compose(&self.advance)
    }

    /// The game in which only the settling edges are decided.
    pub fn whole(&self, with_answers: bool) -> Result<Subgame> {
        let second = self.first_mover.opponent();
        Ok(Subgame {
            open: !self.settling[second].or(&self.settling[self.first_mover])?,
            answered: self.settling[second].exists(&self.moves[second])?,
            answers: with_answers.then(|| self.settling[second].clone()),
        })
    }
}

/// Gives each distinct mark a colour, and states the condition over the colours that recur.
fn encode_condition(encoder: &mut Encoder<'_>, limit: Term, low: &Bdd, budget: &Budget) -> Result<Tree> {
    let terms = encoder.terms;
    let palette = Manager::new(budget);
    palette.set_sifting(false);
    let (mut marks, mut colours) = (IndexSet::<Bdd>::new(), Vec::new());
    let mut parts = terms.walk(limit, |term| matches!(terms.kind(term), Kind::Junction { .. }));
    let mut values = FxHashMap::default();
    for &part in &parts {
        let recurring = terms.recurring_body(part);
        let Some(body) = recurring.or(terms.persisting_body(part)) else { continue };
        let (colour, is_new) = marks.insert_full(encoder.encode(body)?.restrict(low)?.negated_if(recurring.is_none()));
        colours.extend(is_new.then(|| palette.new_var()));
        values.insert(part, palette.cube([(colours[colour], recurring.is_some())]));
    }
    parts.sort_unstable();
    for part in parts {
        let value = match terms.kind(part) {
            Kind::Constant(value) => palette.constant(value),
            Kind::Junction { all: true, parts } => palette.all(parts.iter().map(|part| values[part].clone()))?,
            Kind::Junction { all: false, parts } => palette.any(parts.iter().map(|part| values[part].clone()))?,
            _ => continue,
        };
        values.insert(part, value);
    }
    Ok(Tree::new(colours.into_iter().zip(marks).collect(), values[&limit].clone()))
}
