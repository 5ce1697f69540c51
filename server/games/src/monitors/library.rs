//! The automata that this process has built. An edit, or one more property, leaves most leaves as they were.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ltlsp_budget::{Budget, Exhausted};
use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use super::pattern::Pattern;
use crate::Result;

/// The library starts afresh once it has this many pieces and decisions, which take a few megabytes.
const MOST_WEIGHT: usize = 1 << 17;
const TRIAL_MEMORY: usize = 4 << 20;

/// A pattern, the limit on its states, and whether the budget was counted.
type Key = (Pattern, usize, bool);

#[derive(Default)]
struct Library {
    /// Each automaton, and the time that it took.
    automata: FxHashMap<Key, (Option<Arc<Automaton>>, Duration)>,
    weight: usize,
}

fn library() -> MutexGuard<'static, Library> {
    static LIBRARY: LazyLock<Mutex<Library>> = LazyLock::new(Mutex::default);
    LIBRARY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As [`Automaton::new`], but built only once. A counted budget pays for it every time, so that what a job can
/// afford does not depend on the jobs before it.
pub fn automaton(pattern: Pattern, most_states: usize, budget: &Budget) -> Result<Option<Arc<Automaton>>> {
    let (key, started) = ((pattern, most_states, budget.is_counted()), budget.elapsed());
    if let Some((known, took)) = library().automata.get(&key) {
        // Under a wall clock `took` is no measure of work.
        budget.charge(if budget.is_counted() { *took } else { Duration::ZERO });
        return budget.check().map(|()| known.clone());
    }
    // Even a few states can take huge BDDs, so a trial is limited in memory too.
    let shares = budget.memory() / TRIAL_MEMORY;
    let is_trial = most_states < usize::MAX && shares > 1;
    let allowance = if is_trial { budget.share(shares) } else { budget.clone() };
    let built = match Automaton::new(&key.0, most_states, &allowance) {
        Err(Exhausted::Memory) if is_trial => None,
        built => built?.map(Arc::new),
    };
    let weight = key.0.pieces.len() + built.as_ref().map_or(0, |built| built.diagrams.decisions().len());
    if weight <= MOST_WEIGHT {
        let mut library = library();
        if library.weight + weight > MOST_WEIGHT {
            *library = Library::default();
        }
        library.weight += weight;
        library.automata.insert(key, (built.clone(), budget.elapsed() - started));
    }
    budget.check().map(|()| built)
}
