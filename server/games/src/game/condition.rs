//! The winning condition. `G b` and `F b` become flags, and the flags are folded into the marks.

use ltlsp_logic::{Player, deeper};
use rustc_hash::FxHashMap;

use crate::game::Sides;
use crate::terms::{Kind, Source, Term, Terms};

pub struct Condition {
    /// A positive Boolean combination of `G F b` and `F G b`, which the system wants.
    pub limit: Term,
    /// Registers that stay high once they are.
    pub flags: Vec<Term>,
    /// For each player, the final values of the flags with which they win, whatever the marks do.
    pub settled: Sides<Term>,
    /// On finite words: that the word satisfies the goal if this step is its last.
    pub may_end: Option<Term>,
}

#[derive(Default)]
struct Flags {
    /// The flag that each event raises.
    raised_by: FxHashMap<Term, Term>,
    done: FxHashMap<Term, Term>,
}

impl Condition {
    /// The condition for what [`monitors::build`](crate::monitors::build) left of the goal.
    pub fn new(terms: &mut Terms, monitored: Term) -> Self {
        let mut flags = Flags::default();
        let mut flagged = flags.replace_weak_parts(terms, monitored);
        let may_end = terms.is_finite().then_some(flagged);
        let mut all: Vec<Term> = flags.raised_by.values().copied().collect();
        if let Some(may_end) = may_end {
            flagged = flags.raised(terms, may_end);
            all.push(flagged);
        }
        all.sort_unstable();
        let settled = Sides::new(|player| {
            let wanted = terms.negated_if(player == Player::Environment, flagged);
            terms.rewrite(wanted, |terms, term| match terms.kind(term) {
                Kind::Until { .. } => Some(Term::FALSE),
                _ => None,
            })
        });
        let limit = if terms.shape(flagged).is_boolean() {
            terms.infinitely_often(flagged)
        } else {
            fold_flags(terms, flagged, &mut FxHashMap::default())
        };
        Self { limit, flags: all, settled, may_end }
    }
}

impl Flags {
    /// Whether `event` held at some earlier step.
    fn raised(&mut self, terms: &mut Terms, event: Term) -> Term {
        *self.raised_by.entry(event).or_insert_with(|| {
            let atom = terms.new_atom();
            let flag = terms.literal(atom, true);
            let next = terms.or(flag, event);
            terms.define(atom, Source::Register(next));
            flag
        })
    }

    /// Replaces `G b` and `F b` by flags. All `G`s of one conjunction share one, as do all `F`s of a disjunction.
    fn replace_weak_parts(&mut self, terms: &mut Terms, term: Term) -> Term {
        if terms.shape(term).is_boolean() || terms.shape(term).is_timeless() {
            return term;
        }
        if let Some(&known) = self.done.get(&term) {
            return known;
        }
        let all = match terms.kind(term) {
            Kind::Junction { all, .. } => all,
            _ => terms.always_body(term).is_some(),
        };
        let (mut events, mut parts) = (Vec::new(), Vec::new());
        for &part in terms.parts(all, term).iter() {
            let body = if all { terms.always_body(part) } else { terms.eventually_body(part) };
            match body.filter(|&body| terms.shape(body).is_boolean()) {
                Some(body) => events.push(terms.negated_if(all, body)),
                None => parts.push(deeper(|| self.replace_weak_parts(terms, part))),
            }
        }
        if !events.is_empty() {
            let event = terms.junction(false, events);
            let flag = self.raised(terms, event);
            parts.push(terms.negated_if(all, flag));
        }
        let replaced = terms.junction(all, parts);
        self.done.insert(term, replaced);
        replaced
    }
}

/// A function `p` of the flags is constant from some step on, so `p && G F b` is `G F (p && b)`, and so on.
fn fold_flags(terms: &mut Terms, term: Term, done: &mut FxHashMap<Term, Term>) -> Term {
    let Kind::Junction { all, parts } = terms.kind(term) else { return term };
    if let Some(&known) = done.get(&term) {
        return known;
    }
    let (stable, rest): (Vec<Term>, Vec<Term>) = parts.iter().partition(|&&part| terms.shape(part).is_boolean());
    let rest: Vec<Term> = rest.into_iter().map(|part| deeper(|| fold_flags(terms, part, done))).collect();
    let (stable, rest) = (terms.junction(all, stable), terms.junction(all, rest));
    let folded = terms.rewrite(rest, |terms, inner| {
        if let Some(body) = terms.persisting_body(inner) {
            let body = terms.junction(all, [stable, body]);
            let always = terms.always(body);
            return Some(terms.eventually(always));
        }
        let body = terms.recurring_body(inner).or((inner <= Term::TRUE).then_some(inner))?;
        let body = terms.junction(all, [stable, body]);
        Some(terms.infinitely_often(body))
    });
    done.insert(term, folded);
    folded
}
