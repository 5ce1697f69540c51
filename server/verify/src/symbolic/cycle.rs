//! Cycles that meet every fairness condition.
//!
//! All searches here go forwards. A preimage would pass through unreachable states, where circuits behave erratically
//! and diagrams are large.

use ltlsp_bdd::{Bdd, Result};

use super::relation::{Path, Relation};
use super::space::Space;

pub(super) struct Cycles<'a> {
    pub space: &'a Space<'a>,
    pub relation: &'a Relation,
    /// Conditions on steps.
    pub fairness: &'a [Bdd],
}

impl Cycles<'_> {
    /// Emerson and Lei's fixed point, with time reversed: those of `states` that follow a fair cycle among them.
    pub fn hull(&self, mut states: Bdd) -> Result<Bdd> {
        let Self { space, relation, fairness } = *self;
        loop {
            let before = states.clone();
            for condition in fairness {
                let mut frontier = relation.image(space, &states.and(condition)?)?.and(&states)?;
                let mut rest = states.without(&frontier)?;
                while !frontier.is_false() && !rest.is_false() {
                    frontier = relation.image(space, &frontier)?.and(&rest)?;
                    rest = rest.without(&frontier)?;
                }
                states = states.without(&rest)?;
            }
            // States without a predecessor go for one image a layer, which is less than another round would cost.
            loop {
                let entered = relation.image(space, &states)?.and(&states)?;
                if std::mem::replace(&mut states, entered) == states {
                    break;
                }
            }
            if states == before || states.is_false() || fairness.is_empty() {
                return Ok(states);
            }
        }
    }

    /// A fair cycle of `hull`, found by walking back in time from its state `at`.
    pub fn cycle(&self, hull: &Bdd, mut at: Bdd) -> Result<Path> {
        let Self { space, relation, fairness } = *self;
        let any = [space.manager.constant(true)];
        loop {
            // The steps from `at` to `anchor`, the last one first.
            let (anchor, mut steps) = (at.clone(), Vec::<Vec<bool>>::new());
            for condition in fairness.iter().chain(&any) {
                if steps.iter().any(|step| condition.evaluate(|var| step[var.index()])) {
                    continue;
                }
                let fair = hull.and(condition)?;
                let after = relation.image(space, &fair)?.and(hull)?;
                let path = relation.path(space, &relation.explore(space, after, hull, &at)?, &at)?;
                let step = relation.step_into(space, &fair, &path.start)?;
                at = space.state(&relation.bits, &step);
                steps.extend(path.steps.into_iter().rev().chain([step]));
            }
            let rings = relation.explore(space, anchor.clone(), hull, &at)?;
            if rings.states.intersects(&at)? {
                let mut path = relation.path(space, &rings, &at)?;
                path.steps.extend(steps.into_iter().rev());
                return Ok(path);
            }
            // `at` lies in an earlier component, and the earliest ones are fair.
        }
    }
}
