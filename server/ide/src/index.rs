//! The declarations of a text and their uses. A text with errors has them too.

use ltlsp_logic::Player;
pub use ltlsp_spec::LocalKind;
use ltlsp_spec::{Local, Referent};
use ltlsp_syntax::tree::{self, Name, Shape};
use ltlsp_syntax::{Language, Span};
use rustc_hash::FxHashMap;

use crate::Snapshot;

/// What a declaration declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One bit.
    Signal(Player),
    /// Any number of bits.
    Bus {
        /// Who drives it.
        driver: Player,
        /// Its width, unless an error hides it.
        width: Option<u32>,
        /// Its width as written, or its enumeration.
        shape: Shape,
    },
    /// A parameter, with its value under the overrides unless an error hides it.
    Parameter(Option<i64>),
    /// A definition without arguments.
    Constant,
    /// A definition, with the names of its arguments.
    Function(Vec<String>),
    /// An enumeration.
    Enumeration,
    /// A value of the enumeration with this name.
    Variant(String),
    /// An argument, binder or pattern name, with the stretch in which it holds.
    Local(LocalKind, Span),
}

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// The name, without quotes.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Where the name is declared. `None` for a signal of `.ltl` that only a `.part` file lists, or no list does.
    pub span: Option<Span>,
    /// The whole declaration, without its `;`. Empty if there is no `span`.
    pub extent: Span,
    /// Where it is used, in the order of the text. In `.ltl` a use includes its quotes, but not the `GF` of `GFa`.
    pub uses: Vec<Span>,
}

impl Declaration {
    fn new(name: &str, kind: Kind, span: Option<Span>, extent: Span) -> Self {
        Self { name: name.into(), kind, span, extent, uses: Vec::new() }
    }

    /// Who drives it, if it is a signal or a bus.
    pub fn driver(&self) -> Option<Player> {
        if let Kind::Signal(driver) | Kind::Bus { driver, .. } = self.kind { Some(driver) } else { None }
    }

    /// Where it holds, if that is not everywhere.
    pub fn scope(&self) -> Option<Span> {
        if let Kind::Local(_, scope) = self.kind { Some(scope) } else { None }
    }
}

/// One place where a declared name stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The place.
    pub span: Span,
    /// An index into [`Index::declarations`].
    pub declaration: usize,
}

/// The names of one text.
#[derive(Debug, Default)]
pub struct Index {
    /// In the order of the text, after those of a `.part` file and before the implied signals.
    pub declarations: Vec<Declaration>,
    /// The declarations and their uses, in the order of the text.
    pub mentions: Vec<Mention>,
}

impl Index {
    pub(crate) fn new(snapshot: &Snapshot) -> Self {
        let syntax = &snapshot.syntax;
        let is_tlsf = syntax.language == Language::Tlsf;
        let mut index =
            Self { declarations: if is_tlsf { tlsf(snapshot) } else { signals(snapshot) }, mentions: vec![] };
        let declared = index.declarations.iter().enumerate();
        index.mentions.extend(declared.filter_map(|(declaration, it)| Some(Mention { span: it.span?, declaration })));
        let by_offset: FxHashMap<_, _> = index.mentions.iter().map(|it| (it.span.start, it.declaration)).collect();
        let declared = index.declarations.iter().enumerate().rev().filter(|(_, it)| is_tlsf && it.scope().is_none());
        let globals: FxHashMap<_, _> = declared.map(|(declaration, it)| (it.name.as_str(), declaration)).collect();
        for (expr, referent) in syntax.expressions().iter().zip(snapshot.resolution.referents()) {
            let (declaration, skipped) = match referent {
                Some(Referent::Declared(offset)) => (by_offset.get(&offset).copied(), 0),
                Some(Referent::Signal(signal, operators)) => (Some(signal.index()), operators),
                // Text that is too broken to have scopes still speaks of the globals.
                None if let tree::Kind::Name(symbol) = expr.kind => (globals.get(&syntax[symbol]).copied(), 0),
                None => continue,
            };
            let span = ((expr.span.start + skipped).min(expr.span.end)..expr.span.end).into();
            index.mentions.extend(declaration.map(|declaration| Mention { span, declaration }));
        }
        for port in &syntax.ports {
            if let Shape::Typed(Name { symbol, span }) = port.shape
                && let Some(&declaration) = globals.get(&syntax[symbol])
            {
                index.mentions.push(Mention { span, declaration });
            }
        }
        // The arena is nearly in the order of the text, and a stable sort gains from that.
        index.mentions.sort_by_key(|mention| mention.span.start);
        index.mentions.dedup_by_key(|mention| mention.span.start);
        for mention in &index.mentions {
            let declaration = &mut index.declarations[mention.declaration];
            if declaration.span != Some(mention.span) {
                declaration.uses.push(mention.span);
            }
        }
        index
    }

    /// The name that `offset` is in or at the end of, and its declaration.
    pub fn at(&self, offset: usize) -> Option<(Span, &Declaration)> {
        let last = self.mentions.partition_point(|mention| mention.span.start <= offset).checked_sub(1)?;
        let Mention { span, declaration } = self.mentions[last];
        (offset <= span.end).then(|| (span, &self.declarations[declaration]))
    }

    /// The declarations that hold everywhere.
    pub fn globals(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(|declaration| declaration.scope().is_none())
    }

    /// What a name may refer to at `offset`: locals, innermost first, and then globals. Shadowed names are left out.
    pub fn visible(&self, offset: usize) -> impl Iterator<Item = &Declaration> {
        let holds =
            move |it: &&Declaration| it.scope().is_some_and(|scope| (scope.start..=scope.end).contains(&offset));
        let mut seen = rustc_hash::FxHashSet::default();
        let locals = self.declarations.iter().rev().filter(holds);
        locals.chain(self.globals()).filter(move |declaration| seen.insert(declaration.name.as_str()))
    }
}

fn signals(snapshot: &Snapshot) -> Vec<Declaration> {
    let syntax = &snapshot.syntax;
    let first: FxHashMap<_, _> = syntax.ports.iter().rev().map(|it| (&syntax[it.name.symbol], it.name.span)).collect();
    let declare = |signal: &ltlsp_logic::Declaration| {
        let span = first.get(signal.name.as_str()).copied();
        Declaration::new(&signal.name, Kind::Signal(signal.driver), span, span.unwrap_or_default())
    };
    snapshot.resolution.signals().iter().map(declare).collect()
}

fn tlsf(snapshot: &Snapshot) -> Vec<Declaration> {
    let (syntax, source, mut probe) = (&snapshot.syntax, snapshot.source(), snapshot.probe());
    let mut declarations = Vec::new();
    let mut declare = |name: Name, kind, extent| {
        declarations.push(Declaration::new(&syntax[name.symbol], kind, Some(name.span), extent));
    };
    for (index, definition) in syntax.definitions.iter().enumerate() {
        let kind = match &definition.arguments[..] {
            [] if definition.is_parameter => Kind::Parameter(probe.number(index)),
            [] => Kind::Constant,
            arguments => Kind::Function(arguments.iter().map(|name| syntax[name.symbol].into()).collect()),
        };
        declare(definition.name, kind, definition.span);
    }
    for enumeration in &syntax.enumerations {
        for variant in &enumeration.variants {
            let written = variant.name.span.to(variant.patterns.last().unwrap_or(&variant.name).span);
            declare(variant.name, Kind::Variant(syntax[enumeration.name.symbol].into()), written);
        }
        declare(enumeration.name, Kind::Enumeration, enumeration.span);
    }
    for (index, port) in syntax.ports.iter().enumerate() {
        let kind = match port.shape {
            Shape::Signal => Kind::Signal(port.driver),
            shape => Kind::Bus { driver: port.driver, width: probe.width(index), shape },
        };
        declare(port.name, kind, port.span);
    }
    for &Local { name, kind, mut scope, unfinished } in snapshot.resolution.locals() {
        // The cursor of someone who is still typing stands after the last token.
        if unfinished {
            scope.end = source.len() - source[scope.end..].trim_start().len();
        }
        declare(name, Kind::Local(kind, scope), name.span);
    }
    declarations.sort_by_key(|declaration| declaration.span);
    declarations
}
