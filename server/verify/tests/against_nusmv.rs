//! The SMV text and the bridge, against a real NuSMV.

use std::path::PathBuf;
use std::process::Command;

use ltlsp_budget::Budget;
use ltlsp_logic::Player;
use ltlsp_oracle::Oracle;
use ltlsp_oracle::random::{self, Rng, Shape};
use ltlsp_verify::outside::{Kind, Program};
use ltlsp_verify::{check, smv};

fn nusmv() -> PathBuf {
    std::env::var_os("LTLSP_TEST_NUSMV").expect("this test needs LTLSP_TEST_NUSMV").into()
}

/// Compares NuSMV with `judge` on random circuits, and asserts that each player both won and lost.
fn compare(shape: Shape, gates: usize, judge: impl Fn(&ltlsp_logic::Problem, &ltlsp_circuit::Aig, Player) -> bool) {
    let budget = Budget::default();
    let program = Program::identify(&nusmv(), &budget).unwrap();
    assert_eq!(program.kind, Kind::Nusmv);
    let mut tally = [[0; 2]; 2];
    for seed in 0..250 {
        let rng = &mut Rng::with_seed(seed);
        let problem = random::problem(rng, shape);
        for player in [Player::System, Player::Environment] {
            let aig = random::circuit(rng, &problem, player, gates / 4, gates);
            let wins = judge(&problem, &aig, player);
            let model = smv::model(&problem, &aig, player).unwrap();
            assert_eq!(program.check(&problem, &aig, player, &budget), Ok(wins), "seed {seed}\n{model}");
            tally[player as usize][usize::from(wins)] += 1;
        }
    }
    assert!(tally.as_flattened().iter().all(|&count| count >= 10), "{tally:?}");
}

#[test]
#[ignore = "needs NuSMV"]
fn agrees_with_the_oracle() {
    compare(Shape::default(), 8, |problem, aig, player| Oracle::new(problem).wins(aig, player));
}

#[test]
#[ignore = "needs NuSMV"]
fn agrees_with_the_checker_beyond_the_oracle() {
    let shape = Shape { inputs: 4, outputs: 4, properties: 8, operators: 6, temporal: 18, ..Shape::default() };
    compare(shape, 30, |problem, aig, player| check(problem, aig, player, &Budget::default()).unwrap().holds());
}

#[test]
#[ignore = "needs NuSMV"]
fn reads_a_specification_without_a_circuit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for seed in 0..40 {
        let text = smv::specification(&random::problem(&mut Rng::with_seed(seed), Shape::default())).unwrap();
        std::fs::write(&file, &text).unwrap();
        let output = Command::new(nusmv()).arg(file.path()).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("-- specification"), "{text}\n{output:?}");
    }
}
