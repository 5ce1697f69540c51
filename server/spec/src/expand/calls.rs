//! Parameters, constants and functions, with their guards and patterns.

use ltlsp_logic::{Binary, Ltl, Node, Unary, deeper};
use ltlsp_syntax::tree::{Definition, ExprId, Infix, Junction, Kind};
use ltlsp_syntax::{Code, Diagnostic, Span, composed};
use rustc_hash::FxHashMap;

use super::{Evaluated, Expander, Stop, Value};
use crate::limits;

/// What remembering a call counts against [`limits::STEPS`].
const CALL_STEPS: usize = 10;

impl Expander<'_> {
    pub(super) fn set_parameters(&mut self, overrides: &[(String, i64)]) {
        let syntax = self.syntax;
        let parameters = || (0..).zip(&syntax.definitions).filter(|(_, definition)| definition.is_parameter);
        for (name, value) in overrides {
            if let Some((index, _)) =
                parameters().find(|(_, parameter)| syntax[parameter.name.symbol] == *composed(name))
            {
                self.results.insert((index, Box::default()), Some(Ok(Value::Number(*value))));
                continue;
            }
            let known: Vec<_> = parameters().map(|(_, parameter)| &syntax[parameter.name.symbol]).collect();
            let advice =
                if known.is_empty() { "it has none".to_owned() } else { format!("it has: {}", known.join(", ")) };
            let span = parameters().next().map_or(syntax.anchor, |(_, first)| first.name.span);
            let message = format!("this specification has no parameter `{name}`");
            self.fail(Diagnostic::new(Code::UnknownParameter, span, message).advise(advice));
        }
        for (index, parameter) in parameters() {
            if let Ok(value) = self.call(index, Vec::new(), parameter.name.span)
                && !matches!(value, Value::Number(_))
            {
                let stop = self.mismatch(parameter.clauses[0].value, "a number", value);
                self.results.insert((index, Box::default()), Some(Err(stop)));
            }
        }
    }

    /// Reports cycles among the constants that nothing uses. Their other faults may depend on parameters for which
    /// they were never meant.
    pub(super) fn find_idle_cycles(&mut self) {
        let is_idle = |&(index, definition): &(u32, &Definition)| {
            definition.arguments.is_empty() && !self.results.contains_key(&(index, Box::default()))
        };
        let idle: Vec<_> = (0..).zip(&self.syntax.definitions).filter(is_idle).collect();
        if !idle.is_empty() {
            let used = (self.formulas.clone(), self.atoms.clone());
            self.only = Some(Code::Recursion);
            for (index, constant) in idle {
                _ = self.call(index, Vec::new(), constant.name.span);
            }
            (self.formulas, self.atoms) = used;
        }
    }

    pub(super) fn call(&mut self, index: u32, arguments: Vec<Value>, span: Span) -> Evaluated<Value> {
        let definition = &self.syntax.definitions[index as usize];
        let key = (index, arguments.into_boxed_slice());
        let cause = match self.results.get(&key) {
            Some(&Some(result)) => return result,
            Some(None) => "depends on itself".to_owned(),
            None if definition.broken => return Err(Stop::Failed),
            None if self.calls.len() == limits::CALL_DEPTH => {
                format!("is still being called {} calls deep", limits::CALL_DEPTH)
            }
            None => {
                self.spend(CALL_STEPS, span)?;
                self.results.insert(key.clone(), None);
                let result = self.enter(definition, &key.1, span, Self::value);
                self.results.insert(key, Some(result));
                return result;
            }
        };
        let message = format!("the expansion does not terminate: `{}` {cause}", &self.syntax[definition.name.symbol]);
        let endless = Diagnostic::new(Code::Recursion, self.calls.first().copied().unwrap_or(span), message);
        self.fail(
            endless
                .relate(span, "it recurs here")
                .advise("add a guard that ends the recursion, such as `n == 0 : value`"),
        );
        Err(Stop::Abandoned)
    }

    /// Opens a call, and gives `evaluate` the clause that applies.
    pub(super) fn enter<T>(
        &mut self,
        definition: &Definition,
        arguments: &[Value],
        call: Span,
        evaluate: impl FnOnce(&mut Self, ExprId) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let outer = std::mem::replace(&mut self.frame, self.locals.len());
        self.locals.extend(arguments);
        self.calls.push(call);
        let result = self.clause(definition, call).and_then(|value| evaluate(self, value));
        self.calls.pop();
        self.locals.truncate(std::mem::replace(&mut self.frame, outer));
        result
    }

    /// The first clause whose guard holds, or else the first `otherwise`.
    fn clause(&mut self, definition: &Definition, call: Span) -> Evaluated<ExprId> {
        let syntax = self.syntax;
        let mut fallback = None;
        for clause in &definition.clauses {
            let holds = match clause.guard.map(|guard| (guard, &syntax[syntax.bare(guard)].kind)) {
                None => true,
                Some((_, Kind::Otherwise)) => {
                    fallback = fallback.or(Some(clause.value));
                    false
                }
                Some((_, &Kind::Infix(Infix::Match, [subject, pattern]))) => {
                    let subject = self.formula(subject)?;
                    self.matches(subject, pattern)?
                }
                Some((guard, _)) => self.guard(guard)?,
            };
            if holds {
                return Ok(clause.value);
            }
            self.locals.truncate(self.frame + definition.arguments.len());
        }
        if let Some(value) = fallback {
            return Ok(value);
        }
        let arguments: Vec<_> = self.locals[self.frame..].iter().map(|&value| self.show(value)).collect();
        let message = format!("no guard holds for `{}({})`", &syntax[definition.name.symbol], arguments.join(", "));
        let stuck = Diagnostic::new(Code::Evaluation, call, message).relate(definition.name.span, "defined here");
        Err(self.fail(stuck.advise("add a clause `otherwise : value`")))
    }

    /// Decides a guard. `&&` and `||` stop early, so that one test can protect the next.
    fn guard(&mut self, id: ExprId) -> Evaluated<bool> {
        if let Kind::Junction(junction, operands) = &self.syntax[self.syntax.bare(id)].kind {
            let decisive = *junction == Junction::Or;
            for &operand in operands {
                if deeper(|| self.guard(operand))? == decisive {
                    return Ok(decisive);
                }
            }
            return Ok(!decisive);
        }
        let formula = self.formula(id)?;
        if let Node::Constant(truth) = self.formulas[formula] {
            return Ok(truth);
        }
        let (parts, span) = (self.formulas.subformulas(formula), self.syntax[id].span);
        self.spend(parts.len(), span)?;
        let mut truths: FxHashMap<Ltl, bool> = FxHashMap::default();
        for part in parts {
            let truth = match &self.formulas[part] {
                Node::Constant(truth) => *truth,
                Node::Unary(Unary::Not, operand) => !truths[operand],
                Node::Binary(Binary::Implies, [left, right]) => !truths[left] || truths[right],
                Node::Binary(Binary::Iff, [left, right]) => truths[left] == truths[right],
                Node::And(operands) => operands.iter().all(|operand| truths[operand]),
                Node::Or(operands) => operands.iter().any(|operand| truths[operand]),
                _ => {
                    let open = Diagnostic::new(Code::Type, span, "a guard cannot depend on signals or time");
                    return Err(self.fail(
                        open.advise("guards are decided during expansion; use `->` for a condition on signals"),
                    ));
                }
            };
            truths.insert(part, truth);
        }
        Ok(truths[&formula])
    }

    /// Whether `subject` has the shape of `pattern`. It pushes the value of each of the pattern's names.
    fn matches(&mut self, subject: Ltl, pattern: ExprId) -> Evaluated<bool> {
        let pattern = &self.syntax[self.syntax.bare(pattern)];
        self.spend(1 + self.formulas[subject].operands().len(), pattern.span)?;
        let (subjects, patterns) = match (self.formulas[subject].clone(), &pattern.kind) {
            (_, Kind::Wildcard) => return Ok(true),
            (_, Kind::Name(_)) => {
                self.locals.push(Value::Formula(subject));
                return Ok(true);
            }
            (Node::Constant(truth), Kind::Truth(wanted)) => return Ok(truth == *wanted),
            (Node::Unary(operator, operand), Kind::Unary(wanted, inner)) if operator == *wanted => {
                (vec![operand], std::slice::from_ref(inner))
            }
            (Node::Binary(operator, operands), Kind::Infix(Infix::Logic(wanted), inner)) if operator == *wanted => {
                (operands.into(), &inner[..])
            }
            (Node::And(operands), Kind::Junction(junction @ Junction::And, inner))
            | (Node::Or(operands), Kind::Junction(junction @ Junction::Or, inner)) => {
                // Chains group to the left, so the first part of the shorter one stands for several of the other.
                let mut operands = operands.into_vec();
                while operands.len() < inner.len() {
                    match (self.formulas[operands[0]].clone(), junction) {
                        (Node::And(first), Junction::And) | (Node::Or(first), Junction::Or) => {
                            drop(operands.splice(..1, first))
                        }
                        _ => return Ok(false),
                    }
                }
                let first = self.join(*junction, operands.drain(..=operands.len() - inner.len()));
                operands.insert(0, first);
                (operands, &inner[..])
            }
            _ => return Ok(false),
        };
        for (subject, &pattern) in subjects.into_iter().zip(patterns) {
            if !deeper(|| self.matches(subject, pattern))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
