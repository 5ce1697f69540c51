//! BoSy's JSON: a few lists, whose formulas have the operators of `.ltl` and a precedence of their own.

use ltlsp_logic::{Player, Section, Timing};
use serde_json::{Deserializer, Value};

use super::regroup::regroup_as_bosy;
use super::{Lowering, span};
use crate::parse::Parser;
use crate::tree::{Name, Port, Shape};
use crate::{Code, Diagnostic, Language, Span, Syntax, closest};

/// The keys that a file must have.
const KEYS: [&str; 4] = ["semantics", "inputs", "outputs", "guarantees"];

pub(crate) fn bosy(text: &str, parser: &mut Parser) -> Syntax {
    let text = &blank_trailing_commas(text);
    let mut reader = Reader { text, syntax: Syntax::new(Language::Bosy), parser };
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    match serde_json::from_str::<Value>(&text[start..]) {
        Ok(Value::Object(_)) => reader.object(start + text[start..].find('{').unwrap_or_default()),
        Ok(_) => reader.wrong(Span::default(), "a BoSy specification is a JSON object", "start with `{`"),
        Err(error) => {
            let line: usize = text[start..].split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
            let at = text.floor_char_boundary(start + line + error.column().saturating_sub(1));
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |parts| parts.0);
            let span = (at..text.ceil_char_boundary(at + 1)).into();
            let diagnostic = Diagnostic::new(Code::Syntax, span, format!("this is not JSON: {cause}"));
            reader.syntax.report([diagnostic.advise("check the commas, quotes and brackets; JSON has no comments")]);
        }
    }
    reader.syntax
}

/// `text` with a space for each comma after the last member of a list or object. BoSy accepts those, and JSON does not.
fn blank_trailing_commas(text: &str) -> String {
    let mut blanked = text.to_owned();
    // The last two bytes outside strings and white space, with their offsets.
    let mut previous = [(0, b'['); 2];
    let mut bytes = text.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace());
    while let Some((offset, byte)) = bytes.next() {
        match (previous, byte) {
            ([(_, b'[' | b'{' | b',' | b':'), _], b']' | b'}') => {}
            ([_, (comma, b',')], b']' | b'}') => blanked.replace_range(comma..=comma, " "),
            (_, b'"') => {
                while bytes.find(|(_, byte)| matches!(byte, b'"' | b'\\')).is_some_and(|(_, byte)| byte == b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
        previous = [previous[1], (offset, byte)];
    }
    blanked
}

/// The values inside the object or array that opens at `open`, with their places; keys count as values.
/// The text is known to be JSON.
fn members(text: &str, open: usize) -> impl Iterator<Item = (Value, Span)> {
    let mut at = open + 1;
    std::iter::from_fn(move || {
        let start = text.len() - text[at..].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']).len();
        let mut values = Deserializer::from_str(&text[start..]).into_iter();
        let value = values.next()?.ok()?;
        at = start + values.byte_offset();
        Some((value, (start..at).into()))
    })
}

/// Where each byte of a string's `value`, and its end, stand in `text`, given where the string opens.
fn offsets(text: &str, quote: usize, value: &str) -> Vec<usize> {
    let mut at = quote + 1;
    let mut offsets = Vec::with_capacity(value.len() + 1);
    for character in value.chars() {
        offsets.extend(std::iter::repeat_n(at, character.len_utf8()));
        at += match text.as_bytes()[at..] {
            [b'\\', b'u', ..] => 6 * character.len_utf16(),
            [b'\\', ..] => 2,
            _ => character.len_utf8(),
        };
    }
    offsets.push(at);
    offsets
}

struct Reader<'a, 'p> {
    text: &'a str,
    syntax: Syntax,
    parser: &'a mut Parser<'p>,
}

impl Reader<'_, '_> {
    fn wrong(&mut self, span: Span, message: impl Into<String>, advice: impl Into<String>) {
        self.syntax.report([Diagnostic::new(Code::Header, span, message).advise(advice)]);
    }

    fn object(&mut self, open: usize) {
        let (mut seen, mut misspelt) = (Vec::new(), None);
        let mut members = members(self.text, open);
        while let (Some((Value::String(key), key_span)), Some((value, at))) = (members.next(), members.next()) {
            match key.as_str() {
                _ if seen.contains(&key) => self.wrong(key_span, format!("`{key}` is given twice"), "merge the two"),
                "semantics" => match value.as_str().map(str::to_ascii_lowercase).as_deref() {
                    Some("mealy") => self.syntax.semantics.timing = Timing::Mealy,
                    Some("moore") => self.syntax.semantics.timing = Timing::Moore,
                    _ => self.wrong(at, "this is not a semantics", "write \"mealy\" or \"moore\""),
                },
                "inputs" => self.names(&value, at, Player::Environment),
                "outputs" => self.names(&value, at, Player::System),
                "assumptions" => self.formulas(&value, at, Section::Assume),
                "guarantees" => {
                    self.syntax.anchor = key_span;
                    self.formulas(&value, at, Section::Guarantee);
                }
                "hyper" if !value.is_null() && !value.as_array().is_some_and(Vec::is_empty) => self.wrong(
                    key_span,
                    "the key `hyper` states HyperLTL properties, which ltlsp cannot synthesize",
                    "use BoSyHyper, or remove the key to solve the LTL properties alone",
                ),
                _ => {
                    misspelt = misspelt.or(closest(&key, ["assumptions"]).and(Some(key_span)));
                    continue;
                }
            }
            seen.push(key);
        }
        // The list may be left out, so ignoring a typo in its key would silently drop the assumptions.
        if let Some(key) = misspelt.filter(|_| !seen.iter().any(|key| key == "assumptions")) {
            self.wrong(key, "the key `assumptions` is missing", "correct this key, or add `\"assumptions\": []`");
        }
        for key in KEYS.iter().filter(|&key| !seen.iter().any(|seen| seen == key)) {
            let example = if *key == "semantics" { "\"mealy\"" } else { "[]" };
            self.wrong(
                (open..open + 1).into(),
                format!("the key `{key}` is missing"),
                format!("add `\"{key}\": {example}`"),
            );
        }
    }

    /// The strings of a list. It reports whatever else it finds.
    fn strings(&mut self, list: &Value, at: Span) -> Vec<(String, Span)> {
        if !list.is_array() {
            self.wrong(at, "this is not a list", "write `[\"...\", \"...\"]`");
            return Vec::new();
        }
        let mut strings = Vec::new();
        for (value, span) in members(self.text, at.start) {
            match value {
                Value::String(string) => strings.push((string, span)),
                _ => self.wrong(span, "this is not a string", "put it in double quotes"),
            }
        }
        strings
    }

    fn names(&mut self, list: &Value, at: Span, driver: Player) {
        self.syntax.listed.extend(list.is_array().then_some(driver));
        for (name, span) in self.strings(list, at) {
            let name = Name { symbol: self.syntax.intern(&name), span };
            self.syntax.ports.push(Port { name, driver, shape: Shape::Signal, span: name.span });
        }
    }

    fn formulas(&mut self, list: &Value, at: Span, section: Section) {
        for (formula, place) in self.strings(list, at) {
            let known = (self.syntax.expressions.len(), self.syntax.diagnostics.len());
            let line = formula.replace(['\r', '\n'], " ");
            let Some(tree) = self.parser.tree(&line, None) else { return };
            let mut lowering = Lowering::new(&line, &tree, &mut self.syntax, None);
            let mut fault = Some(Span::from(0..0));
            lowering.children(|this, node| {
                let entry_count = this.syntax.entries.len();
                if node.kind() == "guarantee" {
                    this.line(node, section);
                }
                fault = (this.syntax.entries.len() == entry_count).then(|| span(node));
            });
            if let Some(fault) = fault.or(lowering.syntax.comments.pop()) {
                lowering.error(fault, "this is not a formula", "write one formula in each string, and nothing else");
            }
            lowering.finish();
            regroup_as_bosy(&mut self.syntax.expressions, known.0);

            let offsets = offsets(self.text, place.start, &formula);
            let shift = |span: &mut Span| *span = (offsets[span.start]..offsets[span.end]).into();
            self.syntax.comments.clear();
            self.syntax.status = None;
            self.syntax.expressions[known.0..].iter_mut().for_each(|expr| shift(&mut expr.span));
            for diagnostic in &mut self.syntax.diagnostics[known.1..] {
                shift(&mut diagnostic.span);
                // An edit would have to write JSON.
                diagnostic.fixes.clear();
                diagnostic.related.iter_mut().for_each(|related| shift(&mut related.span));
            }
        }
    }
}
