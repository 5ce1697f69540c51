//! What each name of a TLSF file refers to. This pass sees every expression, used or not.

use ltlsp_logic::{Declaration, deeper};
use ltlsp_syntax::tree::{Definition, Domain, ExprId, Infix, Kind, Name, Shape, Symbol};
use ltlsp_syntax::{Code, Diagnostic, Language, Span, Syntax};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::report::Report;
use crate::words::Atom;
use crate::{Local, LocalKind};

/// What a name refers to. The numbers are indices into the lists of the [`Syntax`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    /// Nothing; an error says why.
    Unresolved,
    /// An argument, binder or pattern name, counted from the first argument of its definition.
    Local(u32),
    Definition(u32),
    Enumeration(u32),
    /// An enumeration, and one of its values.
    Variant(u32, u32),
    Port(u32),
    /// A word of `.ltl` that starts with so many of `F`, `G` and `X`.
    Word {
        operators: u32,
        atom: Atom,
    },
}

#[derive(Debug)]
pub(crate) struct Names {
    /// For each expression.
    pub meanings: Vec<Meaning>,
    pub globals: FxHashMap<Symbol, (Meaning, Span)>,
    /// The signals of `.ltl` and BoSy. TLSF's depend on parameters, so expansion lays them out.
    pub signals: Vec<Declaration>,
    /// For each expression that is a declared name of TLSF, the offset of the declaration. Unlike `meanings`, this
    /// outlives a misuse of the name.
    pub declared_at: Vec<Option<u32>>,
    pub locals: Vec<Local>,
}

impl Names {
    pub fn new(syntax: &Syntax) -> Self {
        Self {
            meanings: vec![Meaning::Unresolved; syntax.expressions().len()],
            globals: FxHashMap::default(),
            signals: Vec::new(),
            declared_at: vec![None; if syntax.language == Language::Tlsf { syntax.expressions().len() } else { 0 }],
            locals: Vec::new(),
        }
    }
}

struct Resolver<'a> {
    syntax: &'a Syntax,
    report: &'a mut Report,
    names: Names,
    /// The local names in scope, each with the slot that it shadows.
    locals: Vec<(Name, Option<u32>)>,
    slots: FxHashMap<Symbol, u32>,
    /// The binders of the current entry whose scope has ended, each with that scope.
    ended: FxHashMap<Symbol, Span>,
    /// In an entry with a syntax error scopes are a guess, and only undeclared names are worth reporting.
    guessing: bool,
    /// Names that stand where a binder's variable does.
    binder_like: FxHashSet<Symbol>,
    /// Those of them that the current entry or definition seems to bind, with their first place.
    guessed: FxHashMap<Symbol, Span>,
    /// The current entry or definition.
    item: Span,
    /// Whether names are only looked up, because a mistake around them is already reported.
    muted: bool,
}

pub(crate) fn resolve(syntax: &Syntax, report: &mut Report) -> Names {
    let (locals, slots, ended, guessing, binder_like, guessed, item, muted) = Default::default();
    let names = Names::new(syntax);
    let mut resolver =
        Resolver { syntax, report, names, locals, slots, ended, guessing, binder_like, guessed, item, muted };
    resolver.declare_globals();
    for definition in syntax.definitions.iter().filter(|definition| !definition.broken) {
        resolver.definition(definition);
    }
    for port in &syntax.ports {
        match port.shape {
            Shape::Signal => {}
            Shape::Bus(width) => resolver.expression(width),
            Shape::Typed(kind) => resolver.enumeration(kind, port.name),
        }
    }
    if syntax.entries.iter().any(|entry| entry.broken) || syntax.definitions.iter().any(|it| it.broken) {
        let compared = syntax.expressions().iter().filter_map(|expr| match expr.kind {
            Kind::Infix(Infix::Less | Infix::AtMost, [_, variable]) | Kind::Infix(Infix::Member, [variable, _]) => {
                syntax.name(variable)
            }
            _ => None,
        });
        resolver.binder_like = compared.map(|name| name.symbol).collect();
    }
    for entry in &syntax.entries {
        resolver.begin(syntax[entry.formula].span, entry.broken);
        resolver.expression(entry.formula);
    }
    // These come last, so that they never change what is reported for the others.
    resolver.muted = true;
    for definition in syntax.definitions.iter().filter(|definition| definition.broken) {
        resolver.definition(definition);
    }
    resolver.names
}

impl Resolver<'_> {
    fn begin(&mut self, item: Span, broken: bool) {
        (self.item, self.guessing) = (item, broken);
        self.ended.clear();
        self.guessed.clear();
    }

    fn declare_globals(&mut self) {
        let syntax = self.syntax;
        let mut globals = Vec::new();
        globals.extend((0..).zip(&syntax.definitions).map(|(index, it)| (it.name, Meaning::Definition(index))));
        globals.extend((0..).zip(&syntax.ports).map(|(index, port)| (port.name, Meaning::Port(index))));
        for (index, enumeration) in (0..).zip(&syntax.enumerations) {
            globals.push((enumeration.name, Meaning::Enumeration(index)));
            globals
                .extend((0..).zip(&enumeration.variants).map(|(value, it)| (it.name, Meaning::Variant(index, value))));
        }
        globals.sort_by_key(|(name, _)| name.span);
        for (name, meaning) in globals {
            let (known, first) = self.names.globals.entry(name.symbol).or_insert((meaning, name.span));
            if *first != name.span {
                // Either declaration may be the one that a use means.
                *known = Meaning::Unresolved;
                let first = *first;
                self.twice(name, first);
            }
        }
    }

    fn twice(&mut self, name: Name, first: Span) {
        let message = format!("`{}` is declared twice", &self.syntax[name.symbol]);
        let twice = Diagnostic::new(Code::DuplicateName, name.span, message).relate(first, "first declared here");
        self.report.add(twice.advise("rename or remove one"));
    }

    fn enumeration(&mut self, kind: Name, bus: Name) {
        let is_known = matches!(self.names.globals.get(&kind.symbol), Some((Meaning::Enumeration(_), _)));
        if !is_known && !self.syntax.doubtful.contains(&kind.symbol) {
            let message = format!("`{}` is not an enumeration", &self.syntax[kind.symbol]);
            let advice = format!("define it with `enum`, or write `;` before `{}`", &self.syntax[bus.symbol]);
            self.report.add(Diagnostic::new(Code::UnknownName, kind.span, message).advise(advice));
            self.names.globals.entry(kind.symbol).or_insert((Meaning::Unresolved, kind.span));
        }
    }

    fn bind(&mut self, name: Name, kind: LocalKind, scope: Span) {
        self.names.locals.push(Local { name, kind, scope, unfinished: self.guessing });
        let shadowed = self.slots.insert(name.symbol, self.locals.len() as u32);
        self.locals.push((name, shadowed));
    }

    /// Binds names that must differ from each other.
    fn bind_all(&mut self, names: &[Name], kind: LocalKind, scope: Span) {
        let mut seen = FxHashMap::default();
        for &name in names {
            if let Some(first) = seen.insert(name.symbol, name.span).filter(|_| !self.muted) {
                self.twice(name, first);
            }
            self.bind(name, kind, scope);
        }
    }

    fn unbind(&mut self, kept: usize) {
        for (Name { symbol, .. }, shadowed) in self.locals.drain(kept..).rev() {
            match shadowed {
                Some(slot) => self.slots.insert(symbol, slot),
                None => self.slots.remove(&symbol),
            };
        }
    }

    fn definition(&mut self, definition: &Definition) {
        let syntax = self.syntax;
        self.begin(definition.span, definition.broken);
        let body = (definition.name.span.end..definition.span.end).into();
        self.bind_all(&definition.arguments, LocalKind::Argument, body);
        for clause in &definition.clauses {
            match clause.guard.map(|guard| (guard, &syntax[syntax.bare(guard)].kind)) {
                None | Some((_, Kind::Otherwise)) => {}
                Some((_, &Kind::Infix(Infix::Match, [subject, pattern]))) => {
                    self.expression(subject);
                    let mut names = Vec::new();
                    self.pattern(pattern, &mut names);
                    self.bind_all(
                        &names,
                        LocalKind::Pattern,
                        (syntax[pattern].span.end..syntax[clause.value].span.end).into(),
                    );
                }
                Some((guard, _)) => self.expression(guard),
            }
            self.expression(clause.value);
            self.unbind(definition.arguments.len());
        }
        self.unbind(0);
    }

    /// Collects the names of a pattern, from left to right.
    fn pattern(&mut self, id: ExprId, names: &mut Vec<Name>) {
        let operands = match &self.syntax[id].kind {
            Kind::Name(_) => return names.extend(self.syntax.name(id)),
            Kind::Wildcard | Kind::Truth(_) => return,
            Kind::Parenthesized(operand) | Kind::Unary(_, operand) => std::slice::from_ref(operand),
            Kind::Infix(Infix::Logic(_), operands) => operands,
            Kind::Junction(_, operands) => operands,
            _ => {
                return self.misplaced(
                    id,
                    "this cannot be part of a pattern",
                    "use names, `_`, connectives and temporal operators without bounds",
                );
            }
        };
        deeper(|| operands.iter().for_each(|&operand| self.pattern(operand, names)));
    }

    fn misplaced(&mut self, id: ExprId, message: &str, advice: &str) {
        self.complain(Diagnostic::new(Code::Syntax, self.syntax[id].span, message).advise(advice));
    }

    fn complain(&mut self, diagnostic: Diagnostic) {
        if !self.guessing && !self.muted {
            self.report.add(diagnostic);
        }
    }

    fn all(&mut self, operands: &[ExprId]) {
        deeper(|| operands.iter().for_each(|&operand| self.expression(operand)));
    }

    fn quietly(&mut self, operands: &[ExprId]) {
        let was_muted = std::mem::replace(&mut self.muted, true);
        self.all(operands);
        self.muted = was_muted;
    }

    fn expression(&mut self, id: ExprId) {
        match &self.syntax[id].kind {
            Kind::Name(_) | Kind::Quoted(_) => self.reference(id, None, false),
            Kind::Number(_) | Kind::Truth(_) => {}
            Kind::Otherwise => {
                self.misplaced(id, "`otherwise` can only be a whole guard", "write `otherwise : value` in a definition")
            }
            Kind::Wildcard => self.misplaced(id, "`_` can only stand in a pattern", "write a name"),
            Kind::Infix(Infix::Match, operands) => {
                self.misplaced(id, "`~` can only be a whole guard", "write `p ~ a U b : value` in a definition");
                self.quietly(operands);
            }
            Kind::Infix(Infix::Colon, operands) => {
                self.misplaced(id, "a `:` is out of place here", "in a definition, each clause is one `guard : value`");
                self.quietly(operands);
            }
            Kind::Parenthesized(operand) | Kind::Unary(_, operand) | Kind::Measure(_, operand) => self.all(&[*operand]),
            Kind::Broken(operands) | Kind::Set(operands) | Kind::Junction(_, operands) => self.all(operands),
            Kind::Progression(operands) => self.all(operands),
            Kind::Index(operands) | Kind::Infix(_, operands) => self.all(operands),
            &Kind::Bounded { steps: [first, last], operand, .. } if first == last => self.all(&[first, operand]),
            &Kind::Bounded { steps: [first, last], operand, .. } => self.all(&[first, last, operand]),
            Kind::Call { function, arguments, detached } => {
                self.reference(*function, Some(arguments.len()), *detached);
                self.all(arguments);
            }
            Kind::Big(_, binders, body) => {
                let kept = self.locals.len();
                for binder in binders {
                    let domain: &[ExprId] = match binder.domain {
                        Domain::Set(set) => &[set],
                        Domain::Interval([low, high]) => &[low.0, high.0],
                    };
                    self.all(domain);
                    let scope = self.syntax[domain[domain.len() - 1]].span.end..self.syntax[id].span.end;
                    self.bind(binder.name, LocalKind::Binder, scope.into());
                }
                self.all(&[*body]);
                self.unbind(kept);
                self.ended.extend(binders.iter().map(|binder| (binder.name.symbol, self.syntax[*body].span)));
            }
        }
    }

    /// Resolves a name that is called with so many `arguments`, or not called.
    fn reference(&mut self, id: ExprId, arguments: Option<usize>, detached: bool) {
        let Some(name) = self.syntax.name(id) else { return };
        let local = self.slots.get(&name.symbol).map(|&slot| (Meaning::Local(slot), self.locals[slot as usize].0.span));
        let Some((meaning, declared)) = local.or_else(|| self.names.globals.get(&name.symbol).copied()) else {
            self.guess_binder(id, name);
            return self.unknown(name);
        };
        self.names.declared_at[id.index()] = Some(declared.start as u32);
        let wanted = match meaning {
            Meaning::Unresolved => return,
            Meaning::Definition(index) if self.syntax.definitions[index as usize].broken => return,
            Meaning::Definition(index) => Some(self.syntax.definitions[index as usize].arguments.len()),
            _ => None,
        };
        let spelling = &self.syntax[name.symbol];
        let (code, message, advice) = match (wanted, arguments) {
            _ if matches!(meaning, Meaning::Enumeration(_)) => (
                Code::Type,
                format!("`{spelling}` is an enumeration, not a value"),
                "name one of its values, or a bus of its type",
            ),
            (None | Some(0), Some(1..)) if detached => {
                (Code::Syntax, "`;` is missing after this entry".to_owned(), "end it with `;`")
            }
            (None, Some(_)) => (
                Code::Type,
                format!("`{spelling}` is not a function"),
                "write an operator before the `(`, or `[` for a bit of a bus",
            ),
            (Some(wanted), given) if wanted != given.unwrap_or(0) => {
                let (plural, given) = (if wanted == 1 { "" } else { "s" }, given.unwrap_or(0));
                (
                    Code::Type,
                    format!("`{spelling}` takes {wanted} argument{plural}, but is given {given}"),
                    "pass one value for each",
                )
            }
            _ => return self.names.meanings[id.index()] = meaning,
        };
        let diagnostic = Diagnostic::new(code, name.span, message).advise(advice);
        self.complain(match code {
            Code::Type if local.is_none() => diagnostic.relate(declared, "declared here"),
            _ => diagnostic,
        });
    }

    /// An unfinished big operator has no binders, so the first mention of a likely variable stands for one.
    fn guess_binder(&mut self, id: ExprId, name: Name) {
        if self.guessing && self.binder_like.contains(&name.symbol) {
            let first = *self.guessed.entry(name.symbol).or_insert(name.span);
            self.names.declared_at[id.index()] = Some(first.start as u32);
            if first == name.span {
                let scope = (first.end..self.item.end).into();
                self.names.locals.push(Local { name, kind: LocalKind::Binder, scope, unfinished: true });
            }
        }
    }

    fn unknown(&mut self, name: Name) {
        let syntax = self.syntax;
        let spelling = &syntax[name.symbol];
        if self.muted {
            return;
        }
        if let Some(&scope) = self.ended.get(&name.symbol) {
            let outside = Diagnostic::new(Code::UnknownName, name.span, format!("`{spelling}` is not in scope here"));
            let outside = outside.relate(scope, "the big operator covers only this");
            self.complain(outside.advise("put the big operator's whole body in parentheses"));
        } else if !(syntax.doubtful.contains(&name.symbol) || self.guessing && self.binder_like.contains(&name.symbol))
        {
            let operand = spelling.trim_start_matches(['F', 'G', 'X']);
            let known = || self.names.globals.keys().chain(self.slots.keys()).map(|&symbol| &syntax[symbol]);
            if operand.is_empty()
                || syntax.symbol(operand).is_some_and(|symbol| self.names.globals.contains_key(&symbol))
            {
                let operators = spelling[..spelling.len() - operand.len()].chars().flat_map(|letter| [letter, ' ']);
                let apart: String = operators.chain(operand.chars()).collect();
                self.report.undeclared(
                    spelling,
                    name.span,
                    [],
                    &format!("TLSF needs spaces: write `{}`", apart.trim_end()),
                );
            } else {
                self.report.undeclared(
                    spelling,
                    name.span,
                    known(),
                    "declare it in INPUTS or OUTPUTS, or define it in GLOBAL",
                );
            }
        }
    }
}
