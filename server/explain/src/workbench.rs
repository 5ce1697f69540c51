//! Problems derived from the user's, and the two questions that are asked of them: who wins, and is there a run.

use std::time::Duration;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{
    Binary, Declaration, Formulas, Ltl, Node, Player, Problem, Property, Section, Signal, Unary, deeper,
};
use ltlsp_verify::{Conclusion, Lasso, Violation};
use rustc_hash::FxHashMap;

use crate::solver::MonitoredSolver;

pub type Result<T> = std::result::Result<T, Exhausted>;

/// A problem, and an arena in which to build formulas on top of its own.
pub struct Workbench<'a> {
    pub problem: &'a Problem,
    pub solver: &'a MonitoredSolver<'a>,
    pub formulas: Formulas,
    /// The properties that the environment owes.
    pub assumptions: Vec<usize>,
    /// The properties that the system owes. The goal is a conjunction over them, under every semantics, so leaving
    /// one out only ever helps the system.
    pub guarantees: Vec<usize>,
    /// The time of which [`Self::turn`] takes fractions, if the explanation has a limit.
    pub pace: Option<Duration>,
}

impl<'a> Workbench<'a> {
    pub fn new(problem: &'a Problem, solver: &'a MonitoredSolver<'a>) -> Self {
        let is_assumed = |&index: &usize| problem.properties()[index].section.debtor() != Player::System;
        let (assumptions, guarantees) = (0..problem.properties().len()).partition(is_assumed);
        Self { problem, solver, formulas: problem.formulas().clone(), assumptions, guarantees, pace: None }
    }

    /// A part of `budget` that ends after this fraction of the pace. Without a limit nothing is cut short,
    /// so the findings do not depend on the machine.
    pub fn turn(&self, budget: &Budget, fraction: f64) -> Budget {
        self.pace.map_or_else(|| budget.child(), |pace| budget.at_most(pace.mul_f64(fraction)))
    }

    pub fn pick(&self, indices: &[usize]) -> Vec<Property> {
        indices.iter().map(|&index| self.problem.properties()[index]).collect()
    }

    /// If the only guarantee is `a -> b`, as one formula for Spot or Strix often is: `a`, as the assumption that it is.
    pub fn premise(&self) -> Option<Property> {
        let [Property { section: Section::Guarantee, formula }] = self.pick(&self.guarantees)[..] else { return None };
        let Node::Binary(Binary::Implies, [formula, _]) = self.formulas[formula] else { return None };
        Some(Property { section: Section::Assume, formula })
    }

    /// A property with the `G` that its section implies.
    pub fn whole(&mut self, property: Property) -> Ltl {
        if property.section.is_invariant() {
            self.formulas.unary(Unary::Globally, property.formula)
        } else {
            property.formula
        }
    }

    /// The formula that says that all of `properties` hold.
    pub fn all_of(&mut self, properties: &[Property]) -> Ltl {
        let wholes: Vec<Ltl> = properties.iter().map(|&property| self.whole(property)).collect();
        self.formulas.and(wholes)
    }

    /// The signals in `formula`.
    pub fn signals(&self, formula: Ltl) -> Vec<Signal> {
        let signal = |part| if let Node::Signal(signal) = self.formulas[part] { Some(signal) } else { None };
        let mut signals: Vec<Signal> = self.formulas.subformulas(formula).into_iter().filter_map(signal).collect();
        signals.sort_unstable();
        signals
    }

    pub fn is_input(&self, signal: Signal) -> bool {
        self.problem.signals()[signal.index()].driver == Player::Environment
    }

    /// An arena that holds only `properties`, and those in it.
    pub fn extract(&self, properties: &[Property]) -> (Formulas, Vec<Property>) {
        let (mut formulas, mut copied) = (Formulas::default(), FxHashMap::default());
        let copy = |&Property { section, formula }| Property {
            section,
            formula: import(&mut formulas, &self.formulas, formula, &|signal| signal, &mut copied),
        };
        let properties = properties.iter().map(copy).collect();
        (formulas, properties)
    }

    /// The problem that has only `properties`.
    pub fn variant(&self, properties: &[Property]) -> Problem {
        let (formulas, properties) = self.extract(properties);
        Problem::new(formulas, self.problem.signals().to_vec(), properties, self.problem.semantics())
    }

    /// The problem that has `properties`, and after them all the assumptions.
    pub fn assuming(&self, properties: &[Property]) -> Problem {
        self.variant(&[properties, &self.pick(&self.assumptions)].concat())
    }

    /// The goal of [`Self::assuming`], in this arena.
    pub fn goal(&mut self, properties: &[Property]) -> Ltl {
        let problem = self.assuming(properties);
        import(&mut self.formulas, problem.formulas(), problem.goal(), &|signal| signal, &mut FxHashMap::default())
    }

    /// A problem in this arena whose goal is `formula`, for evaluating its parts.
    pub fn listing(&self, formula: Ltl) -> Problem {
        Problem::new(
            self.formulas.clone(),
            self.problem.signals().to_vec(),
            vec![owed(formula)],
            self.problem.plain_semantics(),
        )
    }

    /// A run that satisfies `formula`, if there is one: the counterexample to an environment that drives nothing.
    pub fn witness(&self, formula: Ltl, budget: &Budget) -> Result<Option<Lasso>> {
        let free = |signal: &Declaration| Declaration { name: signal.name.clone(), driver: Player::System };
        let (formulas, properties) = self.extract(&[owed(formula)]);
        let problem = Problem::new(
            formulas,
            self.problem.signals().iter().map(free).collect(),
            properties,
            self.problem.plain_semantics(),
        );
        let mut idle = Aig::default();
        problem.signals().iter().for_each(|signal| _ = idle.add_input(&signal.name));
        lost_run(&problem, &idle, budget)
    }

    /// Whether no run satisfies all of `properties` and `also`.
    pub fn excludes(&mut self, properties: &[Property], also: Ltl, budget: &Budget) -> Result<bool> {
        let formula = self.all_of(&[properties, &[owed(also)]].concat());
        Ok(self.witness(formula, budget)?.is_none())
    }
}

/// `formula` as a plain guarantee.
pub fn owed(formula: Ltl) -> Property {
    Property { section: Section::Guarantee, formula }
}

/// Copies `formula` from the arena `from`, renaming its signals.
pub fn import(
    into: &mut Formulas,
    from: &Formulas,
    formula: Ltl,
    rename: &dyn Fn(Signal) -> Signal,
    copied: &mut FxHashMap<Ltl, Ltl>,
) -> Ltl {
    if let Some(&known) = copied.get(&formula) {
        return known;
    }
    let copy = |&operand| deeper(|| import(into, from, operand, rename, copied));
    let operands: Vec<Ltl> = from[formula].operands().iter().map(copy).collect();
    let image = match from[formula] {
        Node::Constant(_) => formula,
        Node::Signal(signal) => into.signal(rename(signal)),
        Node::Unary(operator, _) => into.unary(operator, operands[0]),
        Node::Binary(operator, _) => into.binary(operator, operands[0], operands[1]),
        Node::And(_) => into.and(operands),
        Node::Or(_) => into.or(operands),
    };
    copied.insert(formula, image);
    image
}

/// A run on which the environment's circuit lets the goal hold, if there is one.
pub fn lost_run(problem: &Problem, environment: &Aig, budget: &Budget) -> Result<Option<Lasso>> {
    match ltlsp_verify::check(problem, environment, Player::Environment, budget)? {
        Conclusion::Holds => Ok(None),
        Conclusion::Violated(Violation::Run(run)) => Ok(Some(run)),
        Conclusion::Violated(misfit) => unreachable!("the circuit was built for these signals, yet {misfit}"),
    }
}
