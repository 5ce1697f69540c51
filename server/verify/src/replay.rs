//! Running a circuit on a looping input.

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::{Aig, Lit, Simulator};
use rustc_hash::FxHashMap;

use crate::Lasso;

/// A circuit that has a literal for each signal.
pub(crate) struct Machine {
    pub aig: Aig,
    pub signals: Vec<Lit>,
}

impl Machine {
    /// The values of the signals when the inputs follow `stimulus`, unless that takes more than `limit` steps to loop.
    pub fn replay(&self, stimulus: &Lasso, limit: usize, budget: &Budget) -> Result<Option<Lasso>, Exhausted> {
        let (mut simulator, mut turns, mut steps) = (Simulator::new(&self.aig), FxHashMap::default(), Vec::new());
        let bytes_per_step = self.signals.len() + self.aig.latches().len() + 128;
        for time in 0..=limit {
            let step = stimulus.step_at(time);
            if step == stimulus.loop_start
                && let Some(loop_start) = turns.insert(simulator.state().to_vec(), time)
            {
                return Ok(Some(Lasso { steps, loop_start }.shortened()));
            }
            if time % 64 == 63 {
                budget.check()?;
                if time * bytes_per_step > budget.memory() {
                    return Err(Exhausted::Memory);
                }
            }
            simulator.step(&stimulus.steps[step]);
            steps.push(self.signals.iter().map(|&signal| simulator.value(signal)).collect());
        }
        Ok(None)
    }

    /// The inputs with which the other side plays as it did in `run`, which may be another circuit's.
    pub fn stimulus(&self, run: &Lasso, is_read: impl Fn(usize) -> bool) -> Lasso {
        let columns: FxHashMap<Lit, usize> =
            self.signals.iter().copied().zip(0..).filter(|pair| is_read(pair.1)).collect();
        let inputs = |step: &Vec<bool>| {
            self.aig.inputs().iter().map(|(_, input)| columns.get(input).is_some_and(|&column| step[column])).collect()
        };
        Lasso { steps: run.steps.iter().map(inputs).collect(), loop_start: run.loop_start }
    }
}
