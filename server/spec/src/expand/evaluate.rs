//! The value of each form of expression.

use ltlsp_logic::{Binary, Ltl, Unary, deeper};
use ltlsp_syntax::tree::{Arithmetic, Binder, ExprId, Fold, Infix, Junction, Kind};
use ltlsp_syntax::{Code, Diagnostic, Language, Span};

use super::{Evaluated, Expander, Stop, Value};
use crate::limits;
use crate::resolve::Meaning;
use crate::words::Atom;

impl Expander<'_> {
    pub(super) fn value(&mut self, id: ExprId) -> Evaluated<Value> {
        let id = self.syntax.bare(id);
        let span = self.syntax[id].span;
        self.spend(1, span)?;
        // Half of all expressions are such leaves, and they need no look at the stack.
        match self.names.meanings[id.index()] {
            Meaning::Local(slot) => Ok(self.locals[self.frame + slot as usize]),
            Meaning::Port(port) => self.port(port, span),
            _ => deeper(|| self.evaluate(id)),
        }
    }

    fn evaluate(&mut self, id: ExprId) -> Evaluated<Value> {
        let span = self.syntax[id].span;
        Ok(match &self.syntax[id].kind {
            Kind::Name(symbol) | Kind::Quoted(symbol) => match self.names.meanings[id.index()] {
                Meaning::Unresolved | Meaning::Enumeration(_) => return Err(Stop::Failed),
                Meaning::Local(_) | Meaning::Port(_) => unreachable!("`value` has taken these"),
                Meaning::Definition(definition) => self.call(definition, Vec::new(), span)?,
                Meaning::Variant(enumeration, variant) => Value::Variant(enumeration, variant),
                Meaning::Word { operators, atom } => {
                    self.word(&self.syntax[*symbol][..operators as usize], atom, false, span)?
                }
            },
            &Kind::Number(number) => Value::Number(number),
            &Kind::Truth(truth) => Value::truth(truth),
            Kind::Otherwise | Kind::Wildcard => return Err(Stop::Failed),
            Kind::Broken(parts) => return self.each(parts, Self::value).and(Err(Stop::Failed)),
            &Kind::Parenthesized(inner) => self.value(inner)?,
            Kind::Set(members) => {
                let members = self.each(members, Self::value)?;
                self.set_of(members)
            }
            Kind::Progression(terms) => self.progression(terms, span)?,
            Kind::Call { function, arguments, .. } => {
                let arguments = self.each(arguments, Self::value)?;
                let Meaning::Definition(definition) = self.names.meanings[function.index()] else {
                    return Err(Stop::Failed);
                };
                self.call(definition, arguments, span)?
            }
            &Kind::Index([bus, index]) => Value::Formula(self.bit(bus, index, span)?),
            // A postfix negation applies to the signal alone: `Ga=0` is `G !a`.
            &Kind::Unary(Unary::Not, operand)
                if let Meaning::Word { operators: operators @ 1.., atom } = self.names.meanings[operand.index()]
                    && let Some(word) = self.syntax.name(operand).filter(|word| word.span.start == span.start) =>
            {
                self.word(&self.syntax[word.symbol][..operators as usize], atom, true, span)?
            }
            &Kind::Unary(operator, operand) => {
                let operand = self.formula(operand)?;
                Value::Formula(self.formulas.unary(operator, operand))
            }
            &Kind::Measure(measure, operand) => self.measure(measure, operand)?,
            &Kind::Bounded { operator, strong, steps, operand } => {
                Value::Formula(self.bounded(operator, strong, steps, operand)?)
            }
            &Kind::Infix(operator, operands) => self.infix(operator, operands, span)?,
            Kind::Junction(junction, operands) => {
                let operands = self.each(operands, Self::formula)?;
                Value::Formula(self.join(*junction, operands))
            }
            Kind::Big(fold, binders, body) => self.big(*fold, binders, *body, span)?,
        })
    }

    fn word(&mut self, operators: &str, atom: Atom, is_negated: bool, span: Span) -> Evaluated<Value> {
        let mut formula = match atom {
            Atom::Signal(signal) | Atom::NegatedSignal(signal) => self.formulas.signal(signal),
            Atom::Truth(truth) => Ltl::constant(truth),
        };
        if is_negated != matches!(atom, Atom::NegatedSignal(_)) {
            formula = self.formulas.not(formula);
        }
        for letter in operators.bytes().rev() {
            self.spend(1, span)?;
            let operator = match letter {
                b'F' => Unary::Finally,
                b'G' => Unary::Globally,
                _ => Unary::Next,
            };
            formula = self.formulas.unary(operator, formula);
        }
        Ok(Value::Formula(formula))
    }

    pub(super) fn join(&mut self, junction: Junction, operands: impl IntoIterator<Item = Ltl>) -> Ltl {
        match junction {
            Junction::And => self.formulas.and(operands),
            Junction::Or => self.formulas.or(operands),
        }
    }

    fn bound(&mut self, id: ExprId) -> Evaluated<i64> {
        let (bound, span) = (self.number(id)?, self.syntax[id].span);
        if bound <= limits::BOUND {
            return Ok(bound);
        }
        let message = format!("{bound} steps are past the limit of {}", limits::BOUND);
        Err(self.fail(Diagnostic::new(Code::Limit, span, message).advise("use a smaller bound")))
    }

    fn bounded(&mut self, operator: Unary, strong: bool, steps: [ExprId; 2], operand: ExprId) -> Evaluated<Ltl> {
        // A single bound stands for both ends. Evaluating it twice would double the work at each level of nesting.
        let ends =
            if steps[0] == steps[1] { self.bound(steps[0]).map(|end| [end; 2]) } else { self.both(steps, Self::bound) };
        let (mut formula, [first, last]) = (self.formula(operand)?, ends?);
        let span = self.syntax[steps[0]].span;
        if first < 0 || last < first && self.syntax.language != Language::Tlsf {
            let message = if first < 0 {
                format!("{first} is not a number of steps")
            } else {
                "these bounds are reversed".to_owned()
            };
            return Err(self.fail(Diagnostic::new(Code::Evaluation, span, message).advise("steps count up from 0")));
        }
        let step = match operator {
            Unary::Previous | Unary::Once | Unary::Historically => Unary::Previous,
            _ if strong => Unary::StrongNext,
            _ => Unary::Next,
        };
        self.spend(last.max(0) as usize, span)?;
        let mut shifted = Vec::new();
        for distance in 0..=last {
            formula = if distance == 0 { formula } else { self.formulas.unary(step, formula) };
            shifted.extend((distance >= first).then_some(formula));
        }
        Ok(self
            .join(if matches!(operator, Unary::Finally | Unary::Once) { Junction::Or } else { Junction::And }, shifted))
    }

    fn infix(&mut self, operator: Infix, operands: [ExprId; 2], span: Span) -> Evaluated<Value> {
        let order = |this: &mut Self, holds: fn(&i64, &i64) -> bool| {
            this.numbers(operands).map(|[left, right]| Value::truth(holds(&left, &right)))
        };
        Ok(match operator {
            Infix::Logic(operator) => {
                let [left, right] = self.both(operands, Self::formula)?;
                Value::Formula(self.formulas.binary(operator, left, right))
            }
            Infix::Xor => {
                let [left, right] = self.both(operands, Self::formula)?;
                let same = self.formulas.binary(Binary::Iff, left, right);
                Value::Formula(self.formulas.not(same))
            }
            Infix::Arithmetic(operator) => {
                let [left, right] = self.numbers(operands)?;
                Value::Number(self.arithmetic(operator, left, right, span)?)
            }
            Infix::Set(operator) => {
                let [left, right] = self.both(operands, Self::set)?;
                Value::Set(self.combine(operator, &[left, right], span)?)
            }
            Infix::Equal => Value::Formula(self.equal(operands, span)?),
            Infix::Unequal => match self.equal(operands, span)? {
                same @ (Ltl::TRUE | Ltl::FALSE) => Value::truth(same == Ltl::FALSE),
                same => Value::Formula(self.formulas.not(same)),
            },
            Infix::Less => order(self, i64::lt)?,
            Infix::AtMost => order(self, i64::le)?,
            Infix::Greater => order(self, i64::gt)?,
            Infix::AtLeast => order(self, i64::ge)?,
            Infix::Member => match self.both(operands, Self::value)? {
                [member, Value::Set(set)] => Value::truth(self.sets[set as usize].binary_search(&member).is_ok()),
                [_, other] => {
                    let message = format!("this tests membership in a set, but its right side is {}", other.kind());
                    let advice = "write a set there, or `<->` if you meant an equivalence";
                    return Err(self.fail(Diagnostic::new(Code::Type, span, message).advise(advice)));
                }
            },
            Infix::Match | Infix::Colon => return Err(Stop::Failed),
        })
    }

    fn equal(&mut self, operands: [ExprId; 2], span: Span) -> Evaluated<Ltl> {
        match self.both(operands, Self::value)? {
            [Value::Bus(port), Value::Variant(enumeration, variant)]
            | [Value::Variant(enumeration, variant), Value::Bus(port)] => {
                self.has_value(port, enumeration, variant, span)
            }
            [left @ Value::Number(_), right @ Value::Number(_)]
            | [left @ Value::Set(_), right @ Value::Set(_)]
            | [left @ Value::Variant(..), right @ Value::Variant(..)]
            | [left @ Value::Formula(Ltl::TRUE | Ltl::FALSE), right @ Value::Formula(Ltl::TRUE | Ltl::FALSE)] => {
                Ok(Ltl::constant(left == right))
            }
            [left, right] => {
                let message = format!("{} cannot be compared with {}", left.kind(), right.kind());
                let advice =
                    "use `<->` between formulas; `==` is for numbers, sets, and a bus with a value of its enumeration";
                Err(self.fail(Diagnostic::new(Code::Type, span, message).advise(advice)))
            }
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: i64, right: i64, span: Span) -> Evaluated<i64> {
        // Rust rounds toward zero and TLSF toward minus infinity.
        let rounded_up = |remainder: i64| remainder != 0 && (remainder < 0) != (right < 0);
        let result = match operator {
            Arithmetic::Add => left.checked_add(right),
            Arithmetic::Subtract => left.checked_sub(right),
            Arithmetic::Multiply => left.checked_mul(right),
            Arithmetic::Divide => left.checked_rem(right).map(|rest| left / right - i64::from(rounded_up(rest))),
            Arithmetic::Modulo => {
                left.checked_rem(right).map(|rest| if rounded_up(rest) { rest + right } else { rest })
            }
        };
        result.ok_or_else(|| {
            self.fail(match right {
                0 => Diagnostic::new(Code::Evaluation, span, "this divides by zero")
                    .advise("guard against a divisor of 0"),
                _ => Diagnostic::new(Code::Limit, span, "the result does not fit in 64 bits")
                    .advise("use smaller numbers"),
            })
        })
    }

    fn big(&mut self, fold: Fold, binders: &[Binder], body: ExprId, span: Span) -> Evaluated<Value> {
        Ok(match fold {
            Fold::Junction(junction) => {
                let operands = self.instances(binders, body, Self::formula)?;
                Value::Formula(self.join(junction, operands))
            }
            Fold::Arithmetic(operator) => {
                let mut terms = self.instances(binders, body, Self::number)?.into_iter();
                let unit = i64::from(operator == Arithmetic::Multiply);
                Value::Number(terms.try_fold(unit, |total, term| self.arithmetic(operator, total, term, span))?)
            }
            Fold::Set(operator) => {
                let sets = self.instances(binders, body, Self::set)?;
                Value::Set(self.combine(operator, &sets, span)?)
            }
        })
    }

    /// The value of `body` under each binding.
    fn instances<T>(
        &mut self,
        binders: &[Binder],
        body: ExprId,
        evaluate: fn(&mut Self, ExprId) -> Evaluated<T>,
    ) -> Evaluated<Vec<T>> {
        let mut values = Vec::new();
        self.for_each_binding(binders, &mut |this| evaluate(this, body).map(|value| values.push(value)))?;
        Ok(values)
    }
}
