//! Equivalences that lift Boolean operators above temporal ones, so that each leaf gets a small monitor.

use ltlsp_logic::deeper;

use super::{Kind, Term, Terms};

impl Terms {
    /// An equivalent of a temporal term that is one step closer to a Boolean combination of small leaves.
    pub fn split(&mut self, term: Term) -> Option<Term> {
        match self.kind(term) {
            Kind::Next { .. } => self.push_next(term),
            Kind::Until { strong: false, hold, goal } => self.split_weak(hold, goal),
            Kind::Until { strong: true, hold: Term::TRUE, goal } => {
                let goal = self.not(goal);
                let dual = self.split_weak(goal, Term::FALSE)?;
                Some(self.not(dual))
            }
            _ => None,
        }
    }

    /// Moves a leading `X` below a Boolean operator, `G` or `F`.
    fn push_next(&mut self, term: Term) -> Option<Term> {
        let Kind::Next { strong, body } = self.kind(term) else { return None };
        if self.shape(body).is_bounded() {
            return None;
        }
        let body = deeper(|| self.push_next(body)).unwrap_or(body);
        match self.kind(body) {
            Kind::Junction { .. } => Some(self.map(body, |terms, part| terms.next(strong, part))),
            Kind::Until { strong: eventually, hold, goal } if hold == Term::TRUE || goal == Term::FALSE => {
                let inner = self.next(eventually, if eventually { goal } else { hold });
                let pushed = if eventually { self.eventually(inner) } else { self.always(inner) };
                // On finite words `G` takes a weak next and `F` a strong one; the other kind also tests for the end.
                let more = self.next(strong, Term::constant(!eventually));
                Some(if strong == eventually { pushed } else { self.junction(!eventually, [pushed, more]) })
            }
            _ => None,
        }
    }

    fn split_weak(&mut self, hold: Term, goal: Term) -> Option<Term> {
        if self.shape(hold).is_bounded() {
            return None;
        }
        if let Some(conjuncts) = self.conjuncts(hold) {
            let parts: Vec<Term> = conjuncts.into_iter().map(|part| self.until(false, part, goal)).collect();
            return Some(self.junction(true, parts));
        }
        let (timeless, rest): (Vec<Term>, Vec<Term>) =
            self.parts(false, hold).iter().partition(|&&part| self.shape(part).is_timeless());
        if timeless.is_empty() {
            return None;
        }
        let rest = self.junction(false, rest);
        let rest = self.until(false, rest, goal);
        Some(self.junction(false, timeless.into_iter().chain([rest])))
    }

    /// Two or more terms whose conjunction is `term`, if `term` has one unbounded conjunction under `||` and `X`.
    fn conjuncts(&mut self, term: Term) -> Option<Vec<Term>> {
        deeper(|| match self.kind(term) {
            Kind::Junction { all, parts } => {
                let (bounded, mut unbounded): (Vec<Term>, Vec<Term>) =
                    parts.iter().partition(|&&part| self.shape(part).is_bounded());
                let bounded = self.junction(all, bounded);
                match *unbounded {
                    [] => None,
                    _ if all => {
                        unbounded.extend((bounded != Term::TRUE).then_some(bounded));
                        Some(unbounded)
                    }
                    [only] => Some(self.conjuncts(only)?.into_iter().map(|part| self.or(bounded, part)).collect()),
                    _ => None,
                }
            }
            Kind::Next { strong, body } => {
                Some(self.conjuncts(body)?.into_iter().map(|part| self.next(strong, part)).collect())
            }
            _ => None,
        })
    }
}
