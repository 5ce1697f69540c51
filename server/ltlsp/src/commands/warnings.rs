//! The warnings of `check`, for `synth`: the lints, and the vacuity warnings that a bounded amount of work can prove.

use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_explain::{Explanation, InternalError};
use ltlsp_ide::{Snapshot, Status};
use ltlsp_syntax::{Code, Diagnostic, Severity};

/// The counted work that the vacuity check always gets. What it proves within this is the same on every machine.
const MIN_VACUITY_WORK: Duration = Duration::from_micros(400);
/// The fraction of the run's time so far that the vacuity check gets in addition. The work meter omits the set-up of
/// each game, so small games take about ten times as long as they count.
const VACUITY_TIME_FRACTION: f64 = 0.004;

/// The errors and warnings of `snapshot` that need no verdict, without those whose code is `disabled`.
pub fn collect_lints(snapshot: &Snapshot, disabled: &[Code]) -> Vec<Diagnostic> {
    let mut diagnostics = ltlsp_ide::diagnostics(snapshot, &Status::Solving, &[], disabled);
    diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Hint);
    diagnostics
}

/// The vacuity warnings of a realizable `snapshot`. `budget` is that of the whole run.
pub fn find_vacuity_warnings(snapshot: &Snapshot, budget: &Budget) -> Result<Vec<Diagnostic>, InternalError> {
    let _span = tracing::debug_span!("vacuity").entered();
    let budget = budget.with_work_limit(MIN_VACUITY_WORK + budget.elapsed().mul_f64(VACUITY_TIME_FRACTION));
    let mut explanation = Explanation::default();
    if let Some(specification) = &snapshot.specification {
        ltlsp_explain::find_vacuity(&specification.problem, &budget, &mut |finding| explanation.record(finding))?;
    }
    tracing::debug!(work = ?budget.elapsed(), "checked for vacuity");
    Ok(ltlsp_ide::explanation::diagnostics(snapshot, &explanation))
}
