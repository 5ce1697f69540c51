//! A minimal set of guarantees that cannot be met together.

use std::cmp::Reverse;

use ltlsp_budget::Budget;
use ltlsp_logic::{Ltl, Property, Signal};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::conjuncts::split;
use crate::shrink::Shrink;
use crate::workbench::{Result, Workbench};
use crate::{Cause, Conflict, Member};

/// A property, and the number of one of its conjuncts.
type Part = (usize, usize);

/// The search narrows down the properties, and then the conjuncts inside those that are left.
pub struct Search {
    properties: Shrink<usize>,
    parts: Option<Shrink<Part>>,
    /// For each property whose conjuncts are searched, how many it has.
    counts: FxHashMap<usize, usize>,
    cause: Option<Cause>,
}

impl Search {
    pub fn new(bench: &Workbench) -> Self {
        // Copies of one pattern have one size. Sizes take turns, since a conflict seldom needs many copies.
        let mut turns = FxHashMap::<_, usize>::default();
        let rank = |&index: &usize| {
            let Property { section, formula } = bench.problem.properties()[index];
            let size = bench.formulas.subformulas(formula).len();
            (*turns.entry((section, size)).and_modify(|turn| *turn += 1).or_default(), size, index)
        };
        let mut ranked: Vec<_> = bench.guarantees.iter().map(rank).collect();
        ranked.sort_unstable();
        let guarantees = ranked.into_iter().map(|rank| rank.2).collect();
        Self { properties: Shrink::new(guarantees), parts: None, counts: FxHashMap::default(), cause: None }
    }

    /// What is proved so far.
    pub fn conflict(&self) -> Conflict {
        let whole = |property| Member { property, conjuncts: Vec::new() };
        let members = match &self.parts {
            Some(parts) => members(&parts.best(), &self.counts),
            None => self.properties.best().into_iter().map(whole).collect(),
        };
        Conflict { members, is_minimal: self.properties.is_minimal(), cause: self.cause }
    }

    /// Goes on until no property can be left out.
    pub fn minimise(&mut self, bench: &Workbench, budget: &Budget) -> Result<()> {
        let signals = |index: usize| bench.signals(bench.problem.properties()[index].formula);
        let is_conflict = |some: &[usize]| {
            Ok(!some.is_empty() && !bench.solver.is_realizable(&bench.assuming(&bench.pick(some)), budget)?)
        };
        self.properties.run(is_conflict, nearest_first(signals))
    }

    /// For a minimal conflict, goes on until no conjunct can be left out.
    pub fn refine(&mut self, bench: &mut Workbench, budget: &Budget) -> Result<()> {
        let mut formulas = FxHashMap::<Part, Ltl>::default();
        for property in self.properties.best() {
            let conjuncts = split(&bench.formulas, bench.problem.properties()[property].formula);
            self.counts.insert(property, conjuncts.len());
            let numbered = conjuncts.iter().enumerate();
            formulas.extend(numbered.map(|(number, part)| ((property, number), part.formula(&mut bench.formulas))));
        }
        let (counts, mut all) = (&self.counts, Vec::from_iter(formulas.keys().copied()));
        all.sort_unstable();
        let reading = Workbench { formulas: bench.formulas.clone(), ..Workbench::new(bench.problem, bench.solver) };
        let is_conflict = |some: &[Part]| {
            let members = members(some, counts);
            Ok(members.len() == counts.len() && {
                let properties = properties(bench, &members);
                !bench.solver.is_realizable(&bench.assuming(&properties), budget)?
            })
        };
        let reorder = nearest_first(|part| reading.signals(formulas[&part]));
        self.parts.get_or_insert_with(|| Shrink::new(all)).run(is_conflict, reorder)
    }

    /// Finds the cause. Call it again if the conflict has shrunk, since fewer guarantees may have a run.
    pub fn diagnose(&mut self, bench: &mut Workbench, budget: &Budget) -> Result<()> {
        self.cause = None;
        let guarantees = properties(bench, &self.conflict().members);
        let assumed = bench.all_of(&bench.pick(&bench.assumptions));
        self.cause = Some(if !bench.excludes(&guarantees, assumed, budget)? {
            Cause::Environment
        } else if assumed == Ltl::TRUE || bench.excludes(&guarantees, Ltl::TRUE, budget)? {
            Cause::Contradiction
        } else {
            Cause::Assumptions
        });
        Ok(())
    }
}

/// What `members` say, in the bench's arena.
pub fn properties(bench: &mut Workbench, members: &[Member]) -> Vec<Property> {
    let property = |member: &Member| Property {
        formula: member.formula(bench.problem, &mut bench.formulas),
        ..bench.problem.properties()[member.property]
    };
    members.iter().map(property).collect()
}

fn members(parts: &[Part], counts: &FxHashMap<usize, usize>) -> Vec<Member> {
    let member = |parts: &[Part]| {
        let is_whole = parts.len() == counts[&parts[0].0];
        Member { property: parts[0].0, conjuncts: parts.iter().filter(|_| !is_whole).map(|part| part.1).collect() }
    };
    parts.chunk_by(|a, b| a.0 == b.0).map(member).collect()
}

/// Puts first the items whose signals the needed ones mention, as the likeliest to conflict with them.
fn nearest_first<T: Copy + Eq + std::hash::Hash>(signals: impl Fn(T) -> Vec<Signal>) -> impl FnMut(&[T], &mut [T]) {
    let mut known = FxHashMap::default();
    move |needed, open| {
        for &item in needed.iter().chain(&*open) {
            known.entry(item).or_insert_with(|| signals(item));
        }
        let bound: FxHashSet<Signal> = needed.iter().flat_map(|item| known[item].iter().copied()).collect();
        open.sort_by_cached_key(|item| {
            let shared = known[item].iter().filter(|signal| bound.contains(signal)).count();
            (shared == 0, Reverse(shared.min(2)), known[item].len() - shared)
        });
    }
}
