//! The values of expressions, and insisting on one kind of them.

use ltlsp_logic::{Ltl, Node};
use ltlsp_syntax::tree::ExprId;
use ltlsp_syntax::{Code, Diagnostic, Language};

use super::{Evaluated, Expander, Stop};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Value {
    Number(i64),
    /// Truth values are formulas too.
    Formula(Ltl),
    /// An index into the ports.
    Bus(u32),
    /// An index into the interned sets.
    Set(u32),
    /// An enumeration, and one of its values.
    Variant(u32, u32),
}

impl Value {
    pub fn truth(value: bool) -> Self {
        Self::Formula(Ltl::constant(value))
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Formula(_) => "a formula",
            Self::Bus(_) => "a bus",
            Self::Set(_) => "a set",
            Self::Variant(..) => "a value of an enumeration",
        }
    }
}

impl Expander<'_> {
    pub(super) fn formula(&mut self, id: ExprId) -> Evaluated<Ltl> {
        match self.value(id)? {
            Value::Formula(formula) => Ok(formula),
            Value::Number(bit @ (0 | 1)) if self.syntax.language != Language::Tlsf => Ok(Ltl::constant(bit == 1)),
            other => Err(self.mismatch(id, "a formula", other)),
        }
    }

    pub(super) fn number(&mut self, id: ExprId) -> Evaluated<i64> {
        match self.value(id)? {
            Value::Number(number) => Ok(number),
            other => Err(self.mismatch(id, "a number", other)),
        }
    }

    /// Two operands that are both no numbers are one mistake: the operator.
    pub(super) fn numbers(&mut self, operands: [ExprId; 2]) -> Evaluated<[i64; 2]> {
        match self.both(operands, Self::value)? {
            [Value::Number(left), Value::Number(right)] => Ok([left, right]),
            [Value::Number(_), right] => Err(self.mismatch(operands[1], "a number", right)),
            [left, _] => Err(self.mismatch(operands[0], "a number", left)),
        }
    }

    pub(super) fn set(&mut self, id: ExprId) -> Evaluated<u32> {
        match self.value(id)? {
            Value::Set(set) => Ok(set),
            other => Err(self.mismatch(id, "a set", other)),
        }
    }

    pub(super) fn bus(&mut self, id: ExprId) -> Evaluated<u32> {
        match self.value(id)? {
            Value::Bus(port) => Ok(port),
            other => Err(self.mismatch(id, "a bus", other)),
        }
    }

    pub(super) fn mismatch(&mut self, id: ExprId, wanted: &str, found: Value) -> Stop {
        let advice = match (wanted, found) {
            ("a formula", Value::Bus(_)) => format!("name one bit, as in `{}[0]`", self.show(found)),
            ("a formula", Value::Number(_)) => "write `true` or `false`".to_owned(),
            ("a formula", Value::Variant(..)) => format!("compare a bus with it, as in `bus == {}`", self.show(found)),
            ("a number", Value::Bus(_)) => format!("its width is `SIZEOF {}`", self.show(found)),
            ("a number", Value::Set(_)) => "use `SIZE`, `MIN` or `MAX`".to_owned(),
            ("a number", _) => "use a number or a parameter; signals have no value during expansion".to_owned(),
            ("a bus", _) => "declare a bus with its width, as in `name[2];`".to_owned(),
            _ => "write a set, such as `{0, 1 .. n}`".to_owned(),
        };
        let message = format!("{wanted} is needed here, but this is {}", found.kind());
        self.fail(Diagnostic::new(Code::Type, self.syntax[id].span, message).advise(advice))
    }

    /// A value in a few characters.
    pub(super) fn show(&self, value: Value) -> String {
        let syntax = self.syntax;
        match value {
            Value::Number(number) => number.to_string(),
            Value::Formula(formula) => match self.formulas[formula] {
                Node::Constant(truth) => truth.to_string(),
                Node::Signal(signal) => self.signals[signal.index()].name.clone(),
                _ => "(...)".to_owned(),
            },
            Value::Bus(port) => syntax[syntax.ports[port as usize].name.symbol].to_owned(),
            Value::Set(_) => "{...}".to_owned(),
            Value::Variant(enumeration, variant) => {
                syntax[syntax.enumerations[enumeration as usize].variants[variant as usize].name.symbol].to_owned()
            }
        }
    }
}
