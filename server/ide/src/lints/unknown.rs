//! Quick fixes for a name that is not declared: take the one that was meant, or declare it.

use ltlsp_logic::Player;
use ltlsp_syntax::tree::{Domain, ExprId, Infix, Kind, Shape, Symbol};
use ltlsp_syntax::{Code, Diagnostic, Fix, Language, Syntax, TextEdit, is_tlsf_name};
use rustc_hash::FxHashMap;

use super::MOST;
use crate::Snapshot;
use crate::edits;

/// What the uses of a TLSF name say that it is. Of two, the later in this list wins.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Signal,
    /// A bus that is indexed up to this number.
    Bits(i64),
    /// A bus that is indexed below this name or number.
    Bus(String),
    Number,
    /// A function, which only its author can define.
    Called,
}

/// Gives the errors about names their quick fixes.
pub(super) fn add_fixes(snapshot: &Snapshot, diagnostics: &mut [Diagnostic]) {
    let language = snapshot.language();
    let about_names = |it: &&mut Diagnostic| matches!(it.code, Code::UnknownName | Code::SplitName);
    let mut usages = None;
    for diagnostic in diagnostics.iter_mut().filter(about_names).take(MOST) {
        let (span, advice) = (diagnostic.span, diagnostic.advice.as_deref().unwrap_or_default());
        let word = &snapshot.source()[span.range()];
        let change = |name: &str, text: String| Fix {
            title: format!("Change to `{name}`"),
            edits: vec![TextEdit::replace(span, text)],
        };
        if diagnostic.code == Code::SplitName {
            let spellings = [format!("{} {}", &word[..1], &word[1..]), format!("\"{word}\"")];
            diagnostic.fixes.extend(spellings.map(|spelling| change(&spelling, spelling.clone())));
            continue;
        }
        let Some(name) = diagnostic.message.strip_suffix(" is not declared").and_then(quoted) else { continue };
        // In `.ltl`, operators may be joined to the name.
        let operators = word.strip_suffix(name).unwrap_or_default();
        let spell = |name: &str| if language == Language::Ltl { ltl_spelling(name) } else { name.to_owned() };
        if let Some(meant) = quoted(advice) {
            let gap = if operators.is_empty() { "" } else { " " };
            diagnostic.fixes.push(change(meant, format!("{operators}{gap}{}", spell(meant))));
        }
        let declarations = match language {
            Language::Tlsf => {
                let usages = usages.get_or_insert_with(|| usages_of(snapshot));
                declare(snapshot, name, snapshot.syntax.symbol(name).and_then(|symbol| usages.get(&symbol)))
            }
            _ => SIDES.map(|(driver, noun, _)| (noun, vec![list(snapshot, driver, &spell(name))])).into(),
        };
        let title = |noun| format!("Declare `{name}` as {noun}");
        diagnostic.fixes.extend(declarations.into_iter().map(|(noun, edits)| Fix { title: title(noun), edits }));
    }
}

const SIDES: [(Player, &str, &str); 2] =
    [(Player::Environment, "an input", "INPUTS"), (Player::System, "an output", "OUTPUTS")];

/// The code that a message or its advice quotes.
fn quoted(message: &str) -> Option<&str> {
    Some(message.split_once('`')?.1.rsplit_once('`')?.0)
}

fn ltl_spelling(name: &str) -> String {
    let is_plain = is_tlsf_name(name) && !matches!(name, "M" | "V" | "xor" | "assume");
    if is_plain && !name.bytes().all(|letter| b"FGX".contains(&letter)) {
        name.to_owned()
    } else {
        ltlsp_spec::print::quoted(name)
    }
}

/// Adds a name to a list of a `.ltl` file.
fn list(snapshot: &Snapshot, driver: Player, name: &str) -> TextEdit {
    let (text, directive) = (snapshot.source(), if driver == Player::System { ".outputs" } else { ".inputs" });
    match snapshot.syntax.ports.iter().rfind(|port| port.driver == driver) {
        Some(last) => TextEdit::insert(last.span.end, format!(" {name}")),
        None => {
            TextEdit::insert(text.len() - text.trim_start_matches('\u{feff}').len(), format!("{directive} {name}\n"))
        }
    }
}

fn declare(snapshot: &Snapshot, name: &str, usage: Option<&Usage>) -> Vec<(&'static str, Vec<TextEdit>)> {
    let entry = match usage.unwrap_or(&Usage::Signal) {
        Usage::Signal => name.to_owned(),
        Usage::Bits(last) => format!("{name}[{}]", last.saturating_add(1)),
        Usage::Bus(width) => format!("{name}[{width}]"),
        Usage::Number => {
            let edits = edits::append(snapshot, ["GLOBAL", "PARAMETERS"], &format!("{name} = 2"));
            return Vec::from_iter(edits.map(|edits| ("a parameter", edits)));
        }
        Usage::Called => return Vec::new(),
    };
    let sides = SIDES.into_iter();
    sides.filter_map(|(_, noun, section)| Some((noun, edits::append(snapshot, ["MAIN", section], &entry)?))).collect()
}

fn usages_of(snapshot: &Snapshot) -> FxHashMap<Symbol, Usage> {
    let syntax = &snapshot.syntax;
    let mut usages = FxHashMap::default();
    let mut note = |id: ExprId, usage: Usage| {
        if let Some(name) = syntax.name(syntax.bare(id)) {
            let known = usages.entry(name.symbol).or_insert(Usage::Signal);
            *known = usage.max(known.clone());
        }
    };
    syntax.ports.iter().for_each(|port| {
        if let Shape::Bus(width) = port.shape {
            note(width, Usage::Number)
        }
    });
    let clauses = syntax.definitions.iter().flat_map(|definition| &definition.clauses).map(|clause| clause.value);
    // A big operator comes before its body, so the latest binder of a name is the one that an index means.
    let mut bounds = FxHashMap::default();
    for id in clauses.chain(syntax.entries.iter().map(|entry| entry.formula)).flat_map(|root| syntax.walk(root)) {
        match syntax[id].kind {
            Kind::Call { function, .. } => note(function, Usage::Called),
            Kind::Infix(Infix::Arithmetic(_), numbers) | Kind::Bounded { steps: numbers, .. } => {
                numbers.into_iter().for_each(|number| note(number, Usage::Number));
            }
            Kind::Big(_, ref binders, _) => {
                for binder in binders {
                    if let Domain::Interval([(low, _), (high, is_included)]) = binder.domain {
                        [low, high].into_iter().for_each(|end| note(end, Usage::Number));
                        bounds.insert(binder.name.symbol, width_for(syntax, high, is_included));
                    }
                }
            }
            Kind::Index([bus, index]) => {
                note(index, Usage::Number);
                let bound = syntax.name(index).and_then(|name| bounds.get(&name.symbol).cloned().flatten());
                let last = if let Kind::Number(last) = syntax[index].kind { last } else { 1 };
                note(bus, bound.unwrap_or(Usage::Bits(last)));
            }
            _ => {}
        }
    }
    usages
}

/// The bus that an index running up to `high` needs, if that is a number or a global name.
fn width_for(syntax: &Syntax, high: ExprId, is_included: bool) -> Option<Usage> {
    match syntax[high].kind {
        Kind::Number(high) => Some(Usage::Bits(high - i64::from(!is_included))),
        Kind::Name(symbol) if syntax.definitions.iter().take(MOST).any(|it| it.name.symbol == symbol) => {
            Some(Usage::Bus(format!("{}{}", &syntax[symbol], if is_included { " + 1" } else { "" })))
        }
        _ => None,
    }
}
