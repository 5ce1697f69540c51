//! Signals that occur with one polarity: their driver loses nothing by holding them constant.

use ltlsp_budget::Budget;
use ltlsp_logic::{Player, Problem, Signal};

use super::{Kind, Source, Term, Terms};
use crate::Result;

impl Terms {
    /// Fixes such signals until none is left. Returns the smaller goal and the values.
    ///
    /// The goal is monotone in a fixed signal, so a winning strategy of either player stays winning whatever the
    /// other player does with theirs.
    pub fn fix_monotone_signals(
        &mut self,
        problem: &Problem,
        mut goal: Term,
        budget: &Budget,
    ) -> Result<(Term, Vec<(Signal, bool)>)> {
        let mut stored = vec![[false; 2]; self.sources.len()];
        for source in &self.sources {
            if let Source::Register(next) = *source {
                self.literals(next).for_each(|(atom, _)| stored[atom.index()] = [true; 2]);
            }
        }
        let mut fixed = Vec::new();
        loop {
            self.check(budget)?;
            let mut occurs = stored.clone();
            self.literals(goal).for_each(|(atom, positive)| occurs[atom.index()][usize::from(positive)] = true);
            let values: Vec<Option<bool>> = (problem.signals().iter().zip(occurs))
                .map(|(signal, [low, high])| (low != high).then_some(high == (signal.driver == Player::System)))
                .collect();
            if values.iter().all(Option::is_none) {
                return Ok((goal, fixed));
            }
            fixed.extend((0..).map(Signal).zip(&values).filter_map(|(signal, value)| Some((signal, (*value)?))));
            goal = self.rewrite(goal, |terms, term| match terms.kind(term) {
                Kind::Literal(atom, positive) => Some(Term::constant((*values.get(atom.index())?)? == positive)),
                _ => None,
            });
        }
    }
}
