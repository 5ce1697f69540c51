//! The deterministic automaton of one leaf, by formula progression.
//!
//! A state is what remains to be shown, unfolded one step, as a BDD with the letters on top. For a Π2 leaf on infinite
//! words a second BDD holds the eventualities owed since the last Büchi mark (the breakpoint construction).

use indexmap::IndexSet;
use ltlsp_bdd::{Bdd, Manager, Substitution, Var, VarSet};
use ltlsp_budget::Budget;
use ltlsp_logic::deeper;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::diagram::{Decision, Diagrams, Move};
use super::pattern::{Pattern, Piece};
use crate::Result;

/// A bound on the bytes that one decision costs while it is built, minimised and turned into terms.
const BYTES_PER_DECISION: usize = 1024;

/// State 0 is the first.
#[derive(Debug)]
pub struct Automaton {
    pub diagrams: Diagrams,
    /// Each state's transitions.
    pub states: Vec<u32>,
}

struct Progression<'a> {
    budget: &'a Budget,
    letters: Vec<Var>,
    /// On finite words: whether the current letter is the last.
    end: Option<Var>,
    unfold: Substitution,
    /// The obligations that are not eventualities.
    patient: VarSet,
    states: IndexSet<[Bdd; 2], FxBuildHasher>,
    diagrams: Diagrams,
    decided: FxHashMap<[Bdd; 2], u32>,
}

impl Automaton {
    /// The minimised automaton, or none if building it takes more than `most_states`.
    pub fn new(pattern: &Pattern, most_states: usize, budget: &Budget) -> Result<Option<Self>> {
        let mut progression = Progression::new(pattern, budget)?;
        let mut states = Vec::new();
        while let Some([remains, owed]) = progression.states.get_index(states.len()).cloned() {
            if progression.states.len() > most_states {
                return Ok(None);
            }
            let pair = match progression.end {
                Some(end) => [remains.cofactor(end, false)?, remains.cofactor(end, true)?],
                None => [remains, owed],
            };
            states.push(progression.decide(pair)?);
        }
        Self { diagrams: progression.diagrams, states }.minimised(budget).map(Some)
    }

    /// Merges the states that no word tells apart.
    fn minimised(self, budget: &Budget) -> Result<Self> {
        let (mut class, mut count) = (vec![0; self.states.len()], 0);
        loop {
            budget.check()?;
            let (diagrams, images) = self.diagrams.renamed(self.states.iter().copied(), &class);
            let distinct: IndexSet<u32, FxBuildHasher> = images.iter().copied().collect();
            if distinct.len() == count {
                return Ok(Self { diagrams, states: distinct.into_iter().collect() });
            }
            count = distinct.len();
            class = images.iter().filter_map(|image| distinct.get_index_of(image)).map(|index| index as u32).collect();
        }
    }
}

impl<'a> Progression<'a> {
    fn new(pattern: &Pattern, budget: &'a Budget) -> Result<Self> {
        let manager = Manager::new(budget);
        manager.set_sifting(false);
        let letters: Vec<Var> = (0..pattern.letters).map(|_| manager.new_var()).collect();
        let end = pattern.finite.then(|| manager.new_var());
        let ends = end.map_or(manager.constant(false), |end| manager.var(end));

        // For each piece: its value from the letter and the next step's obligations, and itself as an obligation.
        let (mut now, mut later): (Vec<Bdd>, Vec<Bdd>) = (Vec::new(), Vec::new());
        let (mut unfold, mut patient) = (Vec::new(), Vec::new());
        for (piece, eventuality) in pattern.pieces.iter().zip(pattern.eventualities()) {
            let join = |all: bool, parts: &[u32], values: &[Bdd]| {
                let parts = parts.iter().map(|&part| values[part as usize].clone());
                if all { manager.all(parts) } else { manager.any(parts) }
            };
            let (value, obligation) = match *piece {
                Piece::Constant(value) => (manager.constant(value), manager.constant(value)),
                Piece::Not(inner) => (!&now[inner as usize], !&later[inner as usize]),
                Piece::Junction { all, ref parts } => (join(all, parts, &now)?, join(all, parts, &later)?),
                Piece::Letter(_) | Piece::Next { .. } | Piece::Until { .. } => {
                    let var = manager.new_var();
                    let next = |strong: bool, obligation: &Bdd| ends.ite(&manager.constant(!strong), obligation);
                    let value = match *piece {
                        Piece::Next { strong, body } => next(strong, &later[body as usize])?,
                        Piece::Until { strong, hold, goal } => {
                            now[goal as usize].or(&now[hold as usize].and(&next(strong, &manager.var(var))?)?)?
                        }
                        Piece::Letter(letter) => manager.var(letters[letter as usize]),
                        _ => unreachable!("matched above"),
                    };
                    unfold.push((var, value.clone()));
                    patient.extend((!eventuality).then_some(var));
                    (value, manager.var(var))
                }
            };
            now.push(value);
            later.push(obligation);
        }
        let mut progression = Self {
            budget,
            letters,
            end,
            unfold: manager.substitution(unfold),
            patient: manager.var_set(patient),
            states: IndexSet::default(),
            diagrams: Diagrams::default(),
            decided: FxHashMap::default(),
        };
        let whole = later.last().expect("a pattern ends with its root");
        let first = [whole.compose(&progression.unfold)?, progression.owed_by(whole)?];
        progression.states.insert(first);
        Ok(progression)
    }

    fn owed_by(&self, remains: &Bdd) -> Result<Bdd> {
        if self.end.is_some() {
            return Ok(remains.manager().constant(true));
        }
        remains.exists(&self.patient)?.compose(&self.unfold)
    }

    /// Splits both functions on the letters, down to the moves.
    fn decide(&mut self, pair: [Bdd; 2]) -> Result<u32> {
        if let Some(&known) = self.decided.get(&pair) {
            return Ok(known);
        }
        if self.decided.len() % 256 == 255 {
            self.budget.check_size(self.decided.len() * BYTES_PER_DECISION)?;
        }
        let branches = pair.each_ref().map(Bdd::branches);
        let top = branches.iter().flatten().map(|branch| branch.0).min().filter(|top| top.index() < self.letters.len());
        let decision = if let Some(top) = top {
            let cofactors = |value: bool| {
                [0, 1].map(|side| match &branches[side] {
                    Some((var, low, high)) if *var == top => if value { high } else { low }.clone(),
                    _ => pair[side].clone(),
                })
            };
            let (low, high) = deeper(|| Ok((self.decide(cofactors(false))?, self.decide(cofactors(true))?)))?;
            Decision::Test { letter: top.index() as u32, low, high }
        } else {
            Decision::Take(self.step(&pair)?)
        };
        let decided = self.diagrams.add(decision);
        self.decided.insert(pair, decided);
        Ok(decided)
    }

    fn step(&mut self, [remains, owed]: &[Bdd; 2]) -> Result<Move> {
        let unfolded = remains.compose(&self.unfold)?;
        let still_owed = owed.compose(&self.unfold)?;
        let mark = still_owed.is_true();
        if unfolded.is_false() {
            return Ok(Move { target: None, mark: mark && self.end.is_some() });
        }
        let owed = if mark || self.end.is_some() { self.owed_by(remains)? } else { still_owed };
        Ok(Move { target: Some(self.states.insert_full([unfolded, owed]).0 as u32), mark })
    }
}
