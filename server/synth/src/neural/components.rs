//! Splits a problem into components that share no output.
//!
//! Controllers for all components, side by side, are a controller for the problem. The converse fails only if the
//! system can falsify an assumption, or the environment cannot satisfy those of other components.

use indexmap::IndexMap;
use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem, Property, Signal};
use ltlsp_neural::Candidate;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::compose::compose_circuit;
use super::rewrite::list_signals;
use super::simplify::{Simplified, simplify_problem};
use super::tuning::MAX_ASSUMPTION_COPIES;
use crate::net::Net;

/// Simplified components that differ only in the names of their signals, so that one circuit serves them all.
pub struct ComponentClass(Vec<Simplified>);

impl ComponentClass {
    /// Its first component.
    pub fn problem(&self) -> &Problem {
        &self.0[0].problem
    }

    /// For each component, `found` with that one's ports and constant outputs.
    pub fn instantiate(&self, found: &Candidate) -> impl Iterator<Item = Aig> {
        let (net, player) = (Net::of(&found.aig), found.player);
        let rename = move |component: &Simplified| net.to_aig(&compose_circuit(&component.problem, player, &[]));
        self.0.iter().map(move |component| component.add_constants(player, rename(component)))
    }
}

/// The components of `problem` by class, or none if it has only one component.
pub fn classify_components(problem: &Problem, budget: &Budget) -> Result<Vec<ComponentClass>, Exhausted> {
    let (components, mut classes) = (split_components(problem), Vec::<ComponentClass>::new());
    for properties in components.iter().filter(|_| components.len() > 1) {
        budget.check()?;
        let component = simplify_problem(problem, properties);
        match classes.iter_mut().find(|class| is_renaming(class.problem(), &component.problem)) {
            Some(class) => class.0.push(component),
            None => classes.push(ComponentClass(vec![component])),
        }
    }
    Ok(classes)
}

fn is_renaming(first: &Problem, second: &Problem) -> bool {
    let list_drivers = |problem: &Problem| problem.signals().iter().map(|signal| signal.driver).collect::<Vec<_>>();
    first.properties() == second.properties()
        && first.formulas() == second.formulas()
        && list_drivers(first) == list_drivers(second)
}

/// A union-find structure over signals.
struct Partition(Vec<usize>);

impl Partition {
    fn find_root(&mut self, Signal(signal): Signal) -> usize {
        let mut index = signal as usize;
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn merge_classes(&mut self, signals: &[Signal]) {
        for pair in signals.windows(2) {
            let (first, second) = (self.find_root(pair[0]), self.find_root(pair[1]));
            self.0[first] = second;
        }
    }
}

/// The properties of each component: its guarantees, and the assumptions that their signals are connected to.
pub fn split_components(problem: &Problem) -> Vec<Vec<Property>> {
    let mentions = problem.properties().iter().map(|&it| (it, list_signals(problem.formulas(), it.formula)));
    let (assumptions, guarantees): (Vec<_>, Vec<_>) =
        mentions.partition(|(property, _)| property.section.debtor() == Player::Environment);
    let mut clusters = Partition((0..problem.signals().len()).collect());
    assumptions.iter().for_each(|(_, signals)| clusters.merge_classes(signals));

    // An input that assumptions tie to an output couples its readers as that output does.
    let coupling: FxHashSet<usize> = problem.driven_by(Player::System).map(|it| clusters.find_root(it)).collect();
    let (mut owners, mut keys) = (Partition(clusters.0.clone()), Vec::new());
    for (_, signals) in &guarantees {
        let coupled: Vec<_> =
            signals.iter().copied().filter(|&it| coupling.contains(&clusters.find_root(it))).collect();
        owners.merge_classes(&coupled);
        keys.push(coupled.first().copied());
    }
    let mut components = IndexMap::<_, (Vec<Property>, FxHashSet<usize>), FxBuildHasher>::default();
    for ((guarantee, signals), key) in guarantees.into_iter().zip(keys) {
        let (properties, roots) = components.entry(key.map(|signal| owners.find_root(signal))).or_default();
        properties.push(guarantee);
        roots.extend(signals.into_iter().map(|signal| clusters.find_root(signal)));
    }
    let assumptions: Vec<_> = assumptions
        .iter()
        .map(|(property, signals)| (property, signals.first().map(|&it| clusters.find_root(it))))
        .collect();
    if components.len() * assumptions.len() > MAX_ASSUMPTION_COPIES {
        return vec![problem.properties().to_vec()];
    }
    let add_assumptions = |(guarantees, roots): (Vec<Property>, FxHashSet<usize>)| {
        let connected = assumptions.iter().filter(|(_, root)| root.is_none_or(|root| roots.contains(&root)));
        connected.map(|&(&assumption, _)| assumption).chain(guarantees).collect()
    };
    components.into_values().map(add_assumptions).collect()
}
