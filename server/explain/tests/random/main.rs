//! Every finding about seeded random problems, under every semantics, is put to the brute-force oracle.

mod vacuity;

use std::collections::BTreeMap;

use ltlsp_budget::Budget;
use ltlsp_circuit::Aig;
use ltlsp_explain::{Cause, Ending, Explanation, Hollow, Remark, Repair, breaches, explain};
use ltlsp_logic::{
    Binary, Declaration, Flavour, Formulas, Ltl, Node, Player, Problem, Property, Section, Semantics, Timing, Unary,
};
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_oracle::{Oracle, wins};

const SHAPE: Shape =
    Shape { inputs: 2, outputs: 2, properties: 5, operators: 3, temporal: 5, past: true, semantics: None };

fn problems(count: u64) -> impl Iterator<Item = (u64, Problem)> {
    let factor: u64 = std::env::var("LTLSP_TEST_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(|seed| (seed, random::problem(&mut Rng::with_seed(seed), SHAPE)))
}

/// The solver names the winner, and the oracle has to accept the winner's circuit.
fn winner(problem: &Problem) -> Player {
    let budget = Budget::default();
    let solution = ltlsp_games::solve(problem, &budget).unwrap();
    let winner = solution.winner();
    assert!(wins(problem, &solution.circuit().unwrap(), winner));
    winner
}

/// A problem under construction, which starts with the signals and the arena of another.
#[derive(Clone)]
struct Draft<'a> {
    of: &'a Problem,
    formulas: Formulas,
}

impl Draft<'_> {
    fn pick(&self, indices: &[usize]) -> Vec<Property> {
        indices.iter().map(|&index| self.of.properties()[index]).collect()
    }

    fn owed_by(&self, player: Player) -> Vec<Property> {
        self.of.properties().iter().copied().filter(|property| property.section.debtor() == player).collect()
    }

    fn problem(&self, properties: &[&[Property]]) -> Problem {
        Problem::new(self.formulas.clone(), self.of.signals().to_vec(), properties.concat(), self.of.semantics())
    }

    fn copy(&mut self, from: &Formulas, formula: Ltl) -> Ltl {
        let operands: Vec<Ltl> = from[formula].operands().iter().map(|&operand| self.copy(from, operand)).collect();
        match from[formula] {
            Node::Constant(_) => formula,
            Node::Signal(signal) => self.formulas.signal(signal),
            Node::Unary(operator, _) => self.formulas.unary(operator, operands[0]),
            Node::Binary(operator, _) => self.formulas.binary(operator, operands[0], operands[1]),
            Node::And(_) => self.formulas.and(operands),
            Node::Or(_) => self.formulas.or(operands),
        }
    }

    /// The problem whose goal is that all of `properties` hold.
    fn conjunction(&self, properties: &[&[Property]], signals: Vec<Declaration>) -> Problem {
        let owed = |it: &Property| Property {
            section: if it.section.is_invariant() { Section::Assert } else { Section::Guarantee },
            ..*it
        };
        let properties = properties.concat().iter().map(owed).collect();
        Problem::new(self.formulas.clone(), signals, properties, self.of.semantics())
    }

    fn is_satisfiable(&self, properties: &[&[Property]]) -> bool {
        let free = self.of.signals().iter().map(|it| Declaration { name: it.name.clone(), driver: Player::System });
        let mut idle = Aig::default();
        self.of.signals().iter().for_each(|signal| _ = idle.add_input(&signal.name));
        !wins(&self.conjunction(properties, free.collect()), &idle, Player::Environment)
    }

    fn holds(&self, property: Property, steps: &[Vec<bool>], loop_start: usize) -> bool {
        Oracle::new(&self.conjunction(&[&[property]], self.of.signals().to_vec())).satisfies(steps, loop_start)
    }
}

fn guarantee(formula: Ltl) -> [Property; 1] {
    [Property { section: Section::Guarantee, formula }]
}

fn count_nodes(formulas: &Formulas, formula: Ltl) -> usize {
    1 + formulas[formula].operands().iter().map(|&operand| count_nodes(formulas, operand)).sum::<usize>()
}

fn check_loss(mut draft: Draft, explanation: &Explanation, seen: &mut impl FnMut(String)) {
    let (problem, assumed) = (draft.of, draft.owed_by(Player::Environment));
    let conflict = explanation.conflict.as_ref().unwrap();
    let whole = draft.pick(&conflict.members.iter().map(|member| member.property).collect::<Vec<_>>());
    let marked: Vec<Property> = (conflict.members.iter().zip(&whole))
        .map(|(member, &whole)| Property { formula: member.formula(problem, &mut draft.formulas), ..whole })
        .collect();
    assert!(conflict.is_minimal);
    assert_eq!(winner(&draft.problem(&[&assumed, &marked])), Player::Environment);
    for at in 0..whole.len() {
        assert_eq!(winner(&draft.problem(&[&assumed, &whole[..at], &whole[at + 1..]])), Player::System);
    }
    let cause = match (draft.is_satisfiable(&[&marked]), draft.is_satisfiable(&[&marked, &assumed])) {
        (false, _) => Cause::Contradiction,
        (true, false) => Cause::Assumptions,
        (true, true) => Cause::Environment,
    };
    assert_eq!(conflict.cause, Some(cause));
    seen(format!("{cause:?}"));
    seen(format!("several: {}", whole.len() > 1));
    seen(format!("refined: {}", marked != whole));

    assert_eq!(explanation.play.is_some(), cause != Cause::Contradiction);
    if let Some(play) = &explanation.play {
        let start = if let Ending::Loop(start) = play.ending { start } else { 0 };
        assert_eq!(play.ending == Ending::Stop, problem.is_finite());
        for (member, &part) in conflict.members.iter().zip(&marked) {
            let is_kept = Oracle::new(&draft.problem(&[&assumed, &[part]])).satisfies(&play.steps, start);
            assert_eq!(is_kept, member.property != play.breach.property);
        }
        assert!(play.breach.step.is_none_or(|step| step < play.steps.len()));
    }

    let count_all_nodes = |repair: &Repair| {
        repair
            .assumptions
            .iter()
            .map(|it| count_nodes(&repair.formulas, it.formula) + usize::from(it.section.is_invariant()))
            .sum::<usize>()
    };
    assert!(explanation.repairs.iter().map(count_all_nodes).is_sorted(), "a simpler repair comes later");
    for repair in &explanation.repairs {
        let copy = |it: &Property| Property { formula: draft.copy(&repair.formulas, it.formula), ..*it };
        let added: Vec<Property> = repair.assumptions.iter().map(copy).collect();
        assert_eq!(winner(&draft.problem(&[problem.properties(), &added])), Player::System);
        assert!(draft.is_satisfiable(&[&assumed, &added]));
        assert_eq!(winner(&draft.problem(&[&assumed, &added, &guarantee(Ltl::FALSE)])), Player::Environment);
        seen(format!("{:?}", added[0].section));
    }

    let Semantics { timing, flavour } = problem.semantics();
    let relaxed = if flavour == Flavour::Strict { Flavour::Standard } else { flavour };
    let helps = |timing, flavour| {
        let (signals, properties) = (problem.signals().to_vec(), problem.properties().to_vec());
        winner(&Problem::new(draft.formulas.clone(), signals, properties, Semantics { timing, flavour }))
            == Player::System
    };
    let (mealy, lax) = (helps(Timing::Mealy, flavour), helps(timing, relaxed));
    let both = !mealy && !lax && helps(Timing::Mealy, relaxed);
    for (remark, is_due) in [(Remark::Mealy, mealy), (Remark::NotStrict, lax), (Remark::MealyAndNotStrict, both)] {
        assert_eq!(explanation.remarks.contains(&remark), is_due);
    }
    explanation.remarks.iter().for_each(|remark| seen(format!("{remark:?}")));
}

fn check_win(mut draft: Draft, explanation: &Explanation, seen: &mut impl FnMut(String)) {
    let (problem, assumed) = (draft.of, draft.owed_by(Player::Environment));
    let is_contradiction = |hollow: &Hollow| matches!(hollow, Hollow::Contradiction(_));
    assert_eq!(explanation.hollow.iter().any(is_contradiction), !draft.is_satisfiable(&[&assumed]));
    for hollow in &explanation.hollow {
        match hollow {
            Hollow::Contradiction(some) => {
                assert!(!draft.is_satisfiable(&[&draft.pick(some)]));
                seen("contradictory".into());
            }
            Hollow::Falsifiable(some) => {
                let cheat = draft.problem(&[&draft.pick(some), &draft.owed_by(Player::System), &guarantee(Ltl::FALSE)]);
                assert_eq!(winner(&cheat), Player::System);
                seen("falsifiable".into());
            }
            Hollow::Premise(only) => {
                let Node::Binary(Binary::Implies, [premise, _]) = draft.formulas[draft.pick(only)[0].formula] else {
                    panic!()
                };
                let denial = draft.formulas.not(premise);
                assert_eq!(winner(&draft.problem(&[&assumed, &guarantee(denial)])), Player::System);
            }
            Hollow::Exposed(member) => {
                let mut own = problem.properties()[member.property];
                own.formula = member.formula(problem, &mut draft.formulas);
                if let Node::Binary(Binary::Implies, [trigger, _]) = draft.formulas[own.formula] {
                    let fired = [Property { section: Section::Assume, formula: trigger }];
                    let duties = draft.owed_by(Player::System);
                    assert_eq!(
                        winner(&draft.problem(&[&[own], &fired, &duties, &guarantee(Ltl::FALSE)])),
                        Player::System
                    );
                }
            }
            Hollow::DeadTrigger { guarantee: member, because } => {
                let mut property = problem.properties()[member.property];
                property.formula = member.formula(problem, &mut draft.formulas);
                let whole = match property.section.is_invariant() {
                    true => draft.formulas.unary(Unary::Globally, property.formula),
                    false => property.formula,
                };
                assert!(!because.contains(&member.property));
                if let Node::Binary(Binary::Implies, _) = draft.formulas[property.formula] {
                    let broken = guarantee(draft.formulas.not(whole));
                    assert!(problem.is_finite() || !draft.is_satisfiable(&[&draft.pick(because), &broken]));
                    seen("dead".into());
                }
            }
        }
    }
    let rest: Vec<usize> = (0..problem.properties().len()).filter(|it| !explanation.unnecessary.contains(it)).collect();
    let reduced = draft.problem(&[&draft.pick(&rest)]);
    let (reduced, lost) = (draft.copy(reduced.formulas(), reduced.goal()), draft.formulas.not(problem.goal()));
    assert!(!draft.is_satisfiable(&[&guarantee(reduced), &guarantee(lost)]));
    seen(format!("unnecessary: {}", explanation.unnecessary.len().min(2)));
}

#[test]
fn every_finding_is_true() {
    let mut seen = BTreeMap::<String, usize>::new();
    for (seed, problem) in problems(400) {
        println!("seed {seed}");
        let (winner, mut explanation) = (winner(&problem), Explanation::default());
        explain(&problem, winner, &Budget::default(), &mut |finding| explanation.record(finding)).unwrap();
        let draft = Draft { of: &problem, formulas: problem.formulas().clone() };
        let mut note = |kind| *seen.entry(kind).or_default() += 1;
        match winner {
            Player::Environment => check_loss(draft, &explanation, &mut note),
            Player::System => check_win(draft, &explanation, &mut note),
        }
    }
    let causes = ["Contradiction", "Assumptions", "Environment", "several: true", "refined: true"];
    let repairs = ["Assume", "Require", "Initially", "Mealy", "NotStrict"];
    let hollow = ["contradictory", "falsifiable", "dead", "unnecessary: 2"];
    for kind in [&causes[..], &repairs, &hollow].concat() {
        assert!(seen.contains_key(kind), "no problem shows {kind:?}: {seen:?}");
    }
}

#[test]
fn a_whole_play_breaks_what_it_does_not_satisfy_and_its_start_no_more() {
    let (budget, mut early) = (Budget::default(), 0);
    for (seed, problem) in problems(1500) {
        let (mut rng, draft) = (Rng::with_seed(seed), Draft { of: &problem, formulas: problem.formulas().clone() });
        let length = rng.usize(1..6);
        let steps: Vec<Vec<bool>> =
            (0..length).map(|_| problem.signals().iter().map(|_| rng.bool()).collect()).collect();
        let start = rng.usize(..length);
        let ending = if problem.is_finite() { Ending::Stop } else { Ending::Loop(start) };
        let found = breaches(&problem, &steps, ending, &budget).unwrap();
        for (index, &property) in problem.properties().iter().enumerate() {
            let is_broken = found.iter().any(|breach| breach.property == index);
            assert_eq!(is_broken, !draft.holds(property, &steps, start), "seed {seed}");
        }
        for seen in 0..=length {
            let mut shown = found.clone();
            shown.retain(|breach| breach.step.is_some_and(|step| step < seen));
            early += shown.len();
            assert_eq!(breaches(&problem, &steps[..seen], Ending::Open, &budget).unwrap(), shown, "seed {seed}");
        }
    }
    assert!(early > 1000);
}

#[test]
fn a_spent_budget_claims_only_what_the_verdict_proves() {
    let spent = Budget::new(Some(std::time::Duration::ZERO), ltlsp_budget::DEFAULT_MEMORY);
    for (_, problem) in problems(40).filter(|(_, problem)| winner(problem) == Player::Environment) {
        let mut explanation = Explanation::default();
        explain(&problem, Player::Environment, &spent, &mut |finding| explanation.record(finding)).unwrap();
        let conflict = explanation.conflict.take().unwrap();
        let owed = problem.properties().iter().filter(|property| property.section.debtor() == Player::System).count();
        assert_eq!((conflict.members.len(), conflict.is_minimal), (owed, owed == 1));
        assert_eq!(explanation, Explanation::default());
    }
}
