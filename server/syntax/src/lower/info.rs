//! The fields of TLSF's `INFO` block.

use ltlsp_logic::{Flavour, Semantics, Timing};
use tree_sitter::Node;

use super::tlsf::{Frame, Outline};
use super::{Lowering, excerpt, span};
use crate::{Code, Diagnostic, Span};

/// Each field, with an example of its value. `SEMANTICS` and `TARGET` are required.
const FIELDS: [(&str, &str); 5] = [
    ("TITLE", "\"a name\""),
    ("DESCRIPTION", "\"a sentence\""),
    ("SEMANTICS", "Mealy"),
    ("TARGET", "Mealy"),
    ("TAGS", "arbiter, small"),
];

impl<'a> Lowering<'a> {
    pub(super) fn info(&mut self, node: Node<'a>, outline: &mut Outline) {
        let mut frame = Frame::of(node);
        let mut seen: Vec<(&str, Span)> = Vec::new();
        let mut faults = Vec::new();
        let (mut stray, mut runaway) = (None, None);
        self.children(|this, child| {
            if frame.take(child) || !seen.is_empty() && this.source(span(child)) == ";" {
                return;
            }
            let mut tokens = Vec::new();
            this.children(|_, token| tokens.push(span(token)));
            let Some((&key, value)) = tokens.split_first().filter(|_| child.kind() == "field") else {
                stray = stray.or(Some(span(child)));
                return;
            };
            let name = this.source(key);
            if let Some(&(_, first)) = seen.iter().find(|field| field.0 == name) {
                let twice = Diagnostic::new(Code::Header, key, format!("{name} is given twice"));
                faults.push(twice.relate(first, "first here").advise("remove one"));
            } else {
                seen.push((name, key));
            }
            if this.field(name, value).is_none() {
                faults.push(wrong_value(name, span(child)));
            }
            let holds_a_key = |token: &Span| this.source(*token).split(['\r', '\n']).skip(1).any(starts_a_field);
            runaway = runaway.or(value.iter().copied().find(holds_a_key));
        });
        // A string without its closing quote runs into the next field, and turns the rest inside out.
        let quote = runaway
            .filter(|_| stray.is_some() || !faults.is_empty())
            .or(stray.filter(|&stray| self.source(stray) == "\""));
        if let Some(Span { start, .. }) = quote {
            self.error((start..start + 1).into(), "this string is never closed", "end it with `\"`");
        } else if let Some(stray) = stray {
            let after = self.text[..stray.start].trim_end();
            let key = after.trim_end_matches(char::is_alphabetic).len()..after.len();
            let at = if self.source(stray) == ":" && !key.is_empty() { key.into() } else { stray };
            let message = format!("{} is not a field of INFO", excerpt(self.source(at)));
            let advice = "the fields are TITLE, DESCRIPTION, SEMANTICS, TARGET and TAGS, each perhaps followed by `;`";
            self.report(Diagnostic::new(Code::Header, at, message).advise(advice));
        } else {
            for (name, example) in FIELDS[..4].iter().filter(|field| seen.iter().all(|seen| seen.0 != field.0)) {
                let code = if matches!(*name, "TITLE" | "DESCRIPTION") { Code::MissingField } else { Code::Header };
                let missing = Diagnostic::new(code, span(frame.name), format!("INFO has no {name}"));
                faults.push(missing.advise(format!("add `{name}: {example}`")));
            }
            self.report_all(faults);
        }
        // The odd quote may pair with a later one, and hide any declaration between them.
        if quote.or(stray).is_some() && self.text.find('}') < self.text.rfind('"') {
            self.doubted.push((node.end_byte()..self.text.len()).into());
        }
        outline.muted |= quote.or(stray).is_some();
        self.check_braces(frame, outline);
    }

    /// Stores a field, given the tokens after its name, unless they are no value for it.
    fn field(&mut self, name: &str, tokens: &[Span]) -> Option<()> {
        let words: Vec<_> = tokens.iter().map(|&token| self.source(token)).collect();
        let text = |string: &str| {
            Some(
                string
                    .strip_prefix('"')?
                    .strip_suffix('"')?
                    .replace("\\\"", "\"")
                    .replace("\r\n", "\n")
                    .replace('\r', "\n"),
            )
        };
        match (name, words.strip_prefix(&[":"])?) {
            ("TITLE", [string]) => self.syntax.title = text(string)?,
            ("DESCRIPTION", [string]) => self.syntax.description = text(string)?,
            ("TARGET", [word]) => self.syntax.target = Some((timing(word)?, tokens[1])),
            ("SEMANTICS", [word]) => {
                self.syntax.semantics = Semantics { timing: timing(word)?, flavour: Flavour::Standard }
            }
            ("SEMANTICS", [first, ",", second]) => {
                self.syntax.semantics = pair(first, second).or(pair(second, first))?
            }
            ("TAGS", tags) if tags.windows(2).all(|pair| (pair[0] == ",") != (pair[1] == ",")) => {}
            _ => return None,
        }
        Some(())
    }
}

fn starts_a_field(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| FIELDS.iter().any(|field| field.0 == key.trim()))
}

fn timing(word: &str) -> Option<Timing> {
    match word {
        "Mealy" => Some(Timing::Mealy),
        "Moore" => Some(Timing::Moore),
        _ => None,
    }
}

fn pair(machine: &str, flavour: &str) -> Option<Semantics> {
    let flavour = match flavour {
        "Strict" => Flavour::Strict,
        "Finite" => Flavour::Finite,
        _ => return None,
    };
    Some(Semantics { timing: timing(machine)?, flavour })
}

fn wrong_value(name: &str, span: Span) -> Diagnostic {
    let wanted = match name {
        "SEMANTICS" => "`Mealy` or `Moore`, perhaps with `,Strict` or `,Finite`",
        "TARGET" => "`Mealy` or `Moore`",
        "TAGS" => "names with commas between them",
        _ => "one string in double quotes",
    };
    let example = FIELDS.iter().find(|field| field.0 == name).map_or("", |field| field.1);
    Diagnostic::new(Code::Header, span, format!("{name} takes a colon and then {wanted}"))
        .advise(format!("write, for example, `{name}: {example}`"))
}
