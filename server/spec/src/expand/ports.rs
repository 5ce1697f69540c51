//! Signals, buses and enumerations.

use ltlsp_logic::{ALIVE, Declaration, Ltl, Player, Property, Section, Signal};
use ltlsp_syntax::tree::{Enumeration, ExprId, Port, Shape, Variant};
use ltlsp_syntax::{Code, Diagnostic, Language, Span};
use rustc_hash::FxHashMap;

use super::{Evaluated, Expander, Stop, Value};
use crate::report::too_many_signals;
use crate::resolve::Meaning;
use crate::{Notation, Origin, limits, print};

/// Where a port's bits lie among the signals.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    first: u32,
    pub width: u32,
    enumeration: Option<u32>,
}

/// The width of an enumeration, and whether it is known to name every pattern of that width.
type Coding = (u32, bool);

impl Expander<'_> {
    pub(super) fn lay_out_ports(&mut self) {
        let syntax = self.syntax;
        if syntax.language != Language::Tlsf {
            return;
        }
        let codings: Vec<_> = syntax.enumerations.iter().map(|enumeration| self.coding(enumeration)).collect();
        let mut owners = FxHashMap::default();
        for port in &syntax.ports {
            let layout = self.lay_out(port, &codings, &mut owners);
            self.ports.push(layout);
        }
    }

    fn lay_out(
        &mut self,
        port: &Port,
        codings: &[Evaluated<Coding>],
        owners: &mut FxHashMap<String, Port>,
    ) -> Evaluated<Layout> {
        let (name, span) = (&self.syntax[port.name.symbol], port.name.span);
        let (width, enumeration) = match port.shape {
            Shape::Signal => (1, None),
            Shape::Bus(width) => (self.number(width)?, None),
            Shape::Typed(kind) => match self.names.globals.get(&kind.symbol) {
                Some(&(Meaning::Enumeration(index), _)) => (codings[index as usize]?.0.into(), Some(index)),
                _ => return Err(Stop::Failed),
            },
        };
        if width < 0 {
            let negative = Diagnostic::new(Code::Evaluation, span, format!("`{name}` has the width {width}"));
            return Err(self.fail(negative.advise("a bus has 0 bits or more")));
        } else if width > (limits::SIGNALS - self.signals.len()) as i64 {
            return Err(self.fail(too_many_signals(name, span)));
        }
        let layout = Layout { first: self.signals.len() as u32, width: width as u32, enumeration };
        let mut clash = None;
        for bit in 0..width {
            let name = if port.shape == Shape::Signal { name.to_owned() } else { format!("{name}_{bit}") };
            let owner = owners.insert(name.clone(), *port).filter(|owner| owner.name.symbol != port.name.symbol);
            clash = clash.or(owner.map(|owner| (name.clone(), owner.name.span)));
            self.signals.push(Declaration { name, driver: port.driver });
        }
        if let Some((flat, other)) = clash {
            let twice =
                Diagnostic::new(Code::DuplicateName, span, format!("`{flat}` is declared twice after flattening"));
            self.fail(
                twice
                    .relate(other, "also declared here")
                    .advise("rename one: bit 0 of a bus `b` becomes the signal `b_0`"),
            );
        } else if name == ALIVE {
            let taken =
                Diagnostic::new(Code::DuplicateName, span, format!("`{ALIVE}` names the port that ends a finite word"));
            self.fail(taken.advise("choose another name"));
        }
        if let Some(index) = enumeration.filter(|&index| matches!(codings[index as usize], Ok((_, false)))) {
            let formula = self.any_of(layout, &self.syntax.enumerations[index as usize].variants, span)?;
            let section = if port.driver == Player::Environment { Section::Require } else { Section::Assert };
            self.properties.push(Property { section, formula });
            self.origins.push(Origin { span, bindings: Vec::new(), definition: None });
        }
        Ok(layout)
    }

    /// The names of the signals as the text writes them.
    pub(super) fn notation(&self) -> Notation {
        let syntax = self.syntax;
        let mut names = Vec::with_capacity(self.signals.len());
        for (port, layout) in syntax.ports.iter().zip(&self.ports).filter(|(port, _)| port.shape != Shape::Signal) {
            let Ok(layout) = layout else { continue };
            names.extend(self.signals[names.len()..layout.first as usize].iter().map(|it| it.name.clone()));
            names.extend((0..layout.width).map(|bit| format!("{}[{bit}]", &syntax[port.name.symbol])));
        }
        let spell = |name: &str| match syntax.language {
            Language::Tlsf => name.to_owned(),
            Language::Bosy if print::is_bosy_name(name) => name.to_owned(),
            _ => print::word(name),
        };
        names.extend(self.signals[names.len()..].iter().map(|it| spell(&it.name)));
        Notation { language: syntax.language, names }
    }

    fn coding(&mut self, enumeration: &Enumeration) -> Evaluated<Coding> {
        let syntax = self.syntax;
        let patterns: Vec<_> = (enumeration.variants.iter())
            .flat_map(|variant| {
                variant.patterns.iter().map(|bits| (variant.name, bits.span, syntax[bits.symbol].as_bytes()))
            })
            .collect();
        let width = patterns[0].2.len();
        let (mut sound, mut disjoint) = (true, true);
        for (index, &(name, span, bits)) in patterns.iter().enumerate() {
            self.spend(index * (1 + width / 64), span)?;
            let overlaps = |other: &[u8]| {
                other.len() == width && bits.iter().zip(other).all(|(a, b)| a == b || [a, b].contains(&&b'*'))
            };
            let mut overlapping =
                patterns[..index].iter().filter(|earlier| overlaps(earlier.2)).inspect(|_| disjoint = false);
            let fault = if bits.len() != width {
                Diagnostic::new(
                    Code::Enumeration,
                    span,
                    format!("this pattern has width {}, but the first has {width}", bits.len()),
                )
                .relate(patterns[0].1, "the first pattern")
                .advise("give all patterns the same width")
            } else if let Some(other) = overlapping.find(|earlier| earlier.0 != name) {
                Diagnostic::new(
                    Code::Enumeration,
                    span,
                    format!("`{}` overlaps `{}`", &syntax[name.symbol], &syntax[other.0.symbol]),
                )
                .relate(other.1, "this pattern matches the same bits")
                .advise("make them differ in a bit that is not `*`")
            } else {
                continue;
            };
            sound = false;
            self.fail(fault);
        }
        let matched = |bits: &[u8]| 1u128 << bits.iter().filter(|&&bit| bit == b'*').count();
        let total = sound
            && disjoint
            && width < 64
            && patterns.iter().map(|pattern| matched(pattern.2)).sum::<u128>() == 1 << width;
        if sound { Ok((width as u32, total)) } else { Err(Stop::Failed) }
    }

    fn atom(&mut self, signal: Signal) -> Ltl {
        self.atoms.resize(self.signals.len(), None);
        *self.atoms[signal.index()].get_or_insert_with(|| self.formulas.signal(signal))
    }

    /// The value of a port's name.
    pub(super) fn port(&mut self, port: u32, span: Span) -> Evaluated<Value> {
        let Some(&layout) = self.ports.get(port as usize) else {
            let early = Diagnostic::new(Code::Evaluation, span, "this is needed before it is declared");
            return Err(self.fail(early.advise("a width can use only earlier buses, and a parameter none")));
        };
        Ok(match (self.syntax.ports[port as usize].shape, layout?) {
            (Shape::Signal, layout) => Value::Formula(self.atom(Signal(layout.first))),
            _ => Value::Bus(port),
        })
    }

    pub(super) fn bit(&mut self, bus: ExprId, index: ExprId, span: Span) -> Evaluated<Ltl> {
        let (port, index) = (self.bus(bus), self.number(index)?);
        let Layout { first, width, .. } = self.ports[port? as usize]?;
        if let Some(index) = u32::try_from(index).ok().filter(|&index| index < width) {
            return Ok(self.atom(Signal(first + index)));
        }
        let name = self.syntax.ports[port? as usize].name;
        let message = format!("index {index} is outside `{}[{width}]`", &self.syntax[name.symbol]);
        let advice = width
            .checked_sub(1)
            .map_or("it has no bits".to_owned(), |last| format!("its indices run from 0 to {last}"));
        Err(self
            .fail(Diagnostic::new(Code::OutOfRange, span, message).relate(name.span, "declared here").advise(advice)))
    }

    /// `bus == Value`
    pub(super) fn has_value(&mut self, port: u32, enumeration: u32, variant: u32, span: Span) -> Evaluated<Ltl> {
        let layout = self.ports[port as usize]?;
        let kind = &self.syntax.enumerations[enumeration as usize];
        let variant = &kind.variants[variant as usize];
        let fits = variant.patterns.iter().all(|bits| self.syntax[bits.symbol].len() == layout.width as usize);
        if fits && layout.enumeration.is_none_or(|own| own == enumeration) {
            return self.any_of(layout, std::slice::from_ref(variant), span);
        }
        let (bus, kind) = (self.show(Value::Bus(port)), &self.syntax[kind.name.symbol]);
        let unfit = Diagnostic::new(Code::Type, span, format!("`{bus}` cannot hold a value of `{kind}`"));
        Err(self.fail(unfit.advise(format!("declare it as `{kind} {bus};`"))))
    }

    /// The formula that holds when a bus matches a pattern of one of `variants`.
    fn any_of(&mut self, bus: Layout, variants: &[Variant], span: Span) -> Evaluated<Ltl> {
        let mut cubes = Vec::new();
        for pattern in variants.iter().flat_map(|variant| &variant.patterns) {
            self.spend(bus.width as usize, span)?;
            let fixed = (bus.first..).zip(self.syntax[pattern.symbol].bytes()).filter(|&(_, bit)| bit != b'*');
            let literal = |(signal, bit)| {
                let high = self.formulas.signal(Signal(signal));
                if bit == b'1' { high } else { self.formulas.not(high) }
            };
            let literals: Vec<_> = fixed.map(literal).collect();
            cubes.push(self.formulas.and(literals));
        }
        Ok(self.formulas.or(cubes))
    }
}
