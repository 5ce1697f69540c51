//! Rewriting towards Δ2, after Esparza, Rubio and Sickert, "A Simple Rewrite System for the Normalization of Linear
//! Temporal Logic". Each rule splits on how one subformula behaves in the limit.

use super::{Kind, Term, Terms};

impl Terms {
    /// An equivalent, on infinite words, of a term outside Σ2 and Π2, with one offending subformula less.
    pub fn normalise(&mut self, term: Term) -> Term {
        let inner = self.walk(term, |inner| !self.shape(inner).is_bounded());
        let is_until = |terms: &Self, term: Term, strength: bool| matches!(terms.kind(term), Kind::Until { strong, .. } if strong == strength);
        if let Some(&timeless) = inner[1..].iter().find(|&&t| self.shape(t).is_timeless() && t > Term::TRUE) {
            let [low, high] = [Term::FALSE, Term::TRUE].map(|value| self.replace(term, timeless, value));
            return self.by_cases(timeless, high, low);
        }
        if self.persisting_body(term).is_some() {
            let dual = self.not(term);
            let dual = if self.shape(dual).pi > 2 && self.shape(dual).sigma > 2 { self.normalise(dual) } else { dual };
            return self.not(dual);
        }
        if self.recurring_body(term).is_some() {
            let weak = inner[1..].iter().find(|&&t| is_until(self, t, false)).expect("it is outside Π2");
            return self.remove_weak(term, *weak);
        }
        let under_weak = inner.iter().filter(|&&t| is_until(self, t, false)).flat_map(|&t| self.walk(t, |_| true));
        let strong = under_weak.filter(|&t| is_until(self, t, true)).max_by_key(|&t| (self.shape(t).sigma, t));
        self.remove_strong(term, strong.expect("it is outside Σ2"))
    }

    /// `(case && then) || otherwise`, for an `otherwise` that is sound in both cases.
    fn by_cases(&mut self, case: Term, then: Term, otherwise: Term) -> Term {
        let both = self.and(case, then);
        self.or(both, otherwise)
    }

    /// Under `G F`, `a W b` is true if `a` holds from some step on, and otherwise `a U b`.
    fn remove_weak(&mut self, term: Term, weak: Term) -> Term {
        let Kind::Until { hold, goal, .. } = self.kind(weak) else { unreachable!("the caller found a W") };
        let (always, strong) = (self.always(hold), self.until(true, hold, goal));
        let (case, then) = (self.eventually(always), self.replace(term, weak, Term::TRUE));
        let otherwise = self.replace(term, weak, strong);
        self.by_cases(case, then, otherwise)
    }

    /// `a U b` is `a W b` if `b` recurs, and otherwise false from some step on.
    fn remove_strong(&mut self, term: Term, strong: Term) -> Term {
        let Kind::Until { hold, goal, .. } = self.kind(strong) else { unreachable!("the caller found a U") };
        let (case, weak) = (self.infinitely_often(goal), self.until(false, hold, goal));
        let (then, otherwise) = (self.replace(term, strong, weak), self.outlive(term, strong));
        self.by_cases(case, then, otherwise)
    }

    /// Rewrites each `W` above `dying` to wait only until the rest of its wait can do without `dying`.
    fn outlive(&mut self, term: Term, dying: Term) -> Term {
        self.rewrite(term, |terms, inner| match terms.kind(inner) {
            _ if inner <= dying => Some(inner),
            Kind::Until { strong: false, hold, goal } if terms.replace(inner, dying, Term::FALSE) != inner => {
                let without = terms.replace(hold, dying, Term::FALSE);
                let for_ever = terms.always(without);
                let (hold, goal) = (terms.outlive(hold, dying), terms.outlive(goal, dying));
                let goal = terms.or(goal, for_ever);
                Some(terms.until(true, hold, goal))
            }
            _ => None,
        })
    }
}
