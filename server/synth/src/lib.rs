//! The portfolio that races the engines and checks their circuits.
//!
//! A verdict comes from a solved game or from a model-checked circuit, and from nothing else.

mod answer;
mod history;
mod net;
mod neural;
mod options;
mod pieces;
mod portfolio;
mod race;
mod racers;
mod screen;
mod shrink;
#[cfg(test)]
mod tests;

pub use answer::{Answer, CheckedCircuit, Error, Method, Outcome, Stage, Verdict};
pub use history::History;
use ltlsp_budget::Budget;
pub use ltlsp_games::Tactics;
use ltlsp_logic::{Problem, Timing};
pub use ltlsp_neural::Device;
use ltlsp_neural::Network;
pub use ltlsp_verify::Checker;
use ltlsp_verify::{Conclusion, ConfirmError};
pub use options::{Engine, Options};
pub use portfolio::Portfolio;
pub use shrink::{plainly_loses, shrink, shrink_against};

/// [`Portfolio::synthesize`], with every racer and no history.
pub fn synthesize(
    problem: &Problem,
    options: &Options,
    budget: &Budget,
    progress: &dyn Fn(Stage),
) -> Result<Outcome, Error> {
    Portfolio::default().synthesize(problem, options, budget, progress)
}

impl Portfolio {
    /// Decides `problem` and, if `options` ask for one, returns a model-checked circuit.
    ///
    /// It blocks until there is an outcome, and returns soon after `budget` ends.
    pub fn synthesize(
        &self,
        problem: &Problem,
        options: &Options,
        budget: &Budget,
        progress: &dyn Fn(Stage),
    ) -> Result<Outcome, Error> {
        let result = self.solve_and_confirm(problem, options, budget, progress);
        if let (Err(Error::Disagreement(_)), Some(history)) = (&result, &self.history) {
            history.clear();
        }
        result
    }

    fn solve_and_confirm(
        &self,
        problem: &Problem,
        options: &Options,
        budget: &Budget,
        progress: &dyn Fn(Stage),
    ) -> Result<Outcome, Error> {
        let outside = options.checker_path.as_deref();
        if options.circuit && options.checker == Checker::Nuxmv {
            ltlsp_verify::outside::locate(outside).map_err(|missing| Error::Unavailable(missing.to_string()))?;
        }
        if options.circuit && options.device == Device::Cuda && options.engine != Engine::Symbolic {
            // A demand for the GPU must fail every time, and not only when the network starts.
            Network::get(options.device, options.runtime_path.as_deref())
                .map_err(|error| Error::Unavailable(error.to_string()))?;
        }
        progress(Stage::Solving);
        let mut outcome = race::run(self, self.lineup(options, budget)?, problem, options, budget, progress)?;
        if let Outcome::Solved(answer) = &mut outcome
            && let Some(circuit) = &mut answer.circuit
        {
            if let (Some(Timing::Moore), Verdict::Realizable) = (options.target, answer.verdict)
                && let Some((output, input)) = ltlsp_verify::direct_path(&circuit.aig)
            {
                answer.warnings.push(format!(
                    "TARGET is Moore, but this circuit's output {output:?} reads {input:?} at the same step. \
                 Write SEMANTICS: Moore to rule that out"
                ));
            }
            progress(Stage::Confirming);
            let _step = tracing::debug_span!("outside checker").entered();
            let winner = answer.verdict.winner();
            match ltlsp_verify::confirm(
                options.checker,
                outside,
                problem,
                &circuit.aig,
                winner,
                &Conclusion::Holds,
                budget,
            ) {
                Ok(confirmation) => {
                    circuit.checkers = confirmation.checkers;
                    answer.warnings.extend(confirmation.warning);
                }
                Err(error @ ConfirmError::Missing(_)) => return Err(Error::Unavailable(error.to_string())),
                Err(error @ ConfirmError::Disagreement { .. }) => return Err(Error::Disagreement(error.to_string())),
                Err(error @ ConfirmError::Failed { .. }) => {
                    return Ok(Outcome::Unknown { reason: error.to_string(), unconfirmed: Some(answer.verdict) });
                }
            }
        }
        Ok(outcome)
    }
}
