//! The outline of a TLSF file: its blocks, their sections and their braces.

use ltlsp_logic::{Player, Section};
use tree_sitter::{Node, Tree};

use super::sections::Role;
use super::{Group, Lowering, Previous, excerpt, span};
use crate::tree::Braced;
use crate::{Code, Diagnostic, Language, Span, Syntax, closest};

const SECTIONS: [(&str, Role); 14] = [
    ("PARAMETERS", Role::Parameters),
    ("DEFINITIONS", Role::Definitions),
    ("INPUTS", Role::Ports(Player::Environment)),
    ("OUTPUTS", Role::Ports(Player::System)),
    ("INITIALLY", Role::Properties(Section::Initially)),
    ("PRESET", Role::Properties(Section::Preset)),
    ("REQUIRE", Role::Properties(Section::Require)),
    ("REQUIREMENTS", Role::Properties(Section::Require)),
    ("ASSERT", Role::Properties(Section::Assert)),
    ("INVARIANTS", Role::Properties(Section::Assert)),
    ("ASSUME", Role::Properties(Section::Assume)),
    ("ASSUMPTIONS", Role::Properties(Section::Assume)),
    ("GUARANTEE", Role::Properties(Section::Guarantee)),
    ("GUARANTEES", Role::Properties(Section::Guarantee)),
];
const BLOCKS: [&str; 3] = ["INFO", "GLOBAL", "MAIN"];

/// The name and braces of a block or section.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub name: Node<'a>,
    /// The byte after its `{`.
    pub open: Option<usize>,
    pub close: Option<Node<'a>>,
    /// Whether it ends with a mistake that explains a missing brace.
    pub excused: bool,
}

impl<'a> Frame<'a> {
    pub fn of(node: Node<'a>) -> Self {
        Self { name: node.child_by_field_name("name").unwrap_or(node), open: None, close: None, excused: false }
    }

    /// Says whether `child` is the name or a brace, and notes it if so.
    pub fn take(&mut self, child: Node<'a>) -> bool {
        match child.kind() {
            "{" => self.open = Some(child.end_byte()),
            "}" => self.close = Some(child),
            _ => return child == self.name,
        }
        true
    }
}

/// Mistakes in the outline. One misplaced brace displaces all that follows, so each block reports only its first.
#[derive(Default)]
pub(super) struct Outline {
    faults: Vec<Diagnostic>,
    pub muted: bool,
}

impl Outline {
    fn fault(&mut self, span: Span, message: String, advice: impl Into<String>) {
        if !std::mem::replace(&mut self.muted, true) {
            self.faults.push(Diagnostic::new(Code::Syntax, span, message).advise(advice));
        }
    }
}

pub(crate) fn tlsf(text: &str, tree: &Tree, previous: Option<Previous>) -> (Syntax, Vec<Group>) {
    let mut syntax = Syntax::new(Language::Tlsf);
    let mut lowering = Lowering::new(text, tree, &mut syntax, previous);
    lowering.file();
    let groups = lowering.finish();
    (syntax, groups)
}

impl<'a> Lowering<'a> {
    fn file(&mut self) {
        let mut outline = Outline::default();
        let mut blocks: Vec<(&str, Span)> = Vec::new();
        self.children(|this, node| {
            if !matches!(node.kind(), "info" | "block") {
                this.member(node, "", &mut outline);
                return;
            }
            let at = span(Frame::of(node).name);
            let name = this.source(at);
            match blocks.iter().find(|block| block.0 == name) {
                Some(&(_, first)) => {
                    let twice = Diagnostic::new(Code::Syntax, at, format!("there is more than one {name} block"));
                    this.report(twice.relate(first, "the first one").advise("merge them"));
                }
                None => blocks.push((name, at)),
            }
            outline.muted = false;
            if name == "INFO" { this.info(node, &mut outline) } else { this.block(node, &mut outline) }
        });
        let block = |name| blocks.iter().find(|block| block.0 == name).map(|block| block.1);
        self.syntax.anchor = block("MAIN").unwrap_or_default();
        if self.cut_off {
            return;
        }
        if outline.faults.is_empty() && !outline.muted {
            let info = r#"start with `INFO { TITLE: "" DESCRIPTION: "" SEMANTICS: Mealy TARGET: Mealy }`"#;
            let main = "end with `MAIN { INPUTS { a; } OUTPUTS { b; } GUARANTEE { G (a -> F b); } }`";
            for (name, advice) in [("INFO", info), ("MAIN", main)].into_iter().filter(|part| block(part.0).is_none()) {
                let at = blocks.first().map(|first| first.1).unwrap_or_default();
                self.error(at, format!("the {name} block is missing"), advice);
            }
        }
        self.report_all(outline.faults);
    }

    fn block(&mut self, node: Node<'a>, outline: &mut Outline) {
        let mut frame = Frame::of(node);
        let name = self.source(span(frame.name));
        let mut last = None;
        self.children(|this, child| {
            if !frame.take(child) {
                last = this.member(child, name, outline);
            }
        });
        // A last section without its `}` takes the block's. The layout shows whose brace it is.
        if let (None, Some(section)) = (frame.close, last) {
            let column = |node: Node| node.start_position().column;
            if section
                .close
                .is_some_and(|close| column(close) <= column(frame.name) && column(close) < column(section.name))
            {
                frame = Frame { close: None, ..section };
            }
            frame.excused = section.excused;
        }
        self.check_braces(frame, outline);
    }

    /// Lowers what stands where a section of `block` may, and returns its frame if it is a section.
    fn member(&mut self, node: Node<'a>, block: &str, outline: &mut Outline) -> Option<Frame<'a>> {
        let mut frame = Frame::of(node);
        let at = span(frame.name);
        let name = self.source(at);
        if node.kind() != "section" {
            let (place, advice) = match block {
                "" => {
                    ("block", "a file is `INFO { }`, perhaps `GLOBAL { }`, and `MAIN { }`; check the braces before it")
                }
                _ => ("section", "put it in a section such as `GUARANTEE { }`, or check the braces before it"),
            };
            outline.fault(at, format!("{} stands outside every {place}", excerpt(name)), advice);
            let symbol = self.name(at).symbol;
            self.syntax.doubtful.insert(symbol);
            return None;
        }
        let role = SECTIONS.iter().find(|section| section.0 == name).map(|section| section.1);
        let home = if matches!(role, Some(Role::Parameters | Role::Definitions)) { "GLOBAL" } else { "MAIN" };
        if role.is_none() {
            let known: Vec<_> = if block.is_empty() { BLOCKS.into() } else { SECTIONS.map(|section| section.0).into() };
            let advice = match closest(name, known.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("write one of {}", known.join(", ")),
            };
            outline.muted &= block.is_empty();
            outline.fault(at, format!("{} is not a section of TLSF", excerpt(name)), advice);
        } else if block != home {
            outline.fault(at, format!("{name} belongs inside {home}"), "move it, or check the braces before it");
        }
        self.section(&mut frame, role);
        self.check_braces(frame, outline);
        Some(frame)
    }

    pub(super) fn check_braces(&mut self, frame: Frame, outline: &mut Outline) {
        let at = span(frame.name);
        let name = self.source(at);
        if let Some((open, close)) = frame.open.zip(frame.close) {
            self.syntax.outline.push(Braced { name: at, inside: (open..close.start_byte()).into() });
        } else if frame.open.is_none() {
            outline.fault(
                at,
                format!("`{{` is missing after {name}"),
                format!("write `{name} {{ ... }}`; the word is reserved"),
            );
        } else if frame.excused {
            outline.muted = true;
        } else {
            outline.fault(at, format!("{name} is never closed"), "end it with `}`");
        }
    }
}
