//! The entries of TLSF's sections: definitions, declarations and properties.

use ltlsp_logic::{Player, Section};

use super::faults::{Item, extent};
use super::tlsf::Frame;
use super::{Lowering, excerpt, span};
use crate::tree::{Clause, Definition, Entry, Enumeration, ExprId, Infix, Kind, Name, Port, Shape, Variant};
use crate::{Code, Diagnostic, Span, TextEdit, is_tlsf_name};

/// What a section holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Parameters,
    Definitions,
    Ports(Player),
    Properties(Section),
}

/// `name(arguments) =`
struct Head {
    name: Name,
    arguments: Vec<Name>,
    equals: Span,
    broken: bool,
}

/// What has been read since the last `;`.
#[derive(Default)]
struct Pending {
    head: Option<Head>,
    items: Vec<Item>,
    /// Where an enumeration ended, and whether it was sound.
    enumeration: Option<(Span, bool)>,
}

impl<'a> Lowering<'a> {
    /// Lowers the section at the cursor. One without a role is misspelt: its names become doubtful.
    pub(super) fn section(&mut self, frame: &mut Frame<'a>, role: Option<Role>) {
        let defines = matches!(role, Some(Role::Parameters | Role::Definitions) | None);
        let mut pending = Pending::default();
        self.children(|this, child| match child.kind() {
            _ if frame.take(child) => {}
            ";" => _ = this.flush(&mut pending, role, false),
            "definition" => {
                if defines {
                    this.flush(&mut pending, role, true);
                }
                this.definition(&mut pending, defines);
            }
            "enumeration" if matches!(role, Some(Role::Definitions) | None) => {
                this.flush(&mut pending, role, true);
                pending.enumeration = Some((span(child), this.enumeration(span(child))));
            }
            _ => pending.items.push(this.item(child)),
        });
        frame.excused = self.flush(&mut pending, role, false);
    }

    /// Stores what is pending and says whether it was broken. `unended` means that a `;` is due but missing.
    fn flush(&mut self, pending: &mut Pending, role: Option<Role>, unended: bool) -> bool {
        let Pending { head, items, enumeration } = std::mem::take(pending);
        let broken = match (role, head) {
            (None, head) => {
                self.syntax.doubtful.extend(head.map(|head| head.name.symbol));
                true
            }
            (_, Some(head)) => return self.define(head, &items, role == Some(Role::Parameters), unended),
            _ if let Some((span, sound)) = enumeration => {
                if let Some(stray) = items.first().filter(|_| sound) {
                    let message = format!("{} is out of place in an enumeration", excerpt(self.source(stray.span)));
                    self.error(stray.span, message, ENUMERATION);
                } else if sound && unended {
                    self.missing_semicolon(span);
                }
                !sound || !items.is_empty()
            }
            _ if items.is_empty() => false,
            (Some(Role::Parameters | Role::Definitions), None) => {
                let advice = "write `name = value;`, or `name(a, b) = value;` for a function";
                self.error(items[0].span, "this is not a whole definition", advice);
                true
            }
            (Some(role), None) => return self.entries(&items, role),
        };
        if !items.is_empty() {
            self.doubted.push(extent(&items));
        }
        broken
    }

    fn missing_semicolon(&mut self, entry: Span) {
        let missing = Diagnostic::new(Code::Syntax, self.last_character(entry), "`;` is missing after this entry");
        self.report(missing.advise("end it with `;`").fix("Add `;`", [TextEdit::insert(entry.end, ";")]));
    }

    /// Lowers the items between two `;`. A line that could start an entry does, if the one before is complete.
    fn entries(&mut self, items: &[Item], role: Role) -> bool {
        let last_closer = items.iter().rposition(|item| matches!(self.source(item.span), ")" | "]"));
        let (mut start, mut open, mut broken) = (0, false, false);
        for (index, item) in items.iter().enumerate() {
            open |= item.is_open();
            let next = items.get(index + 1);
            let continues = next.is_some_and(|next| {
                next.expr.is_none()
                    || !self.breaks_line(item.span, next.span)
                    || open && last_closer > Some(index)
                    || self.evident(next).is_some()
                    || self.is_enumeration(item)
            });
            if !continues {
                let entry = &items[start..=index];
                broken = match role {
                    Role::Properties(section) => self.property(entry, section),
                    Role::Ports(driver) => self.port(entry, driver, next.is_some()),
                    Role::Parameters | Role::Definitions => unreachable!("definitions start at their `=`"),
                };
                if next.is_some() && !broken {
                    self.missing_semicolon(item.span);
                }
                (start, open) = (index + 1, false);
            }
        }
        broken
    }

    fn is_enumeration(&self, item: &Item) -> bool {
        let name = item.expr.and_then(|id| self.syntax.name(id));
        name.is_some_and(|name| self.syntax.enumerations.iter().any(|known| known.name.symbol == name.symbol))
    }

    fn property(&mut self, items: &[Item], section: Section) -> bool {
        let (formula, broken) = self.formula(items);
        self.syntax.entries.push(Entry { section, formula, broken });
        broken
    }

    fn port(&mut self, items: &[Item], driver: Player, unended: bool) -> bool {
        let name = |item: &Item| self.syntax.name(item.expr?);
        let declared = match items {
            [only] => only.expr.and_then(|id| match self.syntax[id].kind {
                Kind::Index([bus, width]) => self.syntax.name(bus).zip(Some(Shape::Bus(width))),
                _ => name(only).zip(Some(Shape::Signal)),
            }),
            [kind, bus] => name(bus).zip(name(kind).map(Shape::Typed)),
            _ => None,
        };
        let word = self.source(items[0].span).split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let first = (items[0].span.start..items[0].span.start + word.len()).into();
        let is_keyword = !word.is_empty() && name(&items[0]).is_none() && self.is_word(first) && self.reserved(first);
        let broken = is_keyword || self.diagnose(items, items.iter().position(|item| item.expr.is_none()));
        match declared {
            // Without its `;`, a name may be the start of a bus.
            Some((name, shape)) if !broken && (!unended || shape != Shape::Signal) => {
                self.syntax.ports.push(Port { name, driver, shape, span: extent(items) });
            }
            _ => self.doubted.push(extent(items)),
        }
        if declared.is_none() && !broken {
            let advice = "write `name;`, `name[width];` or `Enumeration name;`";
            self.error(extent(items), "this is not a declaration", advice);
        }
        broken || declared.is_none()
    }

    fn is_word(&self, span: Span) -> bool {
        !self.text[span.end..].starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '@' | '\''))
    }

    /// Reports a word that cannot be a name, and says whether it is one.
    fn reserved(&mut self, span: Span) -> bool {
        let word = self.source(span);
        let reserved = !is_tlsf_name(word);
        if reserved {
            let is_keyword = word.is_ascii();
            let fault = if is_keyword { "is reserved in TLSF" } else { "holds a character that no name may" };
            self.error(span, format!("{} {fault}", excerpt(word)), "choose another name");
        }
        reserved
    }

    /// Reads the definition at the cursor. Where none may stand, its `=` is a mistyped operator.
    fn definition(&mut self, pending: &mut Pending, allowed: bool) {
        let mut tokens = Vec::new();
        self.children(|this, child| match child.kind() {
            "defined_name" => tokens.push(span(child)),
            "parameters" => this.children(|_, token| tokens.push(span(token))),
            "=" if allowed => pending.head = Some(this.head(&tokens, span(child))),
            "=" => {
                let name = Kind::Name(this.name(tokens[0]).symbol);
                let follows = pending.items.last().is_some_and(|last| !this.breaks_line(last.span, tokens[0]));
                if !follows {
                    let expr = Some(this.syntax.add(name, tokens[0]));
                    pending.items.push(Item { expr, ..Item::stray(tokens[0]) });
                }
                pending.items.push(Item::stray(span(child)));
            }
            _ => pending.items.push(this.item(child)),
        });
    }

    fn head(&mut self, tokens: &[Span], equals: Span) -> Head {
        let inside = tokens.get(2..tokens.len() - 1).unwrap_or_default();
        let is_comma = |token: &Span| self.source(*token) == ",";
        let alternates = inside.iter().enumerate().all(|(index, token)| is_comma(token) == (index % 2 == 1));
        let mut broken = !alternates || inside.last().is_some_and(is_comma);
        let names: Vec<_> = inside.iter().copied().filter(|token| !is_comma(token)).collect();
        if broken {
            self.error(tokens[0].to(equals), "these arguments are not a list of names", "write `name(a, b) =`");
        }
        for &word in tokens[..1].iter().chain(&names) {
            broken = broken || self.reserved(word);
        }
        Head {
            name: self.name(tokens[0]),
            arguments: names.into_iter().map(|name| self.name(name)).collect(),
            equals,
            broken,
        }
    }

    fn define(&mut self, head: Head, items: &[Item], is_parameter: bool, unended: bool) -> bool {
        let Head { name, arguments, equals, mut broken } = head;
        let clause = |value: ExprId| match self.syntax[value].kind {
            Kind::Infix(Infix::Colon, [guard, value]) => Clause { guard: Some(guard), value },
            _ => Clause { guard: None, value },
        };
        let clauses: Vec<_> = items.iter().filter_map(|item| item.expr).map(clause).collect();
        let span = name.span.to(items.last().map_or(equals, |last| last.span));
        let cut_by_bar = |&index: &usize| items[index - 1].is_open() && self.evident(&items[index]).is_some();
        let stray = items.iter().position(|item| item.expr.is_none());
        let misfit = stray.map(|stray| (1..stray).find(cut_by_bar).unwrap_or(stray));
        broken = broken || self.diagnose(items, misfit);
        if !broken {
            broken = true;
            if items.is_empty() {
                self.error(equals, "a value is missing after `=`", "finish the definition");
            } else if let Some(index) = clauses.iter().position(|clause| clause.guard.is_none() && clauses.len() > 1) {
                let unguarded = Diagnostic::new(Code::Syntax, items[index].span, "this clause has no guard")
                    .advise("write `guard : value`, or join it to its neighbour with an operator");
                self.report(
                    items
                        .get(index + 1)
                        .and_then(|next| self.evident(next))
                        .filter(|_| index == 0)
                        .unwrap_or(unguarded),
                );
            } else if is_parameter && !arguments.is_empty() {
                self.error(name.span, "a parameter takes no arguments", "move the function to DEFINITIONS");
            } else if unended {
                self.missing_semicolon(span);
            } else {
                broken = false;
            }
        }
        self.syntax.definitions.push(Definition { name, is_parameter, arguments, clauses, broken, span });
        broken
    }

    /// Lowers the enumeration at the cursor, and says whether it is sound.
    fn enumeration(&mut self, whole: Span) -> bool {
        let (mut name, mut has_equals, mut variants, mut fault) = (None, false, Vec::new(), None);
        self.children(|this, child| match child.kind() {
            "defined_name" | "identifier" => name = Some(this.name(span(child))),
            "=" => has_equals = true,
            "variant" => {
                let mut tokens = Vec::new();
                this.children(|_, token| tokens.push(span(token)));
                let patterns: Vec<_> = tokens.iter().skip(2).step_by(2).map(|&bits| this.name(bits)).collect();
                let is_pattern = |bits: &Name| this.source(bits.span).bytes().all(|bit| b"01*".contains(&bit));
                if patterns.is_empty() || tokens.len() != 2 * patterns.len() + 1 || !patterns.iter().all(is_pattern) {
                    fault = fault.or(Some((span(child), "this value needs patterns of `0`, `1` and `*`")));
                }
                variants.push(Variant { name: this.name(tokens[0]), patterns });
            }
            _ => {}
        });
        let keyword = (whole.start..whole.start + "enum".len()).into();
        let fault = if has_equals && name.is_some() && !variants.is_empty() {
            fault
        } else {
            Some((keyword, "this enumeration is unfinished"))
        };
        if let Some((at, message)) = fault {
            self.error(at, message, ENUMERATION);
            self.syntax
                .doubtful
                .extend(variants.iter().map(|variant| variant.name).chain(name).map(|name| name.symbol));
        } else {
            self.syntax.enumerations.extend(name.map(|name| Enumeration { name, variants, span: whole }));
        }
        fault.is_none()
    }
}

const ENUMERATION: &str = "write `enum Mode = Idle: 00 Busy: 01, 1*;`";
