//! Transition relations, kept as a conjunction of clusters so that variables can be quantified early.

use ltlsp_bdd::{Bdd, Result, Var, VarSet};

use super::space::{Bit, Role, Space};

/// Parts are joined while the cluster has at most this many nodes.
const CLUSTER_NODES: usize = 500;
/// A part this small is tried with a cluster of any size, since the attempt costs little.
const SMALL_NODES: usize = 16;

/// Joins neighbouring parts, and quantifies each variable that `local` allows once no other cluster reads it.
fn cluster(space: &Space, parts: &[Bdd], local: impl Fn(Var) -> bool) -> Result<Vec<Bdd>> {
    let supports: Vec<Vec<Var>> = parts.iter().map(Bdd::support).collect();
    let mut spans = vec![(usize::MAX, 0); space.roles.len()];
    for (index, support) in supports.iter().enumerate() {
        support.iter().for_each(|var| spans[var.index()] = (spans[var.index()].0.min(index), index));
    }
    let (mut clusters, mut open, mut size, mut first) = (Vec::new(), space.manager.constant(true), 0, 0);
    for (index, (part, support)) in parts.iter().zip(&supports).enumerate() {
        let finished = |first: usize| {
            let inside = |var: &Var| local(*var) && spans[var.index()].0 >= first && spans[var.index()].1 == index;
            space.manager.var_set(support.iter().copied().filter(inside))
        };
        let part_size = part.size();
        if size + part_size <= CLUSTER_NODES || size.min(part_size) <= SMALL_NODES {
            let joined = open.and_exists(part, &finished(first))?;
            let joined_size = joined.size();
            if joined_size <= CLUSTER_NODES.max(size + part_size) {
                (open, size) = (joined, joined_size);
                continue;
            }
        }
        clusters.push(std::mem::replace(&mut open, part.exists(&finished(index))?));
        (size, first) = (open.size(), index);
    }
    clusters.push(open);
    Ok(clusters)
}

/// The same conjunction in fewer parts.
pub(super) fn joined(space: &Space, parts: &[Bdd]) -> Result<Vec<Bdd>> {
    cluster(space, parts, |_| false)
}

/// Orders clusters for an image, each with the variables that no later one reads. `given` are read by the operand.
///
/// Next comes the cluster that lets most variables go and brings in fewest.
fn schedule(space: &Space, clusters: Vec<Bdd>, mut given: Vec<Var>) -> Vec<(Bdd, VarSet)> {
    let mut waiting: Vec<(Vec<Var>, Bdd)> = clusters.into_iter().map(|cluster| (cluster.support(), cluster)).collect();
    let (mut readers, mut present) = (vec![0; space.roles.len()], vec![false; space.roles.len()]);
    waiting.iter().flat_map(|cluster| &cluster.0).for_each(|var| readers[var.index()] += 1);
    given.iter().for_each(|var| present[var.index()] = true);
    given.retain(|var| readers[var.index()] == 0);
    let goes = |var: &Var| space.roles[var.index()] != Role::Next;
    let mut steps = Vec::new();
    while let Some(best) = (0..waiting.len()).min_by_key(|&index| {
        let growth =
            |var: &Var| i32::from(!present[var.index()]) - 2 * i32::from(goes(var) && readers[var.index()] == 1);
        waiting[index].0.iter().map(growth).sum::<i32>()
    }) {
        let (support, cluster) = waiting.remove(best);
        for var in &support {
            readers[var.index()] -= 1;
            present[var.index()] = true;
        }
        let done = support.into_iter().filter(|var| goes(var) && readers[var.index()] == 0);
        steps.push((cluster, space.manager.var_set(done.chain(given.drain(..)))));
    }
    steps
}

/// The steps that a system may take.
pub(super) struct Relation {
    pub bits: Vec<Bit>,
    /// The relation over current values, inputs and next values.
    pub parts: Vec<Bdd>,
    schedule: Vec<(Bdd, VarSet)>,
}

impl Relation {
    /// The conjunction of `parts` over the states of `bits`. Steps can later be limited to any of `conditions`.
    pub fn new(space: &Space, bits: Vec<Bit>, parts: Vec<Bdd>, conditions: &[Bdd]) -> Result<Self> {
        let is_input = |var: &Var| matches!(space.roles[var.index()], Role::Input(_));
        let mut given: Vec<Var> = conditions.iter().flat_map(Bdd::support).collect();
        given.extend(bits.iter().map(|bit| bit.current));
        given.sort_unstable();
        given.dedup();
        let clusters = cluster(space, &parts, |var| is_input(&var) && given.binary_search(&var).is_err())?;
        Ok(Self { bits, parts, schedule: schedule(space, clusters, given) })
    }

    /// The states that follow `steps`: a set of states, perhaps limited to a condition.
    pub fn image(&self, space: &Space, steps: &Bdd) -> Result<Bdd> {
        let image =
            self.schedule.iter().try_fold(steps.clone(), |product, (part, done)| product.and_exists(part, done))?;
        image.compose(&space.to_current)
    }

    /// Searches breadth-first from `start`, inside `within`, until it meets `goal` or finds nothing new.
    pub fn explore(&self, space: &Space, start: Bdd, within: &Bdd, goal: &Bdd) -> Result<Rings> {
        let (mut rings, mut states, mut frontier) = (Vec::new(), start.clone(), start);
        while !frontier.is_false() {
            rings.push(frontier.clone());
            if frontier.intersects(goal)? {
                break;
            }
            frontier = self.image(space, &frontier)?.and(within)?.without(&states)?;
            states = states.or(&frontier)?;
        }
        Ok(Rings { rings, states })
    }

    /// The values of all variables at one of `steps` that leads to the state `target`.
    pub fn step_into(&self, space: &Space, steps: &Bdd, target: &Bdd) -> Result<Vec<bool>> {
        let target = target.compose(&space.to_next)?;
        let step = self.parts.iter().try_fold(steps.clone(), |step, part| step.and(&part.restrict(&target)?))?;
        Ok(space.witness(&step))
    }

    /// The first ring that meets `goal`, which one of them must, and a state in both.
    pub fn nearest(&self, space: &Space, rings: &Rings, goal: &Bdd) -> Result<(usize, Bdd)> {
        let mut ring = 0;
        while !rings.rings[ring].intersects(goal)? {
            ring += 1;
        }
        Ok((ring, space.state(&self.bits, &space.witness(&rings.rings[ring].and(goal)?))))
    }

    /// A shortest path from the first ring into `goal`.
    pub fn path(&self, space: &Space, rings: &Rings, goal: &Bdd) -> Result<Path> {
        let (length, mut start) = self.nearest(space, rings, goal)?;
        let mut steps = Vec::new();
        for ring in rings.rings[..length].iter().rev() {
            let step = self.step_into(space, ring, &start)?;
            start = space.state(&self.bits, &step);
            steps.push(step);
        }
        steps.reverse();
        Ok(Path { start, steps })
    }
}

/// The states that a search found, by their distance from its start.
pub(super) struct Rings {
    pub rings: Vec<Bdd>,
    pub states: Bdd,
}

/// A state, and the values of all variables at each step from there.
pub(super) struct Path {
    pub start: Bdd,
    pub steps: Vec<Vec<bool>>,
}
