//! The constants of the guided search. Work is counted by the budget, so no result depends on the clock.

use std::time::Duration;

/// How much a guided search does before it gives up.
#[derive(Clone, Copy)]
pub struct SearchPlan {
    /// The rounds, besides one for each class of components.
    pub round_count: u64,
    /// The namings in each round's search.
    pub batch_size: u64,
    /// The repair chains that run beside it.
    pub chain_count: u64,
}

pub const CPU_PLAN: SearchPlan = SearchPlan { round_count: 80, batch_size: 1, chain_count: 1 };
pub const GPU_PLAN: SearchPlan = SearchPlan { round_count: 16, batch_size: 8, chain_count: 5 };
/// In a portfolio run the search takes time from the games.
pub const PORTFOLIO_PLAN: SearchPlan = SearchPlan { round_count: 12, ..CPU_PLAN };

/// The width of the first search, which most easy problems end with, and of the later ones.
pub const FIRST_BEAM_WIDTH: usize = 8;
pub const BEAM_WIDTH: usize = 16;
/// A decoder step is too short to keep more threads busy.
pub const MAX_THREADS: usize = 4;
/// A problem stays whole if its components would hold more copies of assumptions than this.
pub const MAX_ASSUMPTION_COPIES: usize = 1 << 14;
/// While it has components, the whole problem is searched once in this many cycles over them.
pub const WHOLE_PROBLEM_PERIOD: usize = 4;
/// The most times that a subset grows or starts again before one search.
pub const MAX_SUBSET_ATTEMPTS: usize = 8;
/// The violated properties that one such attempt tries to add.
pub const MAX_SUBSET_CANDIDATES: usize = 64;
/// A subset grows by one property, and by one more for each this many that it has.
pub const SUBSET_GROWTH_DIVISOR: usize = 3;

/// One candidate that is hard to check must not starve the others.
pub const MAX_CHECK_WORK: Duration = Duration::from_secs(2);
/// What a model check costs before it charges any work of its own.
pub const CHECK_SETUP_WORK: Duration = Duration::from_micros(200);
/// The speed of the screen.
pub const WORDS_PER_MICROSECOND: u64 = 1000;
/// The frames of 64 opponents that a screen keeps.
pub const MAX_FRAMES: usize = 8;

/// The work of one repair chain beside one search: a fixed part, and one for each subformula that the network reads.
/// Together they take about as long as the search on a CPU.
pub const REPAIR_WORK: Duration = Duration::from_millis(40);
pub const REPAIR_WORK_PER_FORMULA: Duration = Duration::from_micros(1500);
/// For equal votes, controllers get this many times the work of counter-strategies. Their repairs succeed more often.
pub const CONTROLLER_WEIGHT: u32 = 4;
/// The votes and the work that each player starts with, so that neither is left out.
pub const INITIAL_VOTES: u32 = 4;
pub const INITIAL_WORK: Duration = Duration::from_millis(10);
/// The walks that start first from a circuit that satisfies a subset or all components.
pub const PRIORITY_WALKS: u32 = 3;
/// The near misses that a chain keeps for each player.
pub const POOL_SIZE: usize = 32;
/// A circuit's energy is the logarithm of its cost, plus this for each latch and gate.
pub const SIZE_ENERGY: f32 = 0.02;
/// What each earlier walk from a near miss adds to its energy when the next start is chosen.
pub const ATTEMPT_ENERGY: f32 = 0.3;
/// The mean rise in energy that a walk accepts.
pub const TEMPERATURE: f32 = 0.05;
/// A walk ends after this many edits without a lower cost, or this many counterexamples.
pub const MAX_NON_IMPROVING_EDITS: usize = 1500;
pub const MAX_WALK_COUNTEREXAMPLES: usize = 16;
/// The enforcements that are tried on a circuit before the random edits.
pub const ENFORCEMENT_ATTEMPTS: usize = 24;
/// Every third walk starts with up to this many enforcements, whatever they cost.
pub const MAX_FORCED_EDITS: usize = 24;
/// A walk removes useless logic whenever its circuit has grown by this many latches and gates.
pub const PRUNING_INTERVAL: usize = 16;
/// No edit makes a circuit larger than this, in latches and gates.
pub const MAX_REPAIRED_SIZE: usize = 96;
