//! Single values on demand, whatever errors the rest of the text has.

use ltlsp_logic::{Declaration, Formulas, Ltl};
use ltlsp_syntax::Syntax;
use ltlsp_syntax::tree::ExprId;

use super::{Expander, Value};
use crate::report::Report;
use crate::{Context, Notation, Resolution};

/// The steps that all questions to one probe may take together: an editor waits for the answer.
const STEPS: usize = 50_000;

/// Evaluates parts of a text. A question gets `None` if the part has an error or takes too long.
pub struct Probe<'a>(Expander<'a>);

impl<'a> Probe<'a> {
    /// Evaluates the parameters and the widths.
    pub fn new(syntax: &'a Syntax, resolution: &'a Resolution, context: &Context) -> Self {
        let mut expander = Expander::new(syntax, &resolution.names, context, Report::new(&[]));
        expander.most_steps = expander.most_steps.min(expander.steps.saturating_add(STEPS));
        Self(expander)
    }

    /// The width of one of [`Syntax::ports`].
    pub fn width(&self, port: usize) -> Option<u32> {
        Some(self.0.ports.get(port)?.ok()?.width)
    }

    fn definition(&mut self, index: usize) -> Option<Value> {
        let definition = &self.0.syntax.definitions[index];
        definition.arguments.is_empty().then(|| self.0.call(index as u32, Vec::new(), definition.name.span).ok())?
    }

    /// The value of one of [`Syntax::definitions`], if it is a number.
    pub fn number(&mut self, definition: usize) -> Option<i64> {
        if let Value::Number(number) = self.definition(definition)? { Some(number) } else { None }
    }

    /// The value of one of [`Syntax::definitions`] as source text, cut off after about `limit` bytes.
    pub fn text(&mut self, definition: usize, limit: usize) -> Option<String> {
        let value = self.definition(definition)?;
        let mut text = String::new();
        self.write(value, &self.notation(), limit, &mut text);
        Some(text)
    }

    fn write(&self, value: Value, notation: &Notation, limit: usize, text: &mut String) {
        match value {
            Value::Formula(formula) => *text += &notation.excerpt(self.formulas(), formula, limit),
            Value::Set(set) => {
                text.push('{');
                for (index, &member) in self.0.sets[set as usize].iter().enumerate() {
                    *text += if index == 0 { "" } else { ", " };
                    if text.len() > limit {
                        text.push('…');
                        break;
                    }
                    self.write(member, notation, limit, text);
                }
                text.push('}');
            }
            _ => *text += &self.0.show(value),
        }
    }

    /// The expansion of an entry, or of a part of one that no big operator encloses.
    pub fn formula(&mut self, id: ExprId) -> Option<Ltl> {
        self.0.formula(id).ok()
    }

    /// Whether the questions so far have used up its steps.
    pub fn is_exhausted(&self) -> bool {
        self.0.steps > self.0.most_steps
    }

    /// The arena of the formulas so far.
    pub fn formulas(&self) -> &Formulas {
        &self.0.formulas
    }

    /// The signals that they speak of.
    pub fn signals(&self) -> &[Declaration] {
        &self.0.signals
    }

    /// How to write them.
    pub fn notation(&self) -> Notation {
        self.0.notation()
    }
}
