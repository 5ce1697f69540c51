//! The checker against brute force, on seeded random problems. `LTLSP_TEST_SEEDS` sets their number.

use ltlsp_budget::Budget;
use ltlsp_circuit::{Aig, Simulator};
use ltlsp_logic::{Player, Problem};
use ltlsp_oracle::Oracle;
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_verify::{Conclusion, Lasso, Verifier, Violation, check, match_ports};

const PLAYERS: [Player; 2] = [Player::System, Player::Environment];

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("LTLSP_TEST_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

/// Asserts that `run` is a run of `aig` which `player` loses.
fn assert_real(problem: &Problem, oracle: &Oracle, aig: &Aig, player: Player, run: &Lasso) {
    let ports = match_ports(problem, aig, player).unwrap();
    let column = |name: &str| problem.signals().iter().position(|signal| signal.name == name).unwrap();
    let mut simulator = Simulator::new(aig);
    // After a turn for each state, the circuit has nothing new to show.
    let cycle = &run.steps[run.loop_start..];
    for step in run.steps.iter().chain(cycle.iter().cycle().take(cycle.len() << aig.latches().len())) {
        simulator.step(&aig.inputs().iter().map(|(name, _)| step[column(name)]).collect::<Vec<_>>());
        assert!(ports.iter().zip(step).all(|(&port, &value)| simulator.value(port) == value), "not a run: {run:?}");
    }
    let length = if problem.is_finite() { run.word_length() } else { Some(run.steps.len()) };
    let satisfied = length.is_some_and(|length| oracle.satisfies(&run.steps[..length], run.loop_start));
    assert_eq!(satisfied, player == Player::Environment, "not a loss: {run:?}");
}

/// Whether `aig` wins, after asserting that the checker and the oracle say the same.
fn agreed(problem: &Problem, oracle: &Oracle, aig: &Aig, player: Player, conclusion: Conclusion, seed: u64) -> bool {
    assert_eq!(conclusion.holds(), oracle.wins(aig, player), "seed {seed}, {player:?}: {conclusion:?}\n{problem:?}");
    if let Conclusion::Violated(Violation::Run(run)) = &conclusion {
        assert_real(problem, oracle, aig, player, run);
    }
    conclusion.holds()
}

/// Checks random circuits, and returns how many lost and won, by flavour and player.
fn compare(shape: Shape, usual: u64, padded: bool) -> [[[usize; 2]; 2]; 3] {
    let mut tally = [[[0; 2]; 2]; 3];
    for seed in seeds(usual) {
        let rng = &mut Rng::with_seed(seed);
        let problem = random::problem(rng, shape);
        let oracle = Oracle::new(&problem);
        for player in PLAYERS.repeat(2) {
            let aig = random::circuit(rng, &problem, player, 3, 8);
            // Idle latches make the circuit look large, so that the checker adds conjuncts one by one.
            let mut checked = aig.clone();
            (0..if padded { 40 } else { 0 }).for_each(|_| _ = checked.add_latch());
            let conclusion = check(&problem, &checked, player, &Budget::default()).unwrap();
            let wins = agreed(&problem, &oracle, &aig, player, conclusion, seed);
            tally[problem.semantics().flavour as usize][player as usize][usize::from(wins)] += 1;
        }
    }
    tally
}

fn assert_varied(tally: [[[usize; 2]; 2]; 3]) {
    assert!(tally.as_flattened().as_flattened().iter().all(|&count| count >= 20), "{tally:?}");
}

#[test]
fn agrees_on_small_problems() {
    assert_varied(compare(Shape::default(), 3000, false));
}

#[test]
fn agrees_on_deeply_nested_formulas() {
    assert_varied(compare(Shape { properties: 1, operators: 14, temporal: 9, ..Shape::default() }, 800, false));
}

#[test]
fn agrees_when_it_refines_lazily() {
    assert_varied(compare(Shape { properties: 7, operators: 3, temporal: 9, ..Shape::default() }, 1000, true));
}

#[test]
fn accepts_winners_and_catches_their_losing_mutants() {
    let mut caught = 0;
    for seed in seeds(400) {
        let rng = &mut Rng::with_seed(seed);
        let problem = random::problem(rng, Shape::default());
        // One verifier serves all mutants, so that its replays of earlier counterexamples are tested too.
        let (oracle, mut verifier) = (Oracle::new(&problem), Verifier::new(&problem));
        let winners = PLAYERS.map(|player| oracle.winner(player, 300).map(|winner| (player, winner)));
        assert!(winners.contains(&None), "seed {seed}: both players win");
        for (player, winner) in winners.into_iter().flatten() {
            let mut wins = |aig: &Aig| {
                let conclusion = verifier.check(aig, player, &Budget::default()).unwrap();
                agreed(&problem, &oracle, aig, player, conclusion, seed)
            };
            caught += (0..8).filter(|_| !wins(&random::mutant(rng, &winner))).count();
            assert!(wins(&winner), "seed {seed}");
        }
    }
    assert!(caught > 300, "only {caught} mutants lost");
}
