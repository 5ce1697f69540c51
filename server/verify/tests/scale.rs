//! Problems that only the checker's shortcuts, or its care with depth, can handle.

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Binary, Declaration, Formulas, Ltl, Player, Problem, Property, Section, Semantics, Signal, Unary};
use ltlsp_verify::{Conclusion, Violation, check, smv};

/// A problem over the inputs `r0`, `r1`, ... and the outputs `g0`, `g1`, ...
fn problem(clients: u32, guarantees: impl FnOnce(&mut Formulas, &[Ltl], &[Ltl]) -> Vec<Ltl>) -> Problem {
    let mut formulas = Formulas::default();
    let atoms: Vec<Ltl> = (0..2 * clients).map(|signal| formulas.signal(Signal(signal))).collect();
    let (requests, grants) = atoms.split_at(clients as usize);
    let guarantees = guarantees(&mut formulas, requests, grants);
    let properties = guarantees.into_iter().map(|formula| Property { section: Section::Guarantee, formula }).collect();
    let declare =
        |(prefix, driver)| (0..clients).map(move |index| Declaration { name: format!("{prefix}{index}"), driver });
    let signals = [('r', Player::Environment), ('g', Player::System)].into_iter().flat_map(declare).collect();
    Problem::new(formulas, signals, properties, Semantics::default())
}

/// Mutual exclusion, and a grant for each request under the operator `when`.
fn arbiter(clients: u32, when: Unary) -> Problem {
    problem(clients, |formulas, requests, grants| {
        let mut invariants = Vec::new();
        for (index, (&request, &grant)) in requests.iter().zip(grants).enumerate() {
            let granted = formulas.unary(when, grant);
            invariants.push(formulas.binary(Binary::Implies, request, granted));
            for &other in &grants[..index] {
                let both = formulas.and([other, grant]);
                invariants.push(formulas.not(both));
            }
        }
        invariants.into_iter().map(|invariant| formulas.unary(Unary::Globally, invariant)).collect()
    })
}

/// Passes a token round `clients`, and grants to all but `starved` in turn.
fn ring(clients: usize, starved: Option<usize>) -> Aig {
    let mut aig = Aig::default();
    let tokens: Vec<Lit> = (0..clients).map(|index| aig.add_latch().negated_if(index == 0)).collect();
    for (index, &token) in tokens.iter().enumerate() {
        aig.add_input(format!("r{index}"));
        aig.set_next(tokens[(index + 1) % clients], token);
        aig.add_output(format!("g{index}"), if starved == Some(index) { Lit::FALSE } else { token });
    }
    aig
}

/// The controller `g = r`, for all clients.
fn copy(clients: usize) -> Aig {
    let mut aig = Aig::default();
    for index in 0..clients {
        let request = aig.add_input(format!("r{index}"));
        aig.add_output(format!("g{index}"), request);
    }
    aig
}

fn holds(problem: &Problem, aig: &Aig, player: Player) -> bool {
    check(problem, aig, player, &Budget::default()).unwrap().holds()
}

#[test]
fn a_wide_controller_is_proved_and_its_one_fault_found() {
    let problem = arbiter(45, Unary::Finally);
    assert!(holds(&problem, &ring(45, None), Player::System));
    let conclusion = check(&problem, &ring(45, Some(41)), Player::System, &Budget::default()).unwrap();
    let Conclusion::Violated(Violation::Run(run)) = conclusion else { panic!("{conclusion:?}") };
    assert!(run.steps.iter().any(|step| step[41]));
}

#[test]
fn a_wide_counter_strategy_needs_few_conjuncts() {
    let mut insistent = Aig::default();
    for index in 0..100 {
        insistent.add_input(format!("g{index}"));
        insistent.add_output(format!("r{index}"), Lit::FALSE.negated_if(index % 50 == 7));
    }
    assert!(holds(&arbiter(100, Unary::Next), &insistent, Player::Environment));
    assert!(!holds(&arbiter(100, Unary::Finally), &insistent, Player::Environment));
}

#[test]
fn five_hundred_fairness_conditions() {
    let fair = |assumed: usize| {
        problem(500, |formulas, requests, grants| {
            let [requests, grants] = [&requests[..assumed], grants].map(|signals| {
                let recurring =
                    |&signal| [Unary::Finally, Unary::Globally].into_iter().fold(signal, |a, op| formulas.unary(op, a));
                let all: Vec<Ltl> = signals.iter().map(recurring).collect();
                formulas.and(all)
            });
            vec![formulas.binary(Binary::Implies, requests, grants)]
        })
    };
    assert!(holds(&fair(500), &copy(500), Player::System));
    assert!(!holds(&fair(499), &copy(500), Player::System));
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    let nested = problem(1, |formulas, requests, grants| {
        let level = |inner, _| {
            let negated = formulas.not(inner);
            formulas.binary(Binary::Iff, negated, requests[0])
        };
        let same = (0..30_000).fold(grants[0], level);
        let equal = formulas.binary(Binary::Iff, same, requests[0]);
        vec![formulas.unary(Unary::Globally, equal)]
    });
    assert!(holds(&nested, &copy(1), Player::System));
    assert!(!holds(&nested, &ring(1, None), Player::System));
    assert!(smv::formula(&nested).unwrap().len() > 300_000);
}

#[test]
fn smv_text_that_would_double_at_each_level_is_refused() {
    let nested = problem(1, |formulas, requests, grants| {
        vec![(0..60).fold(grants[0], |inner, _| formulas.binary(Binary::WeakUntil, requests[0], inner))]
    });
    assert_eq!(smv::formula(&nested), Err(smv::Error::TooLong));
    assert!(!holds(&nested, &copy(1), Player::System));
}

#[test]
fn a_cancelled_budget_gives_no_conclusion() {
    let (problem, ring) = (arbiter(45, Unary::Finally), ring(45, None));
    let cancelled = Budget::default();
    cancelled.cancel();
    assert_eq!(check(&problem, &ring, Player::System, &cancelled), Err(Exhausted::Cancelled));
}
