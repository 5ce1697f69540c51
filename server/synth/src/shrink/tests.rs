//! The screen against the model checker, and the minimiser against brute force.

use ltlsp_budget::Budget;
use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Binary, Declaration, Formulas, Player, Problem, Property, Section, Semantics, Signal, Unary};
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_verify::{Conclusion, Verifier, Violation};

use super::{plainly_loses, shrink};

#[test]
fn the_screen_refutes_only_losers_and_learns_from_their_runs() {
    let (mut winners, mut losers, mut missed) = (0, 0, 0);
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let problem = random::problem(random, Shape { semantics: Some(Semantics::default()), ..Shape::default() });
        let player = if seed % 2 == 0 { Player::System } else { Player::Environment };
        let aig = random::circuit(random, &problem, player, 3, 6);
        match ltlsp_verify::check(&problem, &aig, player, &Budget::default()).unwrap() {
            Conclusion::Violated(Violation::Run(run)) => {
                losers += 1;
                missed += usize::from(!plainly_loses(&problem, &aig, player, &[run]));
            }
            conclusion => {
                winners += 1;
                assert!(conclusion.holds() && !plainly_loses(&problem, &aig, player, &[]), "seed {seed}");
            }
        }
    }
    assert!(winners > 200 && losers > 200 && missed * 50 < losers, "{winners}, {losers}, {missed}");
}

/// Inputs `a`, `b` and `c`, and the output `o` with `G (a && (b || c) <-> o)`, and `p`, which need only be high some time.
fn factoring() -> Problem {
    let mut formulas = Formulas::default();
    let [a, b, c, o, p] = [0, 1, 2, 3, 4].map(|index| formulas.signal(Signal(index)));
    let either = formulas.or([b, c]);
    let both = formulas.and([a, either]);
    let (same, later) = (formulas.binary(Binary::Iff, both, o), formulas.unary(Unary::Finally, p));
    let properties = [same, later].map(|formula| Property { section: Section::Assert, formula });
    let driver = |name: &str| if name < "o" { Player::Environment } else { Player::System };
    let signals = ["a", "b", "c", "o", "p", "q"].map(|name| Declaration { name: name.into(), driver: driver(name) });
    Problem::new(formulas, signals.into(), properties.into(), Semantics::default())
}

#[test]
fn new_gates_replace_old_ones_and_free_outputs_go_low() {
    let mut aig = Aig::default();
    let [a, b, c] = ["a", "b", "c"].map(|name| aig.add_input(name));
    let (toggle, with_b, without_b) = (aig.add_latch(), aig.and(a, b), aig.and(a, !b));
    aig.set_next(toggle, !toggle);
    let (with_c, neither) = (aig.and(without_b, c), aig.and(without_b, !c));
    let (sum, difference) = (aig.or(with_b, with_c), aig.and(a, !neither));
    let value = aig.and(sum, difference);
    [("o", value), ("p", toggle), ("q", Lit::TRUE)].into_iter().for_each(|(name, value)| aig.add_output(name, value));
    let problem = factoring();
    let small = shrink(&mut Verifier::new(&problem), &aig, Player::System, &Budget::default()).unwrap();
    assert_eq!((small.size(), small.outputs()[1].value, small.outputs()[2].value), (2, Lit::TRUE, Lit::FALSE));
    assert_eq!(shrink(&mut Verifier::new(&problem), &small, Player::System, &Budget::default()), None);
}

#[test]
fn whatever_comes_out_wins_even_if_what_went_in_did_not() {
    let mut shrunk = 0;
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let problem = random::problem(random, Shape::default());
        for player in [Player::System, Player::Environment] {
            let aig = random::circuit(random, &problem, player, 3, 8);
            if let Some(small) = shrink(&mut Verifier::new(&problem), &aig, player, &Budget::default()) {
                assert!(small.size() <= aig.size() && ltlsp_oracle::wins(&problem, &small, player), "seed {seed}");
                shrunk += 1;
            }
        }
    }
    assert!(shrunk > 100, "{shrunk}");
}
