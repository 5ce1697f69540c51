//! The truth of formulas on one word.

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_logic::{Binary, Formulas, Ltl, Node, Problem, Unary};

use crate::Lasso;

/// Whether `run` satisfies the goal as written. A run that marks no finite word does not satisfy a finite goal.
/// `order` lists the subformulas of the goal, operands first.
pub(crate) fn satisfies(problem: &Problem, order: &[Ltl], run: &Lasso, budget: &Budget) -> Result<bool, Exhausted> {
    Ok(run.truths_in(problem, order, budget)?.is_some_and(|truth| truth[problem.goal().index()]))
}

impl Lasso {
    /// The truth at step 0 of each subformula of the goal, by [`Ltl::index`]; none if a finite word is due and the
    /// run marks none.
    pub fn truths(&self, problem: &Problem, budget: &Budget) -> Result<Option<Vec<bool>>, Exhausted> {
        self.truths_in(problem, &problem.formulas().subformulas(problem.goal()), budget)
    }

    fn truths_in(&self, problem: &Problem, order: &[Ltl], budget: &Budget) -> Result<Option<Vec<bool>>, Exhausted> {
        let formulas = problem.formulas();
        if !problem.is_finite() {
            return on_lasso(formulas, order, self, budget).map(Some);
        }
        let evaluate = |length| Word { run: self, length, loop_start: None }.evaluate(formulas, order, budget);
        self.word_length().map(evaluate).transpose()
    }
}

/// The truth at step 0 of each formula in `order`, which lists operands first, by [`Ltl::index`].
pub(crate) fn on_lasso(
    formulas: &Formulas,
    order: &[Ltl],
    run: &Lasso,
    budget: &Budget,
) -> Result<Vec<bool>, Exhausted> {
    // Past operators repeat with the loop only after a while: one step for `Y`, one turn for the others.
    let mut settled = vec![0; formulas.count()];
    for &formula in order {
        let node = &formulas[formula];
        let own = match node {
            Node::Unary(Unary::Previous, _) => 1,
            _ => usize::from(node.is_past()) * run.period(),
        };
        settled[formula.index()] =
            own + node.operands().iter().map(|operand| settled[operand.index()]).max().unwrap_or(0);
    }
    let delay = settled.into_iter().max().unwrap_or(0);
    Word { run, length: run.steps.len() + delay, loop_start: Some(run.loop_start + delay) }
        .evaluate(formulas, order, budget)
}

/// The first steps of a run, which either loop or end the word.
struct Word<'a> {
    run: &'a Lasso,
    length: usize,
    loop_start: Option<usize>,
}

/// The value of `node` from its operands' and from its own at the neighbouring step, and the value that this
/// neighbour has beyond the word, which also picks the least or the greatest solution on a loop.
fn recurrence(node: &Node) -> (fn(bool, bool, bool) -> bool, bool) {
    match node {
        Node::Unary(Unary::Finally | Unary::Once, _) => (|a, _, own| a | own, false),
        Node::Unary(Unary::Globally | Unary::Historically, _) => (|a, _, own| a & own, true),
        Node::Binary(Binary::Until | Binary::Since, _) => (|a, b, own| b | (a & own), false),
        Node::Binary(Binary::WeakUntil, _) => (|a, b, own| b | (a & own), true),
        Node::Binary(Binary::StrongRelease, _) => (|a, b, own| b & (a | own), false),
        Node::Binary(Binary::Release | Binary::Triggered, _) => (|a, b, own| b & (a | own), true),
        _ => unreachable!("{node:?} is not a fixed point"),
    }
}

impl Word<'_> {
    fn evaluate(&self, formulas: &Formulas, order: &[Ltl], budget: &Budget) -> Result<Vec<bool>, Exhausted> {
        // Each formula has a row with one bit for each step.
        let width = self.length.div_ceil(64);
        if (8 * width).saturating_mul(formulas.count()) > budget.memory() {
            return Err(Exhausted::Memory);
        }
        let mut table = vec![0; width * formulas.count()];
        for (done, &formula) in order.iter().enumerate() {
            if done % 256 == 255 {
                budget.check()?;
            }
            let (earlier, rest) = table.split_at_mut(width * formula.index());
            self.fill(&mut rest[..width], &formulas[formula], |operand| &earlier[width * operand.index()..][..width]);
        }
        Ok(table.chunks(width).map(|row| row[0] & 1 == 1).collect())
    }

    fn fill<'a>(&self, row: &mut [u64], node: &Node, row_of: impl Fn(Ltl) -> &'a [u64]) {
        let at = |formula: Ltl, time: usize| row_of(formula)[time / 64] >> (time % 64) & 1 == 1;
        let words =
            |row: &mut [u64], word: &dyn Fn(usize) -> u64| (0..row.len()).for_each(|index| row[index] = word(index));
        let set = |row: &mut [u64], time: usize, value: bool| row[time / 64] |= u64::from(value) << (time % 64);
        let times = 0..self.length;
        match *node {
            Node::Constant(value) => row.fill(if value { !0 } else { 0 }),
            Node::Signal(signal) => {
                times.for_each(|time| set(row, time, self.run.steps[self.run.step_at(time)][signal.index()]));
            }
            Node::And(ref all) => words(row, &|index| all.iter().fold(!0, |word, &a| word & row_of(a)[index])),
            Node::Or(ref any) => words(row, &|index| any.iter().fold(0, |word, &a| word | row_of(a)[index])),
            Node::Unary(Unary::Not, a) => words(row, &|index| !row_of(a)[index]),
            Node::Binary(Binary::Implies, [a, b]) => words(row, &|index| !row_of(a)[index] | row_of(b)[index]),
            Node::Binary(Binary::Iff, [a, b]) => words(row, &|index| !(row_of(a)[index] ^ row_of(b)[index])),
            Node::Unary(Unary::Previous, a) => (1..self.length).for_each(|time| set(row, time, at(a, time - 1))),
            Node::Unary(operator @ (Unary::Next | Unary::StrongNext), a) => {
                (1..self.length).for_each(|time| set(row, time - 1, at(a, time)));
                set(row, self.length - 1, self.loop_start.map_or(operator == Unary::Next, |start| at(a, start)));
            }
            Node::Unary(_, a @ b) | Node::Binary(_, [a, b]) => {
                let (rule, mut own) = recurrence(node);
                let mut advance = |time| {
                    own = rule(at(a, time), at(b, time), own);
                    own
                };
                if node.is_past() {
                    times.for_each(|time| set(row, time, advance(time)));
                } else {
                    // One turn backwards settles the value at the loop's start.
                    (self.loop_start.unwrap_or(self.length)..self.length).rev().for_each(|time| _ = advance(time));
                    times.rev().for_each(|time| set(row, time, advance(time)));
                }
            }
        }
    }
}
