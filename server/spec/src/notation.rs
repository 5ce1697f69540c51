//! Formulas as an author would write them.

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Unary, deeper};
use ltlsp_syntax::Language;

use crate::print::{infix, prefix};

/// How one text writes formulas.
///
/// Every infix operand of an operator gets parentheses, so TLSF and Spot group the result alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notation {
    /// Whose operators to use.
    pub language: Language,
    /// Each signal as a formula names it: `r[0]` for a bit of a bus, and in quotes where `.ltl` needs them.
    pub names: Vec<String>,
}

impl Notation {
    /// `formula` as source text. Text cannot share subformulas, so use [`Self::excerpt`] unless it is known to be small.
    pub fn write(&self, formulas: &Formulas, formula: Ltl) -> String {
        self.excerpt(formulas, formula, usize::MAX)
    }

    /// Like [`Self::write`], but what passes `limit` bytes is replaced by `…`, and costs no time.
    pub fn excerpt(&self, formulas: &Formulas, formula: Ltl, limit: usize) -> String {
        let mut writer = Writer { notation: self, formulas, limit, text: String::new() };
        writer.formula(formula);
        if writer.text.len() > limit {
            writer.text.truncate(writer.text.floor_char_boundary(limit));
            writer.text.push('…');
        }
        writer.text
    }
}

struct Writer<'a> {
    notation: &'a Notation,
    formulas: &'a Formulas,
    limit: usize,
    text: String,
}

impl Writer<'_> {
    fn formula(&mut self, formula: Ltl) {
        match &self.formulas[formula] {
            Node::Constant(truth) => self.text += if *truth { "true" } else { "false" },
            Node::Signal(signal) => self.text += &self.notation.names[signal.index()],
            &Node::Unary(operator, operand) => {
                self.text += if operator == Unary::Not { "!" } else { &prefix(operator, true)[1..] };
                self.operand(operand);
            }
            Node::Binary(Binary::StrongRelease, operands) if self.notation.language != Language::Ltl => {
                self.text += "!(!";
                self.chain(operands, " W !");
                self.text += ")";
            }
            Node::Binary(operator, operands) => self.chain(operands, infix(*operator)),
            Node::And(operands) => self.chain(operands, " && "),
            Node::Or(operands) => self.chain(operands, " || "),
        }
    }

    fn chain(&mut self, operands: &[Ltl], between: &str) {
        for (index, &operand) in operands.iter().enumerate() {
            if self.text.len() > self.limit {
                return;
            }
            self.text += if index == 0 { "" } else { between };
            self.operand(operand);
        }
    }

    fn operand(&mut self, formula: Ltl) {
        if self.text.len() <= self.limit {
            let is_infix = self.formulas[formula].operands().len() > 1;
            self.text += if is_infix { "(" } else { "" };
            deeper(|| self.formula(formula));
            self.text += if is_infix { ")" } else { "" };
        }
    }
}
