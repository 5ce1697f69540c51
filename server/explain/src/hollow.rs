//! Wins for the wrong reason, and guarantees that add nothing.

use std::collections::BTreeMap;

use ltlsp_budget::Budget;
use ltlsp_logic::{Binary, Flavour, Ltl, Node, Property, Section, Timing, Unary};

use crate::conflict::properties;
use crate::conjuncts::split;
use crate::shrink::smallest;
use crate::waiting::{is_eventual, is_unbounded};
use crate::workbench::{Result, Workbench, owed};
use crate::{Finding, Hollow, Member, part_of_remaining};

/// The checks in order of their weight. Each may use half of the time that is left, and the last one all.
pub fn explain(bench: &mut Workbench, budget: &Budget, report: &mut dyn FnMut(Finding)) {
    if let Some(dead) = report_vacuity(bench, budget, 0.5, report) {
        _ = unnecessary(bench, &dead, budget, report);
    }
}

/// Reports each [`Finding::Hollow`]. The search for dead triggers comes last, and gets `last_fraction` of the time left.
///
/// Returns the guarantees that have a dead trigger, or `None` after a finding about an assumption.
pub fn report_vacuity(
    bench: &mut Workbench,
    budget: &Budget,
    last_fraction: f64,
    report: &mut dyn FnMut(Finding),
) -> Option<Vec<usize>> {
    let cheat = contradiction(bench, &part_of_remaining(budget, 0.5)).ok().flatten();
    if let Some(hollow) = cheat.or_else(|| falsifiable(bench, &part_of_remaining(budget, 0.5)).ok().flatten()) {
        // Guarantees that are never owed would all look idle.
        report(Finding::Hollow(hollow));
        return None;
    }
    let mut is_exposed = false;
    _ = exposed(bench, &part_of_remaining(budget, 0.5), &mut |finding| {
        is_exposed = true;
        report(finding);
    });
    if is_exposed {
        // Such an assumption is about to change, so nothing may be called unnecessary on its account.
        return None;
    }
    let mut dead = Vec::new();
    _ = dead_triggers(bench, &part_of_remaining(budget, last_fraction), &mut |guarantee, because| {
        dead.push(guarantee.property);
        report(Finding::Hollow(Hollow::DeadTrigger { guarantee, because }));
    });
    Some(dead)
}

fn contradiction(bench: &mut Workbench, budget: &Budget) -> Result<Option<Hollow>> {
    let all = bench.assumptions.clone();
    let mut contradict = |some: &[usize]| Ok(!some.is_empty() && bench.excludes(&bench.pick(some), Ltl::TRUE, budget)?);
    Ok(contradict(&all)?.then(|| Hollow::Contradiction(smallest(all, contradict))))
}

/// Whether a broken assumption of any kind excuses a guarantee.
fn is_excusable(bench: &Workbench, guarantee: Property) -> bool {
    let is_strict = bench.problem.semantics().flavour == Flavour::Strict;
    guarantee.section == Section::Guarantee || (guarantee.section == Section::Assert && !is_strict)
}

/// The system wins by breaking one of `assumptions` if it still wins when all that they excuse is `false`.
fn can_break(bench: &Workbench, assumptions: &[Property], budget: &Budget) -> Result<bool> {
    let mut duties = bench.pick(&bench.guarantees);
    duties.retain(|&guarantee| !is_excusable(bench, guarantee));
    let cheat = bench.variant(&[&duties[..], &[owed(Ltl::FALSE)], assumptions].concat());
    Ok(!assumptions.is_empty() && bench.solver.is_realizable(&cheat, budget)?)
}

fn falsifiable(bench: &Workbench, budget: &Budget) -> Result<Option<Hollow>> {
    let breaks = |some: &[usize]| can_break(bench, &bench.pick(some), budget);
    if breaks(&bench.assumptions)? {
        return Ok(Some(Hollow::Falsifiable(smallest(bench.assumptions.clone(), breaks))));
    }
    // A premise about the first steps is a trigger.
    let Some(premise) = bench.premise().filter(|premise| is_unbounded(&bench.formulas, premise.formula)) else {
        return Ok(None);
    };
    let assumptions = [bench.pick(&bench.assumptions), vec![premise]].concat();
    Ok(can_break(bench, &assumptions, budget)?.then(|| Hollow::Premise(bench.guarantees.clone())))
}

/// Finds assumptions such as `G (request -> request U grant)`, which the environment can keep only by never asking.
fn exposed(bench: &mut Workbench, budget: &Budget, report: &mut dyn FnMut(Finding)) -> Result<()> {
    let is_mealy = bench.problem.semantics().timing == Timing::Mealy;
    for (fires, member) in triggers(bench, &bench.assumptions.clone()) {
        let own = properties(bench, std::slice::from_ref(&member))[0];
        let has = |formula, test: &dyn Fn(&Node) -> bool| {
            bench.formulas.subformulas(formula).into_iter().any(|part| test(&bench.formulas[part]))
        };
        let is_output = |node: &Node| matches!(*node, Node::Signal(signal) if !bench.is_input(signal));
        let is_next = |node: &Node| matches!(node, Node::Unary(Unary::Next | Unary::StrongNext, _));
        // An environment that has seen the outputs in question before it raises the trigger has itself to blame.
        let is_blind = !has(fires, &|node| is_output(node) || is_next(node))
            && !has(own.formula, &Node::is_past)
            && (is_mealy || is_eventual(&bench.formulas, own.formula));
        if is_blind
            && has(own.formula, &is_output)
            && can_break(bench, &[own, Property { section: Section::Assume, formula: fires }], budget)?
            && !bench.excludes(&bench.pick(&bench.assumptions), fires, budget)?
        {
            report(Finding::Hollow(Hollow::Exposed(member)));
        }
    }
    Ok(())
}

/// For each trigger, the formula that says that it fires, and the conjuncts that wait for it.
fn triggers(bench: &mut Workbench, properties: &[usize]) -> Vec<(Ltl, Member)> {
    let mut found = Vec::new();
    for &property in properties {
        let Property { section, formula } = bench.problem.properties()[property];
        let (conjuncts, mut waiting) = (split(&bench.formulas, formula), BTreeMap::<Ltl, Vec<usize>>::new());
        for (number, conjunct) in conjuncts.iter().enumerate() {
            let mut is_later = section.is_invariant();
            for &wrapper in &conjunct.wrappers {
                let Node::Binary(Binary::Implies, [trigger, _]) = bench.formulas[wrapper] else {
                    is_later = true;
                    continue;
                };
                let fires = if is_later { bench.formulas.unary(Unary::Finally, trigger) } else { trigger };
                waiting.entry(fires).or_default().push(number);
            }
        }
        for (fires, mut numbers) in waiting {
            // A constant comes from a test such as `i != j`, which is meant to switch instances off.
            if bench.formulas.subformulas(fires)[0] > Ltl::TRUE {
                numbers.dedup();
                let some = if numbers.len() == conjuncts.len() { Vec::new() } else { numbers };
                found.push((fires, Member { property, conjuncts: some }));
            }
        }
    }
    found
}

/// Asks for a run of the whole specification on which any trigger fires that has not yet, until there is none.
fn dead_triggers(bench: &mut Workbench, budget: &Budget, report: &mut dyn FnMut(Member, Vec<usize>)) -> Result<()> {
    let mut silent = triggers(bench, &bench.guarantees.clone());
    let all = bench.formulas.and(silent.iter().map(|trigger| trigger.0));
    let (listing, specification) = (bench.listing(all), bench.all_of(bench.problem.properties()));
    while !silent.is_empty() {
        let any = bench.formulas.or(silent.iter().map(|trigger| trigger.0));
        let wanted = bench.formulas.and([specification, any]);
        let Some(run) = bench.witness(wanted, budget)? else { break };
        let Some(truth) = run.truths(&listing, budget)? else { return Ok(()) };
        silent.retain(|trigger| !truth[trigger.0.index()]);
    }
    for (fires, guarantee) in silent {
        // A guarantee that rules out its own trigger, as `G (a -> false)` does, is doing its job.
        let mut others = [&bench.assumptions[..], &bench.guarantees].concat();
        others.retain(|&other| other != guarantee.property);
        let mut rule_out = |some: &[usize]| bench.excludes(&bench.pick(some), fires, budget);
        if rule_out(&others)? {
            report(guarantee, smallest(others, rule_out));
        }
    }
    Ok(())
}

/// Drops guarantees one by one, from the last, so that those that imply a dropped one are still implied by the rest.
fn unnecessary(
    bench: &mut Workbench,
    spared: &[usize],
    budget: &Budget,
    report: &mut dyn FnMut(Finding),
) -> Result<()> {
    let (mut kept, mut dropped) = (bench.guarantees.clone(), Vec::new());
    let mut next = || -> Result<()> {
        for at in (0..kept.len()).rev() {
            if spared.contains(&kept[at]) {
                continue;
            }
            let mut others = bench.pick(&kept);
            let guarantee = others.remove(at);
            let (given, wanted) = if is_excusable(bench, guarantee) {
                ([others, bench.pick(&bench.assumptions)].concat(), bench.whole(guarantee))
            } else {
                (vec![owed(bench.goal(&others))], bench.goal(&[guarantee]))
            };
            let broken = bench.formulas.not(wanted);
            if bench.excludes(&given, broken, budget)? {
                dropped.insert(0, kept.remove(at));
            }
        }
        Ok(())
    };
    let result = next();
    if !dropped.is_empty() {
        report(Finding::Unnecessary(dropped));
    }
    result
}
