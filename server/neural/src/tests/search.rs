//! The search, on each back end and in each arithmetic.

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Simulator;

use super::*;
use crate::backend::Graphs;
use crate::backend::embedded::Embedded;
use crate::backend::files::{Arithmetic, Files};
use crate::backend::onnx_runtime::OnnxRuntime;
use crate::{Candidate, Device, Effort, Error, NO_LIBRARY, Network, Runtime, Search, Wanted};

const DELAYS: &str = ".inputs a b\n.outputs x y\nG (a && b <-> X x)\nG (y <-> a || x)\nG (b -> F y)";

fn network() -> &'static Network {
    Network::get(Device::Cpu, Some(NO_LIBRARY.as_ref())).unwrap()
}

fn propose(
    graphs: &dyn Graphs,
    text: &str,
    width: usize,
    seeds: std::ops::Range<u64>,
    wanted: Wanted,
    budget: &Budget,
) -> Result<Vec<Candidate>, Error> {
    let (source, mut all) = (ltl(text).unwrap(), Vec::new());
    let mut search = Search::new(graphs, &source, &Effort { width, seeds, threads: 1 })?;
    loop {
        match search.advance(|| wanted, budget)? {
            fresh if fresh.is_empty() => return Ok(all),
            fresh => all.extend(fresh),
        }
    }
}

fn arbiters(width: usize, seed: u64, wanted: Wanted, budget: &Budget) -> Result<Vec<Candidate>, Error> {
    propose(&*network().graphs, ARBITER, width, seed..seed + 1, wanted, budget)
}

#[test]
fn an_arbiter_that_takes_turns_is_among_the_likeliest() {
    let takes_turns = |candidate: &Candidate| {
        let mut simulator = Simulator::new(&candidate.aig);
        let grants = [(); 3].map(|()| {
            simulator.step(&[false, false]);
            simulator.outputs().to_vec()
        });
        grants[0][0] != grants[0][1] && grants[0] != grants[1] && grants[0] == grants[2]
    };
    let candidates = arbiters(4, 0, Wanted::default(), &Budget::default()).unwrap();
    assert!(candidates.iter().any(|it| it.player == Player::System && it.aig.size() == 1 && takes_turns(it)));
}

#[test]
fn a_search_gives_distinct_circuits_of_the_kind_that_is_wanted() {
    let search = |player, smaller_than| arbiters(16, 0, Wanted { player, smaller_than }, &Budget::default()).unwrap();
    let all = search(None, None);
    assert!(all.len() <= 16 && all.iter().any(|candidate| candidate.aig.size() >= 2));
    assert!((1..all.len()).all(|index| !all[..index].contains(&all[index])));
    let small = search(None, Some(2));
    assert!(!small.is_empty() && small.iter().all(|candidate| candidate.aig.size() < 2));
    let against = search(Some(Player::Environment), None);
    assert!(!against.is_empty() && against.iter().all(|candidate| candidate.player == Player::Environment));
}

#[test]
fn searches_repeat_under_one_seed_even_side_by_side() {
    let propose = |seed| arbiters(16, seed, Wanted::default(), &Budget::default()).unwrap();
    let [first, again, other] = std::thread::scope(|scope| {
        [1, 1, 2].map(|seed| scope.spawn(move || propose(seed))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn a_search_keeps_to_its_budget() {
    let cancelled = Budget::default();
    cancelled.cancel();
    let search = |width, budget| arbiters(width, 0, Wanted::default(), budget);
    assert_eq!(search(4, &cancelled), Err(Exhausted::Cancelled.into()));
    assert_eq!(search(usize::MAX, &Budget::new(None, 4 << 20)), Err(Exhausted::Memory.into()));
    assert_eq!(arbiters(0, 0, Wanted::default(), &Budget::default()), Ok(Vec::new()));
}

#[test]
fn the_library_is_fixed_for_the_process() {
    network();
    assert_eq!(Network::get(Device::Cpu, Some("/elsewhere".as_ref())).err(), Some(Error::LibraryChanged));
}

/// Only exact arithmetic makes a hypothesis independent of those beside it.
fn assert_a_batch_finds_what_its_namings_find_alone(graphs: &dyn Graphs) {
    let alone = Embedded::load(&Files::read(Arithmetic::Fp32).unwrap()).unwrap();
    let search = |graphs, seeds| propose(graphs, DELAYS, 4, seeds, Wanted::default(), &Budget::default()).unwrap();
    let together = search(graphs, 0..3);
    let apart = [0..1, 1..2, 2..3].map(|seeds| search(&alone, seeds)).concat();
    assert!(together.len() > 4 && together.iter().any(|candidate| candidate.aig.size() >= 2));
    assert!(together.iter().all(|it| apart.contains(it)) && apart.iter().all(|it| together.contains(it)));
}

#[test]
fn namings_in_one_batch_do_not_disturb_each_other() {
    assert_a_batch_finds_what_its_namings_find_alone(&Embedded::load(&Files::read(Arithmetic::Fp32).unwrap()).unwrap());
}

/// All of the GPU's path but the provider: its graphs, its batches, and tensors that stay bound between steps.
#[test]
#[ignore = "needs ONNX Runtime"]
fn onnx_runtime_agrees_with_the_embedded_back_end() {
    let path = std::env::var_os("LTLSP_TEST_ONNXRUNTIME").expect("this test needs LTLSP_TEST_ONNXRUNTIME");
    let library = Runtime::start(Some(path.as_ref())).unwrap().library.unwrap();
    let graphs = OnnxRuntime::load(&library.environment, &Files::read(Arithmetic::Fp32).unwrap(), false).unwrap();
    assert_a_batch_finds_what_its_namings_find_alone(&graphs);
}
