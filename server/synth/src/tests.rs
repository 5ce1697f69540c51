//! Each symbolic racer alone against brute force, and the referee against racers that misbehave.

use std::sync::Arc;
use std::time::Duration;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Player, Problem, Section};
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_verify::Verifier;

use crate::portfolio::StartCondition;
use crate::racers::{Finding, Lane, Racer, Report, Setback, game, subsets};
use crate::{Error, Method, Options, Outcome, Portfolio, Verdict, race};

fn race(racers: &[&'static Racer], problem: &Problem, circuit: bool) -> Result<Outcome, Error> {
    let lineup = racers
        .iter()
        .map(|&racer| {
            (
                racer,
                if racer.name == "challenger" {
                    StartCondition::SymbolicCircuit
                } else {
                    StartCondition::Delay(Duration::ZERO)
                },
            )
        })
        .collect();
    let portfolio = Portfolio { only: Some(racers[0].name.into()), ..Portfolio::default() };
    race::run(&portfolio, lineup, problem, &Options { circuit, ..Options::default() }, &Budget::default(), &|_| {})
}

fn problem(seed: u64) -> Problem {
    random::problem(&mut Rng::with_seed(seed), Shape { properties: 5, operators: 3, ..Shape::default() })
}

#[test]
fn brute_force_accepts_the_shrunk_circuits_of_each_symbolic_racer() {
    for problem in (0..600).map(problem) {
        for racer in [&game::RACER, &subsets::RACER] {
            let [Ok(Outcome::Solved(full)), Ok(Outcome::Solved(bare))] =
                [true, false].map(|c| race(&[racer], &problem, c))
            else {
                panic!("{} does not solve {problem:?}", racer.name)
            };
            assert!(ltlsp_oracle::wins(&problem, &full.circuit.unwrap().aig, full.verdict.winner()), "{problem:?}");
            assert_eq!(bare.verdict, full.verdict, "{problem:?}");
        }
    }
}

fn verdict(portfolio: &Portfolio, problem: &Problem, circuit: bool) -> Option<Verdict> {
    let options = Options { circuit, engine: crate::Engine::Symbolic, ..Options::default() };
    match portfolio.synthesize(problem, &options, &Budget::default(), &|_| {}).unwrap() {
        Outcome::Solved(answer) => Some(answer.verdict),
        Outcome::Unknown { .. } => None,
    }
}

/// Every problem that lacks one of the properties of `problem`, or has it in another section.
fn edits(problem: &Problem) -> impl Iterator<Item = Problem> {
    let sections = [None, Some(Section::Assume), Some(Section::Require), Some(Section::Guarantee)];
    (0..problem.properties().len()).flat_map(move |index| {
        sections.map(|section| {
            let mut properties = problem.properties().to_vec();
            match section {
                Some(section) => properties[index].section = section,
                None => _ = properties.remove(index),
            }
            Problem::new(problem.formulas().clone(), problem.signals().to_vec(), properties, problem.semantics())
        })
    })
}

#[test]
fn an_earlier_answer_gives_the_verdict_of_a_fresh_game_or_none() {
    // By whether the earlier job left a strategy to check.
    let mut answered = [0, 0];
    for whole in (0..150).map(problem) {
        for edited in edits(&whole) {
            for (before, after, circuit) in
                [(&whole, &edited, false), (&edited, &whole, false), (&whole, &edited, true)]
            {
                let first = Portfolio { history: Some(Arc::default()), ..Portfolio::default() };
                verdict(&first, before, circuit).unwrap();
                if let Some(found) = verdict(&Portfolio { only: Some("previous".into()), ..first }, after, false) {
                    assert_eq!(Ok(found.winner()), ltlsp_games::winner(after, &Budget::default()), "{after:?}");
                    answered[usize::from(circuit)] += 1;
                }
            }
        }
    }
    assert!(answered[0] > 1000 && 2 * answered[1] > answered[0] + 200, "{answered:?}");
}

#[test]
fn an_unknown_racer_is_an_error() {
    let portfolio = Portfolio { only: Some("oracle".into()), ..Portfolio::default() };
    assert!(portfolio.synthesize(&problem(0), &Options::default(), &Budget::default(), &|_| {}).is_err());
}

/// Claims a win for `winner` with a circuit of `latches` latches, or with none.
fn claim(lane: &Lane, winner: Player, latches: Option<usize>) -> Result<(), Setback> {
    let circuit = latches.map(|latches| {
        let mut aig = Aig::default();
        (0..latches).for_each(|_| _ = aig.add_latch());
        aig
    });
    lane.report(Report::Found(Finding { winner, device: "CPU".into(), circuit }));
    Ok(())
}

static YES: Racer = Racer { name: "yes", method: Method::Symbolic, run: |lane| claim(lane, Player::System, None) };
static NO: Racer = Racer { name: "no", method: Method::Symbolic, run: |lane| claim(lane, Player::Environment, None) };
static LARGE: Racer =
    Racer { name: "large", method: Method::Symbolic, run: |lane| claim(lane, Player::System, Some(9)) };
static SMALL: Racer =
    Racer { name: "challenger", method: Method::Neural, run: |lane| claim(lane, Player::System, Some(2)) };
static SPENT: Racer = Racer { name: "spent", method: Method::Symbolic, run: |_| Err(Exhausted::Memory.into()) };
static CRASH: Racer = Racer { name: "challenger", method: Method::Neural, run: |_| panic!("on purpose") };
static FAULTY: Racer = Racer { name: "faulty", method: Method::Symbolic, run: |_| panic!("on purpose") };

#[test]
fn opposite_verdicts_are_an_error() {
    assert!(matches!(race(&[&YES, &NO], &problem(0), true), Err(Error::Disagreement(_))));
}

#[test]
fn the_smallest_circuit_wins() {
    let Ok(Outcome::Solved(answer)) = race(&[&LARGE, &SMALL], &problem(0), true) else { panic!("no answer") };
    assert_eq!((answer.method, answer.circuit.unwrap().aig.size()), (Method::Neural, 2));
}

#[test]
fn a_panic_in_a_symbolic_engine_is_an_internal_error() {
    assert_eq!(
        race(&[&FAULTY], &problem(0), false).err(),
        Some(Error::Disagreement("the faulty engine panicked".into()))
    );
}

#[test]
fn a_refuted_verdict_leaves_the_history() {
    let (problem, portfolio) = (problem(0), Portfolio { history: Some(Arc::default()), ..Portfolio::default() });
    let expected = verdict(&Portfolio::default(), &problem, false).unwrap();
    let wrong_engine = if expected == Verdict::Realizable { &NO } else { &YES };
    let schedule = vec![(wrong_engine, StartCondition::Delay(Duration::ZERO))];
    race::run(&portfolio, schedule, &problem, &Options::default(), &Budget::default(), &|_| {}).unwrap();
    assert_ne!(verdict(&portfolio, &problem, false), Some(expected));

    let options = Options { circuit: true, engine: crate::Engine::Symbolic, ..Options::default() };
    let result = portfolio.synthesize(&problem, &options, &Budget::default(), &|_| {});
    assert!(matches!(result, Err(Error::Disagreement(_))), "{result:?}");
    assert_eq!(verdict(&portfolio, &problem, false), Some(expected));
}

#[test]
fn a_verdict_without_a_checked_circuit_is_unknown() {
    let Ok(Outcome::Unknown { reason, unconfirmed }) = race(&[&YES, &SPENT], &problem(0), true) else {
        panic!("known")
    };
    assert_eq!((reason.as_str(), unconfirmed), ("out of memory", Some(Verdict::Realizable)));
}

#[test]
fn a_crashed_racer_is_named_and_the_others_answer() {
    let Ok(Outcome::Solved(answer)) = race(&[&LARGE, &CRASH], &problem(0), true) else { panic!("no answer") };
    assert_eq!(answer.warnings, ["the challenger engine panicked; please report this"]);
}

#[test]
fn a_wrong_strategy_never_leaves_the_portfolio() {
    static WRONG: Racer = Racer {
        name: "wrong",
        method: Method::Symbolic,
        run: |lane| {
            let problem = &*lane.job.problem;
            let loser = ltlsp_games::winner(problem, &lane.budget)?.opponent();
            let mut aig = Aig::default();
            problem.driven_by(loser.opponent()).for_each(|signal| _ = aig.add_input(problem.name(signal)));
            problem.driven_by(loser).for_each(|signal| aig.add_output(problem.name(signal), Lit::FALSE));
            lane.found_strategy(&mut Verifier::new(problem), loser, aig)
        },
    };
    for problem in (0..20).map(problem) {
        assert!(matches!(race(&[&WRONG], &problem, true), Err(Error::Disagreement(_))));
    }
}
