//! What an explanation consists of. Properties are named by their index in [`Problem::properties`].
//!
//! [`Problem::properties`]: ltlsp_logic::Problem::properties

use ltlsp_logic::{Formulas, Property, Signal};
use serde::{Deserialize, Serialize};

/// A property, or some of its conjuncts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// The property.
    pub property: usize,
    /// If only some conjuncts inside it matter, as in `G (a && b)`, their numbers; else none.
    /// [`Member::matcher`] finds them.
    pub conjuncts: Vec<usize>,
}

/// Why the guarantees of a conflict cannot be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// No run satisfies them.
    Contradiction,
    /// Some runs satisfy them, but none that satisfies the assumptions.
    Assumptions,
    /// Some runs satisfy them and the assumptions, but the environment can avoid those runs.
    Environment,
}

/// Guarantees that are unrealizable together, under all the assumptions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conflict {
    /// In the order of the problem.
    pub members: Vec<Member>,
    /// Whether it is proved that without any one of them the others are realizable.
    pub is_minimal: bool,
    /// The cause, once it is proved.
    pub cause: Option<Cause>,
}

/// What follows the last step of a play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Anything: the play is still going on.
    Open,
    /// The steps from this one on repeat for ever.
    Loop(usize),
    /// Nothing: it is a whole finite word.
    Stop,
}

/// A property that a play breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breach {
    /// The property.
    pub property: usize,
    /// The first step that shows it; none if it takes the whole play, as for something that never happens.
    /// In a loop it may lie past the listed steps.
    pub step: Option<usize>,
}

/// A play of the counter-strategy in which the system keeps all of the conflict but one guarantee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    /// The value of every signal at each step.
    pub steps: Vec<Vec<bool>>,
    /// What follows them.
    pub ending: Ending,
    /// The signals of the conflict, inputs first.
    pub shown: Vec<Signal>,
    /// The guarantee that breaks.
    pub breach: Breach,
}

/// Assumptions that make the problem realizable, and that the environment can keep together with the others,
/// whatever the system does. With them the system cannot win by falsifying an assumption or a premise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    /// The arena of the new assumptions. Its signals are the problem's.
    pub formulas: Formulas,
    /// What to add.
    pub assumptions: Vec<Property>,
}

/// Another semantics under which the problem is realizable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remark {
    /// Mealy instead of Moore.
    Mealy,
    /// Standard instead of strict.
    NotStrict,
    /// Both changes, though neither is enough.
    MealyAndNotStrict,
}

/// A reason to distrust "realizable".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hollow {
    /// No run satisfies these assumptions.
    Contradiction(Vec<usize>),
    /// The system can win by making one of these assumptions fail, whatever the environment does.
    Falsifiable(Vec<usize>),
    /// The only guarantee is `a -> b`, and the system can make `a`, or an assumption, fail.
    Premise(Vec<usize>),
    /// The system can win by breaking these conjuncts of an assumption, as soon as the environment raises their
    /// trigger. The assumptions allow it to.
    Exposed(Member),
    /// The left side of this guarantee's implication never holds, as long as the other properties do.
    DeadTrigger {
        /// The conjuncts of the guarantee that have this trigger.
        guarantee: Member,
        /// The properties that rule the trigger out; none if it is impossible by itself.
        because: Vec<usize>,
    },
}

/// One proved fact. A conflict, a play, or a list replaces the one before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finding {
    /// The smallest conflict so far.
    Conflict(Conflict),
    /// How the environment wins the conflict.
    Play(Play),
    /// The repairs so far, those with the fewest operators and signals first.
    Repairs(Vec<Repair>),
    /// A semantics that would do.
    Remark(Remark),
    /// A warning about a realizable problem.
    Hollow(Hollow),
    /// Guarantees that can all be removed together, because the rest imply them.
    Unnecessary(Vec<usize>),
}

/// The findings so far about one problem.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    /// See [`Finding::Conflict`].
    pub conflict: Option<Conflict>,
    /// See [`Finding::Play`].
    pub play: Option<Play>,
    /// See [`Finding::Repairs`].
    pub repairs: Vec<Repair>,
    /// See [`Finding::Remark`].
    pub remarks: Vec<Remark>,
    /// See [`Finding::Hollow`].
    pub hollow: Vec<Hollow>,
    /// See [`Finding::Unnecessary`].
    pub unnecessary: Vec<usize>,
}

impl Explanation {
    /// Takes in the next finding. One that comes again, from a job that was restarted, changes nothing.
    pub fn record(&mut self, finding: Finding) {
        match finding {
            Finding::Conflict(conflict) => self.conflict = Some(conflict),
            Finding::Play(play) => self.play = Some(play),
            Finding::Repairs(repairs) => self.repairs = repairs,
            Finding::Remark(remark) if self.remarks.contains(&remark) => {}
            Finding::Remark(remark) => self.remarks.push(remark),
            Finding::Hollow(hollow) if self.hollow.contains(&hollow) => {}
            Finding::Hollow(hollow) => self.hollow.push(hollow),
            Finding::Unnecessary(properties) => self.unnecessary = properties,
        }
    }
}
