//! Sets, and the binders that run through them.

use ltlsp_logic::deeper;
use ltlsp_syntax::tree::{Binder, Domain, ExprId, Measure, SetOperator};
use ltlsp_syntax::{Code, Diagnostic, Span};

use super::{Evaluated, Expander, Value};

impl Expander<'_> {
    fn intern(&mut self, mut members: Vec<Value>) -> u32 {
        members.sort();
        members.dedup();
        self.sets.insert_full(members.into()).0 as u32
    }

    pub(super) fn set_of(&mut self, members: Vec<Value>) -> Value {
        Value::Set(self.intern(members))
    }

    /// The numbers from `first` to `last` by `step`, which is not 0.
    fn range(
        &mut self,
        first: i128,
        step: i128,
        last: i128,
        span: Span,
    ) -> Evaluated<impl Iterator<Item = Value> + use<>> {
        let count = ((last - first) * step.signum()).div_euclid(step.abs()) + 1;
        self.spend(usize::try_from(count.max(0)).unwrap_or(usize::MAX), span)?;
        Ok((0..count).map(move |index| Value::Number((first + index * step) as i64)))
    }

    pub(super) fn progression(&mut self, terms: &[ExprId; 3], span: Span) -> Evaluated<Value> {
        let terms = self.each(terms, Self::number)?;
        let [first, second, last] = [0, 1, 2].map(|index| i128::from(terms[index]));
        if first == second {
            let stuck = Diagnostic::new(Code::Evaluation, span, "this range has a step of 0");
            return Err(self.fail(stuck.advise("make its first two members differ")));
        }
        let members = self.range(first, second - first, last, span)?.collect();
        Ok(self.set_of(members))
    }

    /// Applies `operator` to `sets`, from left to right.
    pub(super) fn combine(&mut self, operator: SetOperator, sets: &[u32], span: Span) -> Evaluated<u32> {
        self.spend(sets.iter().map(|&set| self.sets[set as usize].len()).sum(), span)?;
        let members_of = |set: &u32| &self.sets[*set as usize];
        let members = match sets.split_first() {
            _ if operator == SetOperator::Union => sets.iter().flat_map(members_of).copied().collect(),
            Some((first, rest)) if operator == SetOperator::Intersection => {
                let in_all = |member: &Value| rest.iter().all(|set| members_of(set).binary_search(member).is_ok());
                members_of(first).iter().copied().filter(in_all).collect()
            }
            Some((first, rest)) => {
                let removed: rustc_hash::FxHashSet<_> = rest.iter().flat_map(members_of).collect();
                members_of(first).iter().copied().filter(|member| !removed.contains(member)).collect()
            }
            None => {
                let empty = Diagnostic::new(Code::Evaluation, span, "this operator has no value over an empty range");
                return Err(self.fail(empty.advise("give the binder at least one value")));
            }
        };
        Ok(self.intern(members))
    }

    pub(super) fn measure(&mut self, measure: Measure, operand: ExprId) -> Evaluated<Value> {
        if measure == Measure::Width {
            let port = self.bus(operand)?;
            return Ok(Value::Number(self.ports[port as usize]?.width.into()));
        }
        let set = self.set(operand)?;
        match (measure, &*self.sets[set as usize]) {
            (Measure::Size, members) => Ok(Value::Number(members.len() as i64)),
            // Numbers sort first.
            (Measure::Min, members @ [.., Value::Number(_)]) => Ok(members[0]),
            (_, &[.., greatest @ Value::Number(_)]) => Ok(greatest),
            _ => {
                let message = "this set is empty, or holds more than numbers";
                let unfit = Diagnostic::new(Code::Evaluation, self.syntax[operand].span, message);
                Err(self.fail(unfit.advise("`MIN` and `MAX` need a set of at least one number")))
            }
        }
    }

    /// Calls `visit` once for each choice of values for `binders`, with those values among the locals.
    pub(super) fn for_each_binding(
        &mut self,
        binders: &[Binder],
        visit: &mut dyn FnMut(&mut Self) -> Evaluated<()>,
    ) -> Evaluated<()> {
        let Some((binder, rest)) = binders.split_first() else { return visit(self) };
        let values: Box<dyn Iterator<Item = Value>> = match binder.domain {
            Domain::Set(set) => {
                let set = self.set(set)? as usize;
                self.spend(self.sets[set].len(), binder.name.span)?;
                Box::new(Vec::from(self.sets[set].clone()).into_iter())
            }
            Domain::Interval([(low, with_low), (high, with_high)]) => {
                let [first, last] = self.both([low, high], Self::number)?.map(i128::from);
                let span = self.syntax[low].span.to(self.syntax[high].span);
                Box::new(self.range(first + i128::from(!with_low), 1, last - i128::from(!with_high), span)?)
            }
        };
        for value in values {
            self.locals.push(value);
            let result = deeper(|| self.for_each_binding(rest, visit));
            self.locals.pop();
            result?;
        }
        Ok(())
    }
}
