//! A solved specification, and what its relatives can take over from it.

use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Player, Problem};
use ltlsp_neural::Candidate;
use ltlsp_patterns::Slot;
use ltlsp_verify::Lasso;

use super::spec::{Spec, Width};

/// The number of a lesson's runs that are handed on.
const RUNS: usize = 21;

pub struct Lesson {
    pub spec: Spec,
    /// It has been checked.
    pub label: Candidate,
    /// The runs that smaller circuits lost.
    pub runs: Vec<Lasso>,
    /// The number of its ancestors.
    pub generation: usize,
}

/// A specification that has no label yet, with what it has from its parents.
pub struct Draft {
    pub spec: Spec,
    pub problem: Problem,
    /// Their circuits side by side. A signal that none of them has is low.
    pub inherited: Option<Candidate>,
    pub runs: Vec<Lasso>,
    pub generation: usize,
}

impl Draft {
    pub fn new(spec: Spec) -> Self {
        Self { problem: spec.problem(false), spec, inherited: None, runs: Vec::new(), generation: 0 }
    }

    /// The child of `parents` of one winner, each with how far its signals have moved up in `spec`.
    pub fn child(spec: Spec, parents: &[(&Lesson, Width)]) -> Self {
        let (signals, player) = (spec.signals(), parents[0].0.label.player);
        let (mut draft, mut aig) = (Self::new(spec), Aig::default());
        let declared = draft.problem.signals();
        let port = |signal: &ltlsp_logic::Declaration| {
            if signal.driver == player { Lit::FALSE } else { aig.add_input(&signal.name) }
        };
        let mut ports: Vec<Lit> = declared.iter().map(port).collect();
        for (parent, shift) in parents {
            let moved = |slot: Slot| Slot { index: slot.index + shift[slot.role as usize], ..slot };
            let place = |slot: Slot| (slot.role, signals.iter().position(|&signal| signal == moved(slot)));
            let places: Vec<(Player, Option<usize>)> = parent.spec.signals().into_iter().map(place).collect();
            let of = |role: Player| places.iter().filter(move |it| it.0 == role).map(|it| it.1);
            let inputs: Vec<Lit> = of(player.opponent()).map(|at| at.map_or(Lit::FALSE, |at| ports[at])).collect();
            for (at, value) in of(player).zip(aig.embed(&parent.label.aig, &inputs)) {
                at.into_iter().for_each(|at| ports[at] = value);
            }
            let step = |old: &Vec<bool>| {
                let mut step = vec![false; signals.len()];
                places
                    .iter()
                    .zip(old)
                    .filter_map(|(it, &value)| Some((it.1?, value)))
                    .for_each(|(at, value)| step[at] = value);
                step
            };
            let runs = &parent.runs[parent.runs.len().saturating_sub(RUNS)..];
            draft.runs.extend(runs.iter().map(|run| Lasso { steps: run.steps.iter().map(step).collect(), ..*run }));
            draft.generation = draft.generation.max(parent.generation + 1);
        }
        declared
            .iter()
            .zip(ports)
            .filter(|it| it.0.driver == player)
            .for_each(|(it, value)| aig.add_output(&it.name, value));
        Self { inherited: Some(Candidate { player, aig }), ..draft }
    }
}
