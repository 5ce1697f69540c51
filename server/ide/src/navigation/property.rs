//! What a hover says of the property under the cursor.

use ltlsp_logic::{Flavour, Formulas, Ltl, Node, Problem, Property, Section, Unary};
use ltlsp_patterns::recognise;
use ltlsp_spec::Notation;
use ltlsp_syntax::tree::{ExprId, Junction, Kind};

use super::class::{Class, class};
use super::grouping::grouping;
use super::hover::fence;
use super::{Hover, abridged};
use crate::Snapshot;

/// The bytes of one formula that are shown, and of all the lines of an expansion.
const LONGEST: usize = 600;
/// The conjuncts of an expansion that are shown.
const LINES: usize = 8;

/// Adds the grouping, expansion, class and pattern of the entry at `offset`, if there is a whole one.
pub(super) fn describe(snapshot: &Snapshot, offset: usize, hover: &mut Hover) {
    let Some((section, id)) = subject(snapshot, offset) else { return };
    let grouped = grouping(snapshot, id, LONGEST);
    hover.rule();
    hover.labelled(&format!("{}, read as", role(section)), "");
    hover.code(fence(snapshot), &grouped);

    let mut probe = snapshot.probe();
    let Some(written) = probe.formula(id) else {
        return hover.say(if probe.is_exhausted() {
            "It is too large to expand here."
        } else {
            "An error hides its expansion."
        });
    };
    let (mut formulas, notation) = (probe.formulas().clone(), probe.notation());
    let formula = if section.is_invariant() { formulas.unary(Unary::Globally, written) } else { written };
    let conjuncts = conjuncts(&mut formulas, formula);
    let expansion = expansion(&formulas, &conjuncts, &notation);
    let letters = |text: &str| text.replace([' ', '(', ')'], "");
    if letters(&expansion) != letters(&grouped) {
        hover.labelled("Expands to", "");
        hover.code(fence(snapshot), &expansion);
    }
    let semantics = snapshot.sound_part().problem.semantics();
    if semantics.flavour != Flavour::Finite {
        classify(&class(&formulas, formula), hover);
    }

    let problem = Problem::new(formulas, probe.signals().to_vec(), Vec::new(), semantics);
    let pattern = |formula| recognise(&problem, Property { section, formula }, |it| notation.names[it.index()].clone());
    let found =
        pattern(written).map(|whole| (whole, "")).or_else(|| Some((pattern(conjuncts[0])?, ", first conjunct")));
    if let Some((pattern, part)) = found {
        let words = format!("{} {}", abridged(&pattern.english, LONGEST), pattern.usage);
        hover.labelled(&format!("Pattern: {}{part}.", pattern.name), &words);
    }
}

/// The entry at `offset` or, of one too long to show, the conjunct there.
fn subject(snapshot: &Snapshot, offset: usize) -> Option<(Section, ExprId)> {
    let syntax = &snapshot.syntax;
    let holds = |id: ExprId| syntax[id].span.range().contains(&offset);
    let entry = syntax.entries.iter().find(|entry| holds(entry.formula) && !entry.broken)?;
    let mut id = entry.formula;
    while syntax[id].span.range().len() > LONGEST
        && let Kind::Junction(Junction::And, operands) = &syntax[syntax.bare(id)].kind
        && let Some(&operand) = operands.iter().find(|&&operand| holds(operand))
    {
        id = operand;
    }
    Some((entry.section, id))
}

fn role(section: Section) -> &'static str {
    match section {
        Section::Initially => "Assumed at the first step",
        Section::Preset => "Owed at the first step",
        Section::Require => "Assumed at every step",
        Section::Assert => "Owed at every step",
        Section::Assume => "Assumption",
        Section::Guarantee => "Guarantee",
    }
}

/// The distinct conjuncts of `formula`, also those under `G`, in order; at least one.
fn conjuncts(formulas: &mut Formulas, formula: Ltl) -> Vec<Ltl> {
    let (mut pending, mut seen, mut found) = (vec![(formula, false)], rustc_hash::FxHashSet::default(), Vec::new());
    while let Some((formula, always)) = pending.pop() {
        match formulas[formula] {
            _ if !seen.insert((formula, always)) => {}
            Node::And(ref operands) => pending.extend(operands.iter().rev().map(|&operand| (operand, always))),
            Node::Unary(Unary::Globally, operand) if !always => pending.push((operand, true)),
            _ => found.push(if always { formulas.unary(Unary::Globally, formula) } else { formula }),
        }
    }
    found
}

/// One conjunct a line, as in a section.
fn expansion(formulas: &Formulas, conjuncts: &[Ltl], notation: &Notation) -> String {
    let mut lines = Vec::new();
    let mut room = LONGEST;
    for &conjunct in conjuncts {
        if lines.len() == LINES || room == 0 {
            lines.push(format!("// and {} more", conjuncts.len() - lines.len()));
            break;
        }
        let line = notation.excerpt(formulas, conjunct, room);
        room = room.saturating_sub(line.len());
        lines.push(line);
    }
    lines.join("\n")
}

fn classify(class: &Class, hover: &mut Hover) {
    if class.safety {
        hover.labelled("Safety.", "If it fails, a finite run shows that.");
    } else if class.cosafety {
        hover.labelled("Co-safety.", "If it holds, a finite run shows that.");
    }
    if class.liveness {
        hover.labelled("Liveness.", "Every finite run can go on so that it holds.");
    }
}
