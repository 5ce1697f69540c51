//! Problems as text. Every formula is fully parenthesised, so no reader's precedence matters.

use ltlsp_logic::{Binary, Flavour, Ltl, Node, Player, Problem, Section, Timing, Unary, deeper};
use ltlsp_syntax::is_tlsf_name;
use rustc_hash::FxHashSet;
use serde_json::json;

use crate::{Specification, limits};

/// Why a format cannot say what a specification means.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Spot's syntax has no past.
    #[error("this format has no past operators; basic and smv have")]
    Past,
    /// The format is about infinite words.
    #[error("this format cannot say that words are finite; basic and json can")]
    Finite,
    /// The format is always read as Mealy.
    #[error("this format cannot say that the semantics is Moore; basic, bosy and json can")]
    Moore,
    /// TLSF has no quoted names.
    #[error("the signal {0:?} has no name in TLSF; rename it")]
    Name(String),
    /// BoSy has no quoted names, and its names start with a lower-case letter.
    #[error("the signal {0:?} has no name of its own in BoSy, even in lower case; rename it")]
    BosyName(String),
    /// The text would be too long.
    #[error("written out, the formulas pass the limit of {} MiB", limits::PRINTED_BYTES >> 20)]
    TooLong,
}

/// The names of the signals that `player` drives.
pub fn names(problem: &Problem, player: Player) -> Vec<&str> {
    problem.driven_by(player).map(|signal| problem.name(signal)).collect()
}

/// The signals, the semantics, and the goal in Spot's syntax.
pub fn json(problem: &Problem) -> Result<String, Refusal> {
    let mut object = interface(problem, &spell_signals(problem, str::to_owned));
    object["finite"] = problem.is_finite().into();
    object["formula"] =
        Printer::new(problem, Dialect::Spot, spell_signals(problem, quoted)).formula(problem.goal())?.into();
    Ok(format!("{object}\n"))
}

/// The name of each signal in BoSy: its own if BoSy can lex that, and else the same in lower case.
pub fn spell_bosy_signals(problem: &Problem) -> Result<Vec<String>, Refusal> {
    let spellings =
        spell_signals(problem, |name| if is_bosy_name(name) { name.to_owned() } else { name.to_lowercase() });
    let mut seen = FxHashSet::default();
    match spellings.iter().position(|spelling| !is_bosy_name(spelling) || !seen.insert(spelling)) {
        Some(index) => Err(Refusal::BosyName(problem.signals()[index].name.clone())),
        None => Ok(spellings),
    }
}

/// Whether both BoSy and our reader of its format take `name` as one name.
pub(crate) fn is_bosy_name(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
        && name.chars().all(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_')
        && !matches!(name, "true" | "false" | "exists" | "forall" | "xor" | "assume")
}

/// A BoSy specification, with the names of [`spell_bosy_signals`].
pub fn bosy(problem: &Problem) -> Result<String, Refusal> {
    let spellings = spell_bosy_signals(problem)?;
    let mut object = interface(problem, &spellings);
    let [assumptions, guarantees] = contract(Printer::new(problem, Dialect::Bosy, spellings))?;
    object["assumptions"] = assumptions.into();
    object["guarantees"] = guarantees.into();
    Ok(format!("{object:#}\n"))
}

/// A `.ltl` file.
pub fn ltl(problem: &Problem) -> Result<String, Refusal> {
    let [assumptions, guarantees] = contract(Printer::new(problem, Dialect::Spot, spell_signals(problem, word)))?;
    if problem.semantics().timing == Timing::Moore {
        return Err(Refusal::Moore);
    }
    let list = |player| names(problem, player).into_iter().map(|name| format!(" {}", word(name))).collect::<String>();
    let mut text = format!(".inputs{}\n.outputs{}\n", list(Player::Environment), list(Player::System));
    text.extend(assumptions.iter().flat_map(|line| ["assume ", line, "\n"]));
    text.extend(guarantees.iter().flat_map(|line| [line, "\n"]));
    Ok(text)
}

/// A TLSF file without `GLOBAL`, in forms that SyFCo reads too.
pub fn basic(specification: &Specification) -> Result<String, Refusal> {
    let Specification { problem, title, description, target, .. } = specification;
    if let Some(unfit) = problem.signals().iter().find(|signal| !is_tlsf_name(&signal.name)) {
        return Err(Refusal::Name(unfit.name.clone()));
    }
    let [title, description] = [title, description].map(|text| text.replace('"', "\\\""));
    let (timing, flavour) = (problem.semantics().timing, problem.semantics().flavour);
    let flavour = if flavour == Flavour::Standard { String::new() } else { format!(",{flavour:?}") };
    let target = target.map_or(timing, |target| target.0);
    let mut text = format!("INFO {{\n  TITLE:       \"{title}\"\n  DESCRIPTION: \"{description}\"\n");
    text += &format!("  SEMANTICS:   {timing:?}{flavour}\n  TARGET:      {target:?}\n}}\n\nMAIN {{\n");
    let mut section = |name: &str, entries: Vec<&str>| {
        text.extend(["  ", name, " {\n"]);
        text.extend(entries.into_iter().flat_map(|entry| ["    ", entry, ";\n"]));
        text += "  }\n";
    };
    section("INPUTS", names(problem, Player::Environment));
    section("OUTPUTS", names(problem, Player::System));
    let mut printer = Printer::new(problem, Dialect::Tlsf, spell_signals(problem, str::to_owned));
    use Section::{Assert, Assume, Guarantee, Initially, Preset, Require};
    for part in [Initially, Preset, Require, Assert, Assume, Guarantee] {
        let entries = problem.properties().iter().filter(|property| property.section == part);
        let entries: Vec<_> = entries.map(|property| printer.formula(property.formula)).collect::<Result<_, _>>()?;
        if !entries.is_empty() {
            section(&format!("{part:?}").to_uppercase(), entries.iter().map(String::as_str).collect());
        }
    }
    Ok(text + "}\n")
}

fn spell_signals(problem: &Problem, spell: fn(&str) -> String) -> Vec<String> {
    problem.signals().iter().map(|signal| spell(&signal.name)).collect()
}

fn interface(problem: &Problem, spellings: &[String]) -> serde_json::Value {
    let [inputs, outputs]: [Vec<_>; 2] = [Player::Environment, Player::System]
        .map(|player| problem.driven_by(player).map(|signal| &spellings[signal.index()]).collect());
    let semantics = if problem.semantics().timing == Timing::Mealy { "mealy" } else { "moore" };
    json!({"inputs": inputs, "outputs": outputs, "semantics": semantics})
}

/// Assumptions and guarantees, such that the problem is "if all of the first, then all of the second".
fn contract(mut printer: Printer) -> Result<[Vec<String>; 2], Refusal> {
    let problem = printer.problem;
    if problem.is_finite() {
        return Err(Refusal::Finite);
    }
    let has_preset = problem.properties().iter().any(|property| property.section == Section::Preset);
    // These owe something even when an assumption fails.
    if has_preset || problem.semantics().flavour == Flavour::Strict {
        return Ok([Vec::new(), vec![printer.formula(problem.goal())?]]);
    }
    let mut sides = [Vec::new(), Vec::new()];
    for property in problem.properties() {
        let text = printer.formula(property.formula)?;
        let is_owed = property.section.debtor() == Player::System;
        sides[usize::from(is_owed)].push(if property.section.is_invariant() { format!("(G {text})") } else { text });
    }
    Ok(sides)
}

/// A name in the double quotes of Spot's syntax.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A name in Spot's syntax, quoted unless every reader takes it as one name.
pub fn word(name: &str) -> String {
    let is_keyword = ["U", "W", "R", "V", "M", "xor", "assume", "tt", "ff", "last"].contains(&name)
        || crate::words::truth(name).is_some();
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic() && !matches!(c, 'F' | 'G' | 'X'))
        && !name.starts_with("WX")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain && !is_keyword { name.to_owned() } else { quoted(name) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Spot,
    Bosy,
    Tlsf,
}

struct Printer<'a> {
    problem: &'a Problem,
    dialect: Dialect,
    spellings: Vec<String>,
    /// The bytes of each formula that has been measured, and 0 for the others.
    lengths: Vec<usize>,
    /// The bytes of the formulas so far.
    printed: usize,
}

impl<'a> Printer<'a> {
    fn new(problem: &'a Problem, dialect: Dialect, spellings: Vec<String>) -> Self {
        Self { problem, dialect, spellings, lengths: vec![0; problem.formulas().count()], printed: 0 }
    }

    fn formula(&mut self, formula: Ltl) -> Result<String, Refusal> {
        let length = self.measure(formula)?;
        self.printed += length;
        if self.printed > limits::PRINTED_BYTES {
            return Err(Refusal::TooLong);
        }
        let mut text = String::with_capacity(length);
        self.print(formula, &mut text);
        Ok(text)
    }

    /// The length of a formula that can be printed. It visits a shared part once, so a refusal comes at once.
    fn measure(&mut self, formula: Ltl) -> Result<usize, Refusal> {
        let node = &self.problem.formulas()[formula];
        if self.lengths[formula.index()] > 0 {
            return Ok(self.lengths[formula.index()]);
        } else if node.is_past() && self.dialect != Dialect::Tlsf {
            return Err(Refusal::Past);
        }
        let [open, between, close] = self.frame(node).map(str::len);
        let mut length = open + between * node.operands().len().saturating_sub(1) + close;
        for &operand in node.operands() {
            length += deeper(|| self.measure(operand))?;
            if length > limits::PRINTED_BYTES {
                return Err(Refusal::TooLong);
            }
        }
        self.lengths[formula.index()] = length;
        Ok(length)
    }

    fn print(&self, formula: Ltl, text: &mut String) {
        let node = &self.problem.formulas()[formula];
        let [open, between, close] = self.frame(node);
        *text += open;
        for (index, &operand) in node.operands().iter().enumerate() {
            *text += if index == 0 { "" } else { between };
            deeper(|| self.print(operand, text));
        }
        *text += close;
    }

    /// What stands before, between and after the operands.
    fn frame(&self, node: &Node) -> [&str; 3] {
        match node {
            Node::Constant(truth) => [if *truth { "true" } else { "false" }, "", ""],
            Node::Signal(signal) => [&self.spellings[signal.index()], "", ""],
            Node::And(_) => ["(", " && ", ")"],
            Node::Or(_) => ["(", " || ", ")"],
            Node::Unary(operator, _) => [prefix(*operator, self.problem.is_finite()), "", ")"],
            // TLSF and BoSy have no `M`, and this spelling repeats neither operand.
            Node::Binary(Binary::StrongRelease, _) if self.dialect != Dialect::Spot => ["(! ((! ", ") W (! ", ")))"],
            Node::Binary(operator, _) => ["(", infix(*operator), ")"],
        }
    }
}

pub(crate) fn prefix(operator: Unary, is_finite: bool) -> &'static str {
    match operator {
        Unary::Not => "(! ",
        Unary::StrongNext if is_finite => "(X[!] ",
        Unary::Next | Unary::StrongNext => "(X ",
        Unary::Finally => "(F ",
        Unary::Globally => "(G ",
        Unary::Previous => "(Y ",
        Unary::Once => "(O ",
        Unary::Historically => "(H ",
    }
}

pub(crate) fn infix(operator: Binary) -> &'static str {
    match operator {
        Binary::Implies => " -> ",
        Binary::Iff => " <-> ",
        Binary::Until => " U ",
        Binary::WeakUntil => " W ",
        Binary::Release => " R ",
        Binary::StrongRelease => " M ",
        Binary::Since => " S ",
        Binary::Triggered => " T ",
    }
}
