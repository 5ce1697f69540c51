//! Seeded random problems. A winning circuit proves the verdict, so each one is judged by code that shares nothing
//! with the solver. `LTLSP_TEST_SEEDS` multiplies the number of problems.

use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_circuit::Aig;
use ltlsp_games::Tactics;
use ltlsp_logic::{Binary, Formulas, Ltl, Node, Player, Problem, Property, Section, Signal, Unary};
use ltlsp_oracle::random::{self, Rng, Shape};

/// Runs `judge` on each winner's circuit, and requires that both players win often and hardly any problem stays open.
fn for_each_win(count: u64, problem: impl Fn(&mut Rng) -> Problem, judge: impl Fn(&Problem, &Aig, Player) -> bool) {
    let count = count * std::env::var("LTLSP_TEST_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    let (mut wins, mut open) = ([0, 0], Vec::new());
    for seed in 0..count {
        let problem = problem(&mut Rng::with_seed(seed));
        let budget = Budget::default().at_most(Duration::from_secs(20));
        let tactics = Tactics { simplify: seed % 3 > 0, confine_first: seed % 2 > 0 };
        let solved = tactics.solve(&problem, &budget).and_then(|won| Ok((won.winner(), won.circuit()?)));
        let Ok((winner, aig)) = solved else {
            open.push(seed);
            continue;
        };
        assert_eq!(ltlsp_games::winner(&problem, &Budget::default()), Ok(winner), "seed {seed}");
        assert!(judge(&problem, &aig, winner), "seed {seed}: {winner:?} in {problem:?}");
        wins[winner as usize] += 1;
    }
    assert!(open.len() as u64 <= count / 2500, "too many seeds ran out of budget: {open:?}");
    assert!(wins.iter().all(|&won| won > count / 10), "{wins:?}");
}

fn checker_accepts(problem: &Problem, aig: &Aig, player: Player) -> bool {
    ltlsp_verify::check(problem, aig, player, &Budget::default()).unwrap().holds()
}

#[test]
fn brute_force_accepts_every_strategy() {
    for_each_win(3000, |rng| random::problem(rng, Shape::default()), ltlsp_oracle::wins);
}

#[test]
fn brute_force_finds_no_machine_for_the_loser() {
    let shape = Shape { inputs: 1, outputs: 1, temporal: 5, ..Shape::default() };
    for_each_win(
        300,
        |rng| random::problem(rng, shape),
        |problem, _, winner| ltlsp_oracle::Oracle::new(problem).winner(winner.opponent(), 500).is_none(),
    );
}

#[test]
fn deeply_nested_formulas_are_normalised_soundly() {
    let shape = Shape { properties: 1, operators: 12, temporal: 9, past: false, ..Shape::default() };
    for_each_win(2000, |rng| random::problem(rng, shape), checker_accepts);
}

#[test]
fn wide_problems_are_solved_soundly() {
    let shape =
        Shape { inputs: 5, outputs: 5, properties: 5, operators: 9, temporal: 20, past: false, semantics: None };
    for_each_win(500, |rng| random::problem(rng, shape), checker_accepts);
}

/// A formula over the first `signals` signals that looks up to `ahead` steps ahead.
fn bounded(rng: &mut Rng, formulas: &mut Formulas, signals: u32, size: usize, ahead: usize) -> Ltl {
    if ahead > 0 && rng.usize(..=size) <= ahead {
        let later = bounded(rng, formulas, signals, size, ahead - 1);
        return formulas.unary(if rng.bool() { Unary::Next } else { Unary::StrongNext }, later);
    }
    if size <= 1 {
        let signal = formulas.signal(Signal(rng.u32(..signals)));
        return if rng.bool() { formulas.not(signal) } else { signal };
    }
    let left = rng.usize(1..size);
    let [a, b] = [left, size - left].map(|size| bounded(rng, formulas, signals, size, ahead));
    match rng.u8(..5) {
        0 | 1 => formulas.and([a, b]),
        2 | 3 => formulas.or([a, b]),
        _ => formulas.binary(Binary::Iff, a, b),
    }
}

/// A random problem in which each signal is replaced by a bounded formula of up to `size` signals.
fn inflated(rng: &mut Rng, shape: Shape, size: usize, ahead: usize) -> Problem {
    let plain =
        std::iter::repeat_with(|| random::problem(rng, shape)).find(|p| p.signals().len() > shape.inputs).unwrap();
    let mut formulas = Formulas::default();
    let mut images = vec![Ltl::FALSE; plain.formulas().count()];
    let mut properties = Vec::new();
    for property in plain.properties() {
        for formula in plain.formulas().subformulas(property.formula) {
            let operands: Vec<Ltl> = plain.formulas()[formula].operands().iter().map(|a| images[a.index()]).collect();
            images[formula.index()] = match plain.formulas()[formula] {
                Node::Constant(value) => Ltl::constant(value),
                Node::Signal(_) => {
                    let (size, ahead) = (rng.usize(1..=size), rng.usize(..=ahead));
                    bounded(rng, &mut formulas, plain.signals().len() as u32, size, ahead)
                }
                Node::Unary(operator, _) => formulas.unary(operator, operands[0]),
                Node::Binary(operator, _) => formulas.binary(operator, operands[0], operands[1]),
                Node::And(_) => formulas.and(operands),
                Node::Or(_) => formulas.or(operands),
            };
        }
        properties.push(Property { formula: images[property.formula.index()], ..*property });
    }
    Problem::new(formulas, plain.signals().to_vec(), properties, plain.semantics())
}

#[test]
fn wide_subformulas_become_letters_soundly() {
    let shape = Shape { inputs: 7, outputs: 7, properties: 2, operators: 2, past: false, ..Shape::default() };
    for_each_win(200, |rng| inflated(rng, shape, 14, 1), checker_accepts);
}

#[test]
fn formulas_that_look_far_ahead_are_monitored_soundly() {
    let shape = Shape { properties: 2, operators: 2, past: false, ..Shape::default() };
    for_each_win(500, |rng| inflated(rng, shape, 3, 4), checker_accepts);
}

/// A random problem with one more guarantee, which ties a chain of untils over one player's signals to a small formula.
fn with_one_sided_leaf(rng: &mut Rng) -> Problem {
    let shape = Shape { properties: 1, operators: 1, past: false, ..Shape::default() };
    let has_both = |p: &Problem| [Player::System, Player::Environment].iter().all(|&it| p.driven_by(it).count() > 0);
    let plain = std::iter::repeat_with(|| random::problem(rng, shape)).find(|p| has_both(p) && !p.is_finite()).unwrap();
    let owned: Vec<Signal> = plain.driven_by(if rng.bool() { Player::System } else { Player::Environment }).collect();
    let mut formulas = plain.formulas().clone();
    let mut operators = [(); 2].map(|()| if rng.bool() { Binary::Until } else { Binary::WeakUntil });
    let mut leaf = formulas.signal(owned[0]);
    for level in 0..8 {
        let signal = formulas.signal(owned[rng.usize(..owned.len())]);
        let literal = if rng.bool() { formulas.not(signal) } else { signal };
        let later = formulas.unary(Unary::Next, literal);
        let anyones = formulas.signal(Signal(rng.u32(..plain.signals().len() as u32)));
        let earlier = formulas.unary(Unary::Previous, anyones);
        let goal = if rng.u8(..16) == 0 { earlier } else { [literal, later][rng.usize(..2)] };
        operators.rotate_left(usize::from(level == 5));
        leaf = formulas.binary(operators[0], leaf, goal);
    }
    let other = random::formula(rng, &mut formulas, plain.signals().len(), 2, false);
    let formula = formulas.binary(if rng.bool() { Binary::Iff } else { Binary::Implies }, leaf, other);
    let properties = [plain.properties(), &[Property { section: Section::Guarantee, formula }]].concat();
    Problem::new(formulas, plain.signals().to_vec(), properties, plain.semantics())
}

#[test]
fn the_winner_of_an_abstraction_wins_the_real_game() {
    let (mut wins, budget) = ([0, 0], Budget::default());
    for seed in 0..1000 {
        let problem = with_one_sided_leaf(&mut Rng::with_seed(seed));
        if let Some(winner) = Tactics::default().winner_of_abstraction(&problem, &budget).unwrap() {
            assert_eq!(ltlsp_games::winner(&problem, &budget), Ok(winner), "seed {seed}");
            wins[winner as usize] += 1;
        }
    }
    assert!(wins.iter().all(|&won| won > 20), "{wins:?}");
}
