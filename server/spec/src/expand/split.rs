//! From entries to properties. Every section is a conjunction, so splitting conjunctions keeps the meaning.

use std::sync::Arc;

use ltlsp_logic::{Binary, Ltl, Property, Section, Unary, deeper};
use ltlsp_syntax::Span;
use ltlsp_syntax::tree::{Entry, ExprId, Fold, Infix, Junction, Kind, Name};

use super::{Evaluated, Expander, Value};
use crate::resolve::Meaning;
use crate::{Origin, limits};

/// What a property with its origin counts against [`limits::STEPS`].
const PROPERTY_STEPS: usize = 20;

/// How far an entry is split.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grain {
    /// At its outer `&&` and `&&[..]`, so that each property is a formula as written.
    Entries,
    /// Also under `G` and `X`, after `->`, and inside functions.
    Conjuncts,
}

/// The way from an entry to one of its parts.
#[derive(Clone, Copy)]
struct Route<'a> {
    section: Section,
    grain: Grain,
    /// The last conjunct in the entry itself.
    span: Span,
    /// The last conjunct in a definition, with that definition's arguments and the slot of the first.
    inside: Option<(Span, &'a [Name], usize)>,
    /// The arguments of the innermost open call, if one is open.
    arguments: Option<&'a [Name]>,
    /// The innermost operator around the part.
    wrapper: Option<&'a Wrapper<'a>>,
}

/// An operator that distributes over `&&`, and the next such operator around it.
struct Wrapper<'a> {
    operator: Operator,
    outer: Option<&'a Wrapper<'a>>,
}

enum Operator {
    Temporal(Unary),
    ImpliedBy(Ltl),
}

impl Expander<'_> {
    pub(super) fn add_entry(&mut self, entry: &Entry, grain: Grain) -> Evaluated<()> {
        let (section, span) = (entry.section, self.syntax[entry.formula].span);
        let route = Route { section, grain, span, inside: None, arguments: None, wrapper: None };
        self.split(entry.formula, route, &mut Vec::new())
    }

    /// Adds the conjuncts of `id` as properties. `bound` holds the binders so far, each with its slot.
    fn split(&mut self, id: ExprId, route: Route, bound: &mut Vec<(Name, usize)>) -> Evaluated<()> {
        let (syntax, bare) = (self.syntax, self.syntax.bare(id));
        let (callee, arguments) = match &syntax[bare].kind {
            Kind::Junction(Junction::And, operands) => {
                return self.each(operands, |this, operand| this.conjunct(operand, route, bound)).map(drop);
            }
            Kind::Big(Fold::Junction(Junction::And), binders, body) => {
                bound.extend(binders.iter().map(|binder| binder.name).zip(self.locals.len()..));
                let result = self.for_each_binding(binders, &mut |this| this.conjunct(*body, route, bound));
                bound.truncate(bound.len() - binders.len());
                return result;
            }
            _ if route.grain == Grain::Entries => return self.add_property(id, route, bound),
            &Kind::Unary(operator @ (Unary::Globally | Unary::Next), operand) => {
                return self.under(Operator::Temporal(operator), operand, route, bound);
            }
            &Kind::Infix(Infix::Logic(Binary::Implies), [premise, conclusion]) => {
                let premise = self.formula(premise)?;
                return self.under(Operator::ImpliedBy(premise), conclusion, route, bound);
            }
            Kind::Call { function, arguments, .. } => (*function, &arguments[..]),
            _ => (bare, &[][..]),
        };
        let definition = match self.names.meanings[callee.index()] {
            Meaning::Definition(index) if self.calls.len() < limits::CALL_DEPTH => &syntax.definitions[index as usize],
            _ => return self.add_property(id, route, bound),
        };
        let arguments = self.each(arguments, Self::value)?;
        self.spend(1, route.span)?;
        let route = Route { arguments: Some(&definition.arguments), ..route };
        self.enter(definition, &arguments, syntax[id].span, |this, body| deeper(|| this.split(body, route, bound)))
    }

    fn under(&mut self, operator: Operator, id: ExprId, route: Route, bound: &mut Vec<(Name, usize)>) -> Evaluated<()> {
        let wrapper = Wrapper { operator, outer: route.wrapper };
        deeper(|| self.split(id, Route { wrapper: Some(&wrapper), ..route }, bound))
    }

    fn conjunct(&mut self, id: ExprId, route: Route, bound: &mut Vec<(Name, usize)>) -> Evaluated<()> {
        let span = self.syntax[id].span;
        let route = match route.arguments {
            Some(arguments) => Route { inside: Some((span, arguments, self.frame)), ..route },
            None => Route { span, ..route },
        };
        deeper(|| self.split(id, route, bound))
    }

    fn add_property(&mut self, id: ExprId, route: Route, bound: &[(Name, usize)]) -> Evaluated<()> {
        let mut formula = self.formula(id)?;
        for wrapper in std::iter::successors(route.wrapper, |wrapper| wrapper.outer) {
            self.spend(1, route.span)?;
            formula = match wrapper.operator {
                Operator::Temporal(operator) => self.formulas.unary(operator, formula),
                Operator::ImpliedBy(premise) => self.formulas.binary(Binary::Implies, premise, formula),
            };
        }
        self.spend(PROPERTY_STEPS * (1 + bound.len()), route.span)?;
        let mut bindings: Vec<_> = bound.iter().map(|&(name, slot)| self.binding(name, self.locals[slot])).collect();
        // A function that recurs has no binder, and only its numbers tell its conjuncts apart.
        for (&name, slot) in route.inside.into_iter().flat_map(|(_, names, frame)| names.iter().zip(frame..)) {
            if let number @ Value::Number(_) = self.locals[slot] {
                let argument = self.binding(name, number);
                bindings.extend((!bindings.contains(&argument)).then_some(argument));
            }
        }
        self.origins.push(Origin { span: route.span, bindings, definition: route.inside.map(|inside| inside.0) });
        self.properties.push(Property { section: route.section, formula });
        Ok(())
    }

    fn binding(&mut self, name: Name, value: Value) -> (Arc<str>, Arc<str>) {
        if !self.value_texts.contains_key(&value) {
            self.value_texts.insert(value, self.show(value).into());
        }
        let spelling = self.binder_texts.entry(name.symbol).or_insert_with(|| self.syntax[name.symbol].into());
        (Arc::clone(spelling), Arc::clone(&self.value_texts[&value]))
    }
}
