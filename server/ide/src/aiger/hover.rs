//! What a number of a circuit stands for.

use super::{Circuit, Line};
use crate::navigation::Hover;

/// The gates that one formula spells out. The others are named by their literals.
const GATES: usize = 12;

const HEADER: [(&str, &str); 6] = [
    ("ASCII AIGER.", "The header is `aag M I L O A`. A literal is twice a variable, plus 1 if it is negated."),
    ("M.", "The largest variable."),
    ("I.", "The number of inputs. Each has a line with its literal."),
    ("L.", "The number of latches. Each has a line with its literal, its next value and perhaps its first value."),
    ("O.", "The number of outputs. Each has a line with its value."),
    ("A.", "The number of AND gates. Each has a line with its literal and its two operands."),
];

impl Circuit {
    /// What to show at `offset`.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let (line, (place, word)) = (self.line_of(offset), self.word_at(offset)?);
        let mut hover = Hover::new(word);
        if line == self.netlist.header {
            let (label, sentence) = HEADER.get(place)?;
            hover.labelled(label, "");
            hover.say(sentence);
            return Some(hover);
        }
        match *self.lines.get(&line)? {
            Line::Symbol(named) => self.entry(*self.lines.get(&named)?, &mut hover),
            output @ Line::Output(_) => self.entry(output, &mut hover),
            _ => self.literal(self.literal_at(offset)?.1, &mut hover),
        }
        hover.finish()
    }

    fn literal(&self, literal: u32, hover: &mut Hover) {
        match self.defined(literal) {
            None if literal < 2 => hover.labelled("Constant", &self.formula(literal, &mut 0)),
            None => hover.labelled("Undefined.", &format!("No input, latch or gate has the literal {}.", literal & !1)),
            Some(entry) => {
                if literal % 2 == 1 {
                    hover.labelled("Negation", &format!("of literal {}:", literal - 1));
                }
                self.entry(entry, hover);
            }
        }
    }

    fn entry(&self, entry: Line, hover: &mut Hover) {
        let spelt = |literal| self.formula(literal, &mut GATES.clone());
        let (label, words, code) = match entry {
            Line::Input(index) => (format!("Input {index}."), "", spelt(self.netlist.inputs[index].literal)),
            Line::Output(index) => {
                let output = &self.netlist.outputs[index];
                let name = output.name.clone().unwrap_or_else(|| format!("o{index}"));
                (format!("Output {index}."), "", format!("{name} = {}", spelt(output.literal)))
            }
            Line::Latch(index) => {
                let [itself, next, first] = self.netlist.latches[index].literals;
                let starts = ["It starts low.", "It starts high.", "It starts at any value."][first.min(2) as usize];
                (format!("Latch {index}."), starts, format!("next({}) = {}", spelt(itself), spelt(next)))
            }
            Line::Gate(index) => {
                let itself = self.netlist.gates[index].literals[0];
                ("AND gate.".into(), "", format!("gate{itself} = {}", spelt(itself)))
            }
            Line::Symbol(_) => return,
        };
        hover.labelled(&label, words);
        hover.code("text", &code);
    }

    /// `literal` in terms of inputs and latches, with as many gates spelt out as `gates` allows.
    fn formula(&self, literal: u32, gates: &mut usize) -> String {
        let sign = if literal % 2 == 1 { "!" } else { "" };
        let name = match self.defined(literal) {
            _ if literal < 2 => return (literal == 1).to_string(),
            Some(Line::Input(index)) => self.netlist.inputs[index].name.clone().unwrap_or_else(|| format!("i{index}")),
            Some(Line::Latch(index)) => {
                self.netlist.latch_names.get(&index).cloned().unwrap_or_else(|| format!("l{index}"))
            }
            Some(Line::Gate(index)) if *gates > 0 => {
                *gates -= 1;
                let [_, left, right] = self.netlist.gates[index].literals;
                let both = [left, right].map(|operand| self.formula(operand, gates)).join(" && ");
                if sign.is_empty() { both } else { format!("({both})") }
            }
            Some(Line::Gate(_)) => format!("gate{}", literal & !1),
            _ => format!("undefined{}", literal & !1),
        };
        format!("{sign}{name}")
    }
}
