//! Each step of the guided search on seeded random problems, against the games and brute force.

use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem, Timing};
use ltlsp_neural::{Backend, Candidate, Limit, Network};
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_oracle::wins;
use ltlsp_verify::Verifier;

use super::GuidedSearch;
use super::checker::CandidateChecker;
use super::components::split_components;
use super::compose::compose_circuit;
use super::monitors::Monitored;
use super::repair::RepairChain;
use super::simplify::simplify_problem;
use super::tuning::SearchPlan;
use crate::net::Net;

/// The problems on infinite words among those of the first `seed_count` seeds.
fn generate_problems(seed_count: u64, shape: Shape) -> impl Iterator<Item = Problem> {
    let problems = (0..seed_count).map(move |seed| random::problem(&mut Rng::with_seed(seed), shape));
    problems.filter(|problem| !problem.is_finite())
}

fn solve_game(problem: &Problem) -> (Player, Aig) {
    let budget = Budget::default();
    let solution = ltlsp_games::solve(problem, &budget).unwrap();
    (solution.winner(), solution.circuit().unwrap())
}

#[test]
fn a_circuit_for_the_simplified_problem_wins_the_original() {
    let mut reduced_count = 0;
    for problem in generate_problems(3000, Shape::default()) {
        let simplified = simplify_problem(&problem, problem.properties());
        let (winner, aig) = solve_game(&simplified.problem);
        let aig = compose_circuit(&problem, winner, &[simplified.add_constants(winner, aig)]);
        assert!(wins(&problem, &aig, winner), "{problem:?}");
        reduced_count += usize::from(simplified.problem.signals().len() < problem.signals().len());
    }
    assert!(reduced_count > 1000, "{reduced_count}");
}

#[test]
fn controllers_for_all_components_win_side_by_side() {
    let mut split_count = 0;
    for problem in generate_problems(3000, Shape { outputs: 4, properties: 5, operators: 2, ..Shape::default() }) {
        let solve_component = |properties: &Vec<_>| {
            let component = simplify_problem(&problem, properties);
            let (winner, aig) = solve_game(&component.problem);
            (winner == Player::System).then(|| component.add_constants(winner, aig))
        };
        if let Some(parts) = split_components(&problem).iter().map(solve_component).collect::<Option<Vec<_>>>() {
            let aig = compose_circuit(&problem, Player::System, &parts);
            assert!(wins(&problem, &aig, Player::System), "{problem:?}");
            split_count += usize::from(parts.len() > 1);
        }
    }
    assert!(split_count > 50, "{split_count}");
}

#[test]
fn a_circuit_for_the_monitored_problem_wins_the_original() {
    let (mut monitored_count, mut refused_count) = (0, 0);
    for problem in generate_problems(3000, Shape { operators: 3, ..Shape::default() }) {
        let monitored = match Monitored::new(&problem) {
            Ok(monitored) => monitored,
            Err(limit) => {
                assert_eq!(limit, Limit::Past);
                refused_count += 1;
                continue;
            }
        };
        let formulas = monitored.problem.formulas();
        assert!(formulas.subformulas(monitored.problem.goal()).into_iter().all(|part| !formulas[part].is_past()));
        let (player, aig) = solve_game(&monitored.problem);
        // A Moore controller sees a monitor one step late, so it may lose only the monitored problem.
        if player == Player::System || problem.semantics().timing == Timing::Mealy {
            let aig = compose_circuit(&problem, player, &[monitored.attach_monitors(Candidate { player, aig }).aig]);
            assert!(wins(&problem, &aig, player), "{problem:?}");
            monitored_count += usize::from(monitored.problem.signals().len() > problem.signals().len());
        }
    }
    assert!(monitored_count > 300 && refused_count > 50, "{monitored_count}, {refused_count}");
}

#[test]
fn the_cost_is_zero_exactly_for_winning_circuits() {
    let (random, mut counts) = (&mut Rng::with_seed(0), [0, 0]);
    for problem in generate_problems(600, Shape { properties: 5, operators: 3, ..Shape::default() }) {
        let mut checker = CandidateChecker::new(&problem);
        for player in [Player::Environment, Player::System].repeat(3) {
            let aig = compose_circuit(&problem, player, &[random::circuit(random, &problem, player, 2, 5)]);
            let cost = checker.compute_cost(player, &Net::of(&aig), u32::MAX, &Budget::default()).unwrap();
            assert_eq!(cost == 0, wins(&problem, &aig, player), "{problem:?}");
            counts[usize::from(cost == 0)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn single_edits_repair_nearly_all_faulty_circuits() {
    let (random, mut faulty_count, mut repaired_count) = (&mut Rng::with_seed(0), 0, 0);
    for problem in generate_problems(1500, Shape::default()) {
        let (winner, aig) = solve_game(&problem);
        let faulty = compose_circuit(&problem, winner, &[random::mutant(random, &aig)]);
        if wins(&problem, &faulty, winner) {
            continue;
        }
        let mut chain = RepairChain::new(&problem, 0);
        chain.add_near_miss(winner, Net::of(&faulty), false);
        faulty_count += 1;
        if let Some(repaired) = chain.repair_near_misses(None, Duration::from_millis(50), &Budget::default()).unwrap() {
            assert!(repaired.player == winner && wins(&problem, &repaired.aig, winner), "{problem:?}");
            repaired_count += 1;
        }
    }
    assert!(faulty_count > 100 && 10 * repaired_count > 9 * faulty_count, "{repaired_count} of {faulty_count}");
}

#[test]
fn the_guided_search_finds_the_same_winning_circuit_on_any_number_of_threads() {
    let (network, mut solved_count) = (&Network::load(Backend::Embedded).unwrap(), 0);
    let problems: Vec<_> = generate_problems(90, Shape::default()).collect();
    for problem in &problems {
        let [single, parallel] = [1, 3].map(|thread_count| {
            let search = GuidedSearch {
                network,
                seed: 0,
                plan: SearchPlan { round_count: 4, batch_size: 2, chain_count: 2 },
                thread_count,
                get_winner: &|| None,
                budget: &Budget::default(),
            };
            search.find_circuit(&mut Verifier::new(problem)).ok()
        });
        assert_eq!(single, parallel, "{problem:?}");
        assert!(single.iter().all(|found| wins(problem, &found.aig, found.player)), "{problem:?}");
        solved_count += usize::from(single.is_some());
    }
    assert!(10 * solved_count > 8 * problems.len(), "{solved_count} of {}", problems.len());
}
