//! The outline of a file.

use std::cmp::Reverse;

use ltlsp_logic::Player;
use ltlsp_syntax::Span;
use ltlsp_syntax::tree_sitter::Node;

use super::{abridged, children};
use crate::Snapshot;
use crate::index::{Declaration, Kind};

/// The bytes of a property that name it.
const LONGEST: usize = 60;

/// What a symbol is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    /// A block or a section.
    Section,
    /// A signal of one bit.
    Signal,
    /// A bus.
    Bus,
    /// A parameter or a constant.
    Constant,
    /// A function.
    Function,
    /// An enumeration.
    Enumeration,
    /// A value of an enumeration.
    Variant,
    /// An assumption or a guarantee.
    Property,
}

/// A line of the outline.
#[derive(Debug, PartialEq, Eq)]
pub struct Symbol {
    /// What it is called; never empty.
    pub name: String,
    /// A few words on it, or none.
    pub detail: String,
    /// What it is.
    pub kind: SymbolKind,
    /// What to select, which lies in `extent`.
    pub span: Span,
    /// All of it.
    pub extent: Span,
    /// What it holds.
    pub children: Vec<Symbol>,
}

impl Symbol {
    /// The symbol of a declaration that holds everywhere and stands in the text.
    pub fn of(declaration: &Declaration) -> Option<Self> {
        let role = |driver| if driver == Player::Environment { "input" } else { "output" };
        let (kind, detail) = match &declaration.kind {
            &Kind::Signal(driver) => (SymbolKind::Signal, role(driver).into()),
            &Kind::Bus { driver, width: Some(width), .. } => (SymbolKind::Bus, format!("{} [{width}]", role(driver))),
            &Kind::Bus { driver, .. } => (SymbolKind::Bus, role(driver).into()),
            Kind::Parameter(Some(value)) => (SymbolKind::Constant, format!("= {value}")),
            Kind::Parameter(None) | Kind::Constant => (SymbolKind::Constant, String::new()),
            Kind::Function(arguments) => (SymbolKind::Function, format!("({})", arguments.join(", "))),
            Kind::Enumeration => (SymbolKind::Enumeration, String::new()),
            Kind::Variant(_) => (SymbolKind::Variant, String::new()),
            Kind::Local(..) => return None,
        };
        let name = Some(declaration.name.clone()).filter(|name| !name.trim().is_empty())?;
        Some(Self { name, detail, kind, span: declaration.span?, extent: declaration.extent, children: Vec::new() })
    }
}

/// The blocks, sections, declarations and properties, each inside the one that holds it.
pub fn outline(snapshot: &Snapshot) -> Vec<Symbol> {
    let (syntax, source) = (&snapshot.syntax, snapshot.source());
    let written = |kind, span: Span, extent, detail: &str| {
        let name = Some(abridged(&source[span.range()], LONGEST)).filter(|name| !name.is_empty())?;
        Some(Symbol { name, detail: detail.into(), kind, span, extent, children: Vec::new() })
    };
    let mut symbols: Vec<_> = snapshot.index().declarations.iter().filter_map(Symbol::of).collect();
    symbols.extend(frames(snapshot).into_iter().filter_map(|frame| {
        let name = frame.child_by_field_name("name")?;
        written(SymbolKind::Section, name.byte_range().into(), frame.byte_range().into(), "")
    }));
    symbols.extend(syntax.entries.iter().filter_map(|entry| {
        let span = syntax[entry.formula].span;
        let detail = if entry.section.debtor() == Player::System { "guarantee" } else { "assumption" };
        written(SymbolKind::Property, span, span, detail)
    }));
    symbols.sort_by_key(|symbol| (symbol.extent.start, Reverse(symbol.extent.end)));
    let mut roots = Vec::new();
    symbols.into_iter().for_each(|symbol| nest(&mut roots, symbol));
    roots
}

fn nest(siblings: &mut Vec<Symbol>, symbol: Symbol) {
    match siblings.last_mut() {
        Some(last) if symbol.extent.end <= last.extent.end => nest(&mut last.children, symbol),
        _ => siblings.push(symbol),
    }
}

/// The blocks and sections of a TLSF text.
pub(super) fn frames(snapshot: &Snapshot) -> Vec<Node<'_>> {
    let mut nodes = snapshot.tree().map(|tree| children(tree.root_node())).unwrap_or_default();
    let blocks = nodes.iter().filter(|node| node.kind() == "block");
    nodes.extend(blocks.flat_map(|&block| children(block)).collect::<Vec<_>>());
    nodes.retain(|node| matches!(node.kind(), "info" | "block" | "section"));
    nodes
}
