//! From a solved game to a circuit.

mod gates;
mod relation;

use std::time::Duration;

use ltlsp_bdd::Var;
use ltlsp_budget::Budget;
use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{ALIVE, Player, Problem, Signal};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::game::{Game, Solved};
use crate::machine::{Machine, determinise};
use gates::Gates;
use relation::Relation;

/// Shrinking a strategy may take as long as finding it did, and at least this long.
const LEAST_POLISH: Duration = Duration::from_millis(300);

/// A won game.
pub struct Win {
    pub game: Game,
    pub solved: Solved,
    pub winner: Player,
    /// The signals that were held constant before the game was built.
    pub fixed: Vec<(Signal, bool)>,
    /// How long the game took.
    pub took: Duration,
}

impl Win {
    pub fn circuit(self, problem: &Problem, budget: &Budget) -> Result<Aig> {
        let _step = tracing::debug_span!("strategy").entered();
        self.game.manager.set_budget(budget);
        let started = budget.elapsed();
        let mut machine = self.machine()?;
        let spare = budget.remaining().unwrap_or(Duration::MAX) / 2;
        let polish = budget.at_most((self.took + (budget.elapsed() - started)).max(LEAST_POLISH).min(spare));
        while let Ok(smaller) = polished(&machine, &polish) {
            let shrank = smaller.latches.len() < machine.latches.len();
            machine = smaller;
            if !shrank || machine.latches.is_empty() {
                break;
            }
        }
        machine.matters.manager().set_budget(budget);
        self.wire(&machine, problem)
    }

    /// The winner's signals in the game's order, then, for a finite word, whether it ends with this step.
    fn machine(&self) -> Result<Machine> {
        let Self { game, solved, winner, .. } = self;
        let (manager, winner) = (&game.manager, *winner);
        let Relation { moves, counters } = Relation::new(game, solved, winner)?;
        tracing::debug!(nodes = moves.size(), "read the strategy");
        let vars = |player: Player| game.signals[player].iter().map(|&(_, var)| var).collect::<Vec<Var>>();
        let (driven, inputs) = (vars(winner), vars(winner.opponent()));
        let registers = || game.registers.iter().chain(&counters);
        let costly: Vec<Var> = registers().map(|(var, _)| *var).collect();
        let playing = moves.exists(&manager.var_set(driven.iter().copied()))?;
        let mut outputs = determinise(&moves, &driven, &playing, &costly)?;
        let chosen = manager.substitution(driven.into_iter().zip(outputs.iter().cloned()));
        if let Some(may_end) = game.may_end.as_ref().filter(|_| winner == Player::System) {
            outputs.push(may_end.compose(&chosen)?);
        }
        let mut machine = Machine {
            inputs,
            latches: registers().map(|(var, next)| Ok((*var, next.compose(&chosen)?))).collect::<Result<_>>()?,
            outputs,
            continues: playing.without(&game.settling[winner].compose(&chosen)?)?,
            matters: playing,
        };
        machine.confine(&manager.constant(true))?;
        tracing::debug!(latches = machine.latches.len(), "chose the outputs");
        Ok(machine)
    }

    fn wire(&self, machine: &Machine, problem: &Problem) -> Result<Aig> {
        let (signals, loser) = (&self.game.signals, self.winner.opponent());
        let mut aig = Aig::default();
        let ports: FxHashMap<Signal, Lit> =
            problem.driven_by(loser).map(|signal| (signal, aig.add_input(problem.name(signal)))).collect();
        let latches: Vec<Lit> = machine.latches.iter().map(|_| aig.add_latch()).collect();
        let inputs = machine.inputs.iter().zip(&signals[loser]).map(|(&var, (signal, _))| (var, ports[signal]));
        let wires = inputs.chain(machine.latches.iter().map(|(var, _)| *var).zip(latches.iter().copied())).collect();
        let mut gates = Gates::new(&mut aig, wires);
        for (&latch, (_, next)) in latches.iter().zip(&machine.latches) {
            let next = gates.build(next)?;
            gates.aig.set_next(latch, next);
        }
        let outputs = machine.outputs.iter().map(|output| gates.build(output)).collect::<Result<Vec<Lit>>>()?;
        let constants = self.fixed.iter().map(|&(signal, value)| (signal, Lit::TRUE.negated_if(!value)));
        let chosen = signals[self.winner].iter().map(|(signal, _)| *signal).zip(outputs.iter().copied());
        let values: FxHashMap<Signal, Lit> = constants.chain(chosen).collect();
        for signal in problem.driven_by(self.winner) {
            aig.add_output(problem.name(signal), values.get(&signal).copied().unwrap_or(Lit::FALSE));
        }
        if let Some(&ends) = outputs.get(signals[self.winner].len()) {
            let ended = aig.add_latch();
            let next = aig.or(ended, ends);
            aig.set_next(ended, next);
            aig.add_output(ALIVE, !ended);
        }
        Ok(aig.trimmed())
    }
}

/// The same machine, simplified by the states that it reaches.
fn polished(machine: &Machine, budget: &Budget) -> Result<Machine> {
    let (mut copy, primed) = machine.moved(budget)?;
    let reachable = copy.reachable(&primed, budget)?;
    copy.confine(&reachable)?;
    tracing::debug!(latches = copy.latches.len(), "confined the strategy to its reachable states");
    Ok(copy)
}
