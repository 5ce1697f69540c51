//! Finding a run of a circuit that satisfies a set of monitors, with BDDs.

mod cycle;
mod order;
mod relation;
mod space;

use std::rc::Rc;

use cycle::Cycles;
use ltlsp_bdd::{Bdd, Result};
use ltlsp_budget::Budget;
use ltlsp_circuit::{Aig, Lit};
use relation::{Relation, Rings};
use space::{Bit, Role, Space};

use crate::Lasso;
use crate::monitor::Monitor;

/// The number of explored systems that are kept for later questions.
const KEPT: usize = 4;

/// Some latches under some invariants, with the states that they reach.
struct Explored {
    always: Vec<Lit>,
    /// The functions of `always`, in at least one cluster.
    invariants: Vec<Bdd>,
    relation: Relation,
    reached: Rings,
    /// The relation's parts, simplified for the reached states.
    parts: Vec<Bdd>,
}

/// Answers questions about one circuit, and reuses functions and reachable states between them.
pub(crate) struct Engine<'a> {
    space: Space<'a>,
    explored: Vec<Rc<Explored>>,
    /// The latches of the circuit, and those that monitors share.
    common: Vec<Bit>,
    /// How often a system had to be explored although a similar one was known.
    near_misses: usize,
}

impl Monitor {
    fn literals(&self) -> impl Iterator<Item = Lit> {
        self.always.iter().chain(&self.recurring).chain(&self.persistent).copied()
    }

    fn owns(&self, aig: &Aig, bit: &Bit) -> bool {
        self.latches.binary_search(&aig.latches()[bit.latch].current).is_ok()
    }
}

impl<'a> Engine<'a> {
    /// An engine for `monitors`, whose literals are those of `aig`. Its first `circuit` nodes are the circuit's.
    pub fn new(aig: &'a Aig, monitors: &[&Monitor], circuit: usize, budget: &Budget) -> Self {
        let roots: Vec<Lit> = monitors.iter().flat_map(|monitor| monitor.literals()).collect();
        let mut space = Space::new(aig, circuit, &roots, budget);
        let owned: rustc_hash::FxHashSet<Lit> = monitors.iter().flat_map(|monitor| &monitor.latches).copied().collect();
        let mut common = space.cone(roots);
        common.retain(|bit| !owned.contains(&aig.latches()[bit.latch].current));
        Self { space, explored: Vec::new(), common, near_misses: 0 }
    }

    /// The inputs, in the order of [`Aig::inputs`], of a run that all of `monitors` accept.
    pub fn find_run(&mut self, monitors: &[&Monitor]) -> Result<Option<Lasso>> {
        if monitors.is_empty() {
            return Ok(Some(Lasso { steps: vec![vec![false; self.space.aig.inputs().len()]], loop_start: 0 }));
        }
        // One `F` monitor stays out of the first search and starts from any state that this search reaches. So the
        // negations of many invariants share one set of reachable states.
        let (aig, idle) = (self.space.aig, Monitor::default());
        let late_index = monitors.iter().rposition(|monitor| monitor.begun.is_some());
        let late = late_index.map_or(&idle, |index| monitors[index]);
        let early = monitors.iter().enumerate().filter(|(index, _)| Some(*index) != late_index);
        let mut always: Vec<Lit> = early.flat_map(|(_, monitor)| &monitor.always).copied().collect();
        always.sort_unstable();
        always.dedup();

        let mut parts = self.space.conditions(late.always.iter().copied().chain(late.begun))?;
        let cone = self.space.cone(monitors.iter().flat_map(|monitor| monitor.literals()));
        let (late_bits, early_bits): (Vec<Bit>, Vec<Bit>) = cone.into_iter().partition(|bit| late.owns(aig, bit));
        let idle_late = self.space.initial(&late_bits);
        let first_step = self.space.steps_from(&idle_late, &parts)?;
        if first_step.is_false() {
            return Ok(None);
        }
        let Some(explored) = self.explore(always, early_bits)? else { return Ok(None) };
        let (space, early_states) = (&mut self.space, &explored.reached.states);
        // Most questions are about invariants, and end here.
        let first_step = first_step.and(early_states)?;
        for invariant in &explored.invariants {
            if !first_step.intersects(invariant)? {
                return Ok(None);
            }
        }

        let recurring = monitors.iter().flat_map(|monitor| &monitor.recurring).copied();
        let fairness = space.conditions(recurring.filter(|&literal| Some(literal) != late.begun))?;
        let persistent = space.conditions(monitors.iter().flat_map(|monitor| &monitor.persistent).copied())?;
        parts.extend(space.updates(&late_bits)?);
        parts.extend(explored.parts.iter().cloned());
        let space = &*space;
        let bits = [&explored.relation.bits[..], &late_bits].concat();
        let relation = Relation::new(space, bits.clone(), parts.clone(), &fairness)?;
        let (everything, nothing) = (space.manager.constant(true), space.manager.constant(false));
        let start = early_states.and(&idle_late)?;
        let reached = match late_index {
            Some(_) => relation.explore(space, start, &everything, &nothing)?,
            None => Rings { rings: vec![start.clone()], states: start },
        };
        let looping = match persistent.is_empty() {
            true => None,
            false => Some(Relation::new(space, bits, [persistent, parts].concat(), &fairness)?),
        };
        let cycles = Cycles { space, relation: looping.as_ref().unwrap_or(&relation), fairness: &fairness };
        let hull = cycles.hull(reached.states.clone())?;
        tracing::trace!(
            depth = reached.rings.len(),
            fairness = fairness.len(),
            nodes = hull.size(),
            "searched for cycles"
        );
        if hull.is_false() {
            return Ok(None);
        }

        // A start near the initial state gives a short stem.
        let rings = if late_index.is_some() { &reached } else { &explored.reached };
        let cycle = cycles.cycle(&hull, relation.nearest(space, rings, &hull)?.1)?;
        let second = relation.path(space, &reached, &cycle.start)?;
        let first = explored.relation.path(space, &explored.reached, &second.start.restrict(&idle_late)?)?;
        let loop_start = first.steps.len() + second.steps.len();
        let steps = [first.steps, second.steps, cycle.steps].into_iter().flatten();
        let inputs = |values: Vec<bool>| {
            let mut inputs = vec![false; aig.inputs().len()];
            for (role, value) in space.roles.iter().zip(values) {
                if let Role::Input(input) = *role {
                    inputs[input] = value;
                }
            }
            inputs
        };
        Ok(Some(Lasso { steps: steps.map(inputs).collect(), loop_start }))
    }

    /// The states that `bits`, and perhaps more latches, reach while `always` holds, unless it fails at once.
    fn explore(&mut self, always: Vec<Lit>, mut bits: Vec<Bit>) -> Result<Option<Rc<Explored>>> {
        let mut overlap = 0;
        for known in self.explored.iter().rev().filter(|known| known.always == always) {
            let shared = bits.iter().filter(|bit| known.relation.bits.binary_search(bit).is_ok()).count();
            if shared == bits.len() {
                return Ok(Some(known.clone()));
            }
            overlap = overlap.max(shared);
        }
        let space = &mut self.space;
        let invariants = space.conditions(always.iter().copied())?;
        if space.steps_from(&space.initial(&bits), &invariants)?.is_false() {
            return Ok(None);
        }
        if overlap >= 4.max(bits.len() / 2) {
            self.near_misses += 1;
            if self.near_misses > 2 {
                bits.extend(&self.common);
                bits.sort_unstable();
                bits.dedup();
            }
        }
        let invariants = relation::joined(space, &invariants)?;
        let parts = [invariants.clone(), space.updates(&bits)?].concat();
        let (start, parts) = (space.initial(&bits), relation::joined(space, &parts)?);
        let relation = Relation::new(space, bits, parts, &[])?;
        let reached = relation.explore(space, start, &space.manager.constant(true), &space.manager.constant(false))?;
        tracing::trace!(
            latches = relation.bits.len(),
            depth = reached.rings.len(),
            nodes = reached.states.size(),
            "explored"
        );
        let simplified = |part: &Bdd| {
            let restricted = part.restrict(&reached.states)?;
            Ok(if restricted.size() < part.size() { restricted } else { part.clone() })
        };
        let parts = relation.parts.iter().map(simplified).collect::<Result<_>>()?;
        let explored = Rc::new(Explored { always, invariants, relation, reached, parts });
        self.explored.push(explored.clone());
        self.explored.drain(..self.explored.len().saturating_sub(KEPT));
        Ok(Some(explored))
    }
}
