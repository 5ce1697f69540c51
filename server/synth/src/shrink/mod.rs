//! Drops each latch and gate without which the circuit still wins, or whose work another can do.
//!
//! A model check costs as much as hundreds of simulations. So changes are accepted on trust once they pass a screen of
//! simulated runs, and many are checked together. A failed check adds its run to the screen, and undoes the changes
//! from the first that loses on it.

mod moves;
#[cfg(test)]
mod tests;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem};
use ltlsp_verify::{Conclusion, Lasso, Verifier, Violation};
pub use moves::Site;
use rustc_hash::FxHashSet;

use crate::net::{Editor, Net};
use crate::screen::{SAMPLES, Sample, Screen};

/// A circuit up to this size is first shrunk as far as the screen allows. A larger one could use up the budget that
/// way, so it starts with few changes to a check.
const SMALL: usize = 64;
const FEW_CHANGES: usize = 4;
/// The values of [`Shrinker::tiny`].
const TINY: usize = 3;
const TINY_IF_WIDE: usize = 24;

/// A checked circuit for `winner` that is better than `aig`, if one turns up before `budget` ends.
///
/// It is smaller, or as small with more outputs constant, and low rather than high. `aig` itself is never checked.
pub fn shrink(verifier: &mut Verifier<'_>, aig: &Aig, winner: Player, budget: &Budget) -> Option<Aig> {
    let mut runs = Vec::new();
    let first = shrink_against(verifier, aig, winner, &mut runs, budget);
    // Each descent is greedy. A wider one goes on from where the first ended, and another takes a different road.
    let starts = first.iter().chain([aig]).filter(|start| start.size() > 0);
    let wider: Vec<Aig> =
        starts.filter_map(|start| descend(verifier, start, winner, &mut runs, true, budget)).collect();
    first.into_iter().chain(wider).min_by_key(|small| Net::of(small).cost())
}

/// One quick descent of [`shrink`]. It makes outputs low first, and tries all changes in a fixed order, so that similar
/// problems get similar circuits. The opponents of `runs` are likely to beat a wrong circuit; it adds those it finds.
pub fn shrink_against(
    verifier: &mut Verifier<'_>,
    aig: &Aig,
    winner: Player,
    runs: &mut Vec<Lasso>,
    budget: &Budget,
) -> Option<Aig> {
    descend(verifier, aig, winner, runs, false, budget)
}

/// A descent that `is_wide` starts with the latches, and trusts the samples less.
fn descend(
    verifier: &mut Verifier<'_>,
    aig: &Aig,
    winner: Player,
    runs: &mut Vec<Lasso>,
    is_wide: bool,
    budget: &Budget,
) -> Option<Aig> {
    budget.check().ok()?;
    let _step = tracing::debug_span!("shrinking").entered();
    let problem = verifier.problem();
    let mut shrinker = Shrinker {
        screen: Screen::new(problem, aig, winner, runs),
        moves_first: problem.semantics().timing.first_mover() == winner,
        editor: Editor::default(),
        refuted: FxHashSet::default(),
        tiny: if is_wide { TINY_IF_WIDE } else { TINY },
        budget,
    };
    let mut trail = vec![(Net::of(aig), if is_wide { 2 * aig.outputs().len() } else { 0 })];
    let mut stride = if aig.size() <= SMALL { SMALL } else { FEW_CHANGES };
    let mut best = None;
    loop {
        // `trail` starts with the last checked circuit. Each has the site from which its search goes on.
        let mut is_final = false;
        while !is_final && trail.len() <= if shrinker.screen.is_some() { stride } else { 1 } {
            let (net, site) = trail.last_mut().expect("the checked circuit stays");
            match shrinker.improve(net, site) {
                Ok(Some(better)) => {
                    let site = *site;
                    trail.push((better, site));
                }
                Ok(None) => is_final = true,
                Err(_) => return best,
            }
        }
        let [_, .., (net, _)] = &trail[..] else { return best };
        let candidate = net.to_aig(aig);
        match verifier.check(&candidate, winner, budget) {
            Ok(Conclusion::Holds) if is_final => return Some(candidate),
            Ok(Conclusion::Holds) => {
                trail.drain(..trail.len() - 1);
                (best, stride) = (Some(candidate), stride.saturating_mul(2));
            }
            Ok(Conclusion::Violated(why)) => {
                let first_loser = shrinker.learn(&why, &trail);
                stride = if first_loser.is_some() { stride.min(2 * trail.len()).max(FEW_CHANGES) } else { 1 };
                trail.truncate(first_loser.unwrap_or(1));
                runs.extend(if let Violation::Run(run) = why { Some(run) } else { None });
            }
            Err(_) => return best,
        }
    }
}

/// Whether random opponents or those of `runs` show that `aig` does not win for `player`. It takes microseconds, and
/// proves nothing if they do not.
pub fn plainly_loses(problem: &Problem, aig: &Aig, player: Player, runs: &[Lasso]) -> bool {
    Screen::new(problem, aig, player, runs).is_some_and(|mut screen| screen.refutes(&Net::of(aig)))
}

struct Shrinker<'a> {
    screen: Option<Screen>,
    moves_first: bool,
    editor: Editor,
    /// The circuits that failed a check and pass the screen.
    refuted: FxHashSet<Net>,
    /// The largest circuit in which every literal is tried in place of each node, whatever the samples say.
    tiny: usize,
    budget: &'a Budget,
}

impl Shrinker<'_> {
    /// A better circuit that passes the screen. The search starts at `site`, which it leaves where it found one.
    fn improve(&mut self, net: &Net, site: &mut usize) -> Result<Option<Net>, Exhausted> {
        let (count, cost) = (net.site_count(), net.cost());
        let is_tiny = net.size() <= self.tiny;
        let mut samples: Option<Vec<Sample>> = None;
        for at in (*site..count).chain(0..count.min(*site)) {
            self.budget.check()?;
            let changes = match (net.site(at), &mut self.screen) {
                (Site::Cut(changes), _) => changes,
                (Site::Rewire(node), Some(screen)) => {
                    let samples = samples.get_or_insert_with(|| screen.samples(net));
                    net.rewirings(node, samples, screen.cares(net, node), is_tiny)
                }
                (Site::Rewire(node), None) => {
                    net.rewirings(node, &vec![[0; SAMPLES]; net.node_count()], [0; SAMPLES], is_tiny)
                }
            };
            for change in changes {
                self.budget.check()?;
                let changed = self.editor.apply(net, change);
                if changed.cost() >= cost || self.moves_first && changed.peeks() {
                    continue;
                }
                let loses = self.screen.as_mut().is_some_and(|screen| screen.refutes(&changed));
                if !loses && !self.refuted.contains(&changed) {
                    *site = at;
                    return Ok(Some(changed));
                }
            }
        }
        Ok(None)
    }

    /// Notes why the last circuit of `trail` loses. Returns the place of the first that the screen now refutes.
    fn learn(&mut self, why: &Violation, trail: &[(Net, usize)]) -> Option<usize> {
        let (last, _) = trail.last()?;
        if let (Some(screen), Violation::Run(run)) = (&mut self.screen, why) {
            screen.learn(run, last.inputs);
            if screen.refutes(last) {
                return (1..trail.len()).find(|&place| screen.refutes(&trail[place].0));
            }
        }
        self.refuted.insert(last.clone());
        None
    }
}
