//! What the worker does with each kind of task.

use std::sync::{Arc, LazyLock};

use ltlsp_budget::Budget;
use ltlsp_circuit::Format;
use ltlsp_explain::{PortfolioSolver, Solver};
use ltlsp_logic::{Player, Problem};
use ltlsp_synth::{Answer, CheckedCircuit, Error, Options, Outcome, Portfolio};
use ltlsp_verify::{Conclusion, ConfirmError, Violation};

use super::protocol::{Check, Circuit, Ending, Fault, News, Solution, Task, Work};

/// It remembers its last answers, which often settle the problem after an edit.
static PORTFOLIO: LazyLock<Portfolio> =
    LazyLock::new(|| Portfolio { history: Some(Arc::default()), ..Portfolio::default() });

/// Runs `task` to its end, and `tell`s what it finds on the way.
pub fn perform(task: &Task, budget: &Budget, tell: &dyn Fn(News)) -> Ending {
    let Task { problem, options, .. } = task;
    match &task.work {
        Work::Solve => match PORTFOLIO.synthesize(problem, options, budget, &|stage| tell(News::Stage(stage))) {
            Ok(Outcome::Solved(answer)) => Ending::Solved(Box::new((*answer).into())),
            Ok(Outcome::Unknown { reason, unconfirmed }) => Ending::Unknown { reason, unconfirmed },
            // Nobody asked for this job, so its reason belongs in the hint and not in a message at every edit.
            Err(Error::Unavailable(reason)) if !options.circuit => Ending::unknown(reason),
            Err(error @ Error::Disagreement(_)) => Ending::Refuted(error.to_string()),
            Err(error) => Ending::Failed(error.to_string()),
        },
        Work::Explain(winner) => explain(&PortfolioSolver, problem, *winner, budget, tell),
        Work::Verify { aiger, player } => verify(problem, aiger, *player, options, budget),
    }
}

fn explain(solver: &dyn Solver, problem: &Problem, winner: Player, budget: &Budget, tell: &dyn Fn(News)) -> Ending {
    let mut report = |finding| tell(News::Found(Box::new(finding)));
    let result = ltlsp_explain::explain_with(solver, problem, winner, budget, &mut report);
    result.map_or_else(|error| Ending::Refuted(error.to_string()), |()| Ending::Explained)
}

impl From<Answer> for Solution {
    fn from(answer: Answer) -> Self {
        let summary = answer.to_string();
        let Answer { verdict, method, device, circuit, warnings } = answer;
        let circuit = circuit.map(|CheckedCircuit { aig, checkers }| Circuit {
            aiger: String::from_utf8_lossy(&ltlsp_circuit::write(&aig, Format::Aag)).into_owned(),
            latches: aig.latches().len(),
            gates: aig.gate_count(),
            checkers,
        });
        Self { verdict, method, device, summary, warnings, circuit }
    }
}

fn verify(problem: &Problem, aiger: &str, player: Player, options: &Options, budget: &Budget) -> Ending {
    let aig = match ltlsp_circuit::read(aiger.as_bytes()) {
        Ok(file) => file.aig,
        Err(error) => return Ending::Failed(error.to_string()),
    };
    // If the ports cannot be adapted, `check` reports the mismatch.
    let aig = ltlsp_verify::adapt_ports(problem, &aig, player).unwrap_or(aig);
    let conclusion = match ltlsp_verify::check(problem, &aig, player, budget) {
        Ok(conclusion) => conclusion,
        Err(exhausted) => return Ending::unknown(exhausted.to_string()),
    };
    let outside = options.checker_path.as_deref();
    let confirmed = match ltlsp_verify::confirm(options.checker, outside, problem, &aig, player, &conclusion, budget) {
        Ok(confirmed) => confirmed,
        Err(error @ ConfirmError::Failed { .. }) => return Ending::unknown(error.to_string()),
        Err(error) => return Ending::Failed(error.to_string()),
    };
    let fault = match conclusion {
        Conclusion::Holds => None,
        Conclusion::Violated(Violation::Run(run)) => Some(Fault::Run { steps: run.steps, loop_start: run.loop_start }),
        Conclusion::Violated(other) => Some(Fault::Unfit(other.to_string())),
    };
    Ending::Checked(Check { fault, checkers: confirmed.checkers, warning: confirmed.warning })
}

#[cfg(test)]
mod tests {
    use ltlsp_ide::Snapshot;
    use ltlsp_syntax::Language;

    use super::*;

    struct DisagreeingSolver;

    impl Solver for DisagreeingSolver {
        fn synthesize(&self, _: &Problem, _: bool, _: &Budget) -> Result<Outcome, Error> {
            Err(Error::Disagreement("injected".into()))
        }
    }

    #[test]
    fn a_disagreement_in_an_explanation_refutes_the_verdict() {
        let text = ".inputs a\n.outputs b\nG (b <-> X a)\nG F b\n";
        let problem = Snapshot::new(Language::Ltl, text, &Default::default()).specification.unwrap().problem;
        let explain_with = |solver| explain(solver, &problem, Player::Environment, &Budget::default(), &|_| {});
        assert!(matches!(explain_with(&PortfolioSolver), Ending::Explained));
        assert!(matches!(explain_with(&DisagreeingSolver), Ending::Refuted(error) if error.contains("injected")));
    }
}
