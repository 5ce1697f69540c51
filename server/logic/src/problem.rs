//! An expanded specification: what the engines and the checker work on.

use serde::{Deserialize, Serialize};

use crate::{Binary, Formulas, Ltl, Signal, Unary};

/// The extra output of a finite-word controller, high for exactly the steps of the word.
pub const ALIVE: &str = "__SigAlive__";

/// One of the two sides of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Player {
    /// Drives the inputs. Its winning circuit is a counter-strategy.
    Environment,
    /// Drives the outputs. Its winning circuit is a controller.
    System,
}

impl Player {
    /// What this player's winning circuit is called.
    pub fn strategy_noun(self) -> &'static str {
        if self == Self::System { "controller" } else { "counter-strategy" }
    }

    /// The other side.
    pub fn opponent(self) -> Self {
        match self {
            Self::Environment => Self::System,
            Self::System => Self::Environment,
        }
    }
}

/// A signal after buses are flattened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    /// The name of its port in a circuit.
    pub name: String,
    /// Who drives it.
    pub driver: Player,
}

/// The part that a property plays, by its TLSF name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Section {
    /// Assumed at the first step.
    Initially,
    /// Owed at the first step, even if the other assumptions fail.
    Preset,
    /// Assumed at every step.
    Require,
    /// Owed at every step.
    Assert,
    /// Assumed.
    Assume,
    /// Owed.
    Guarantee,
}

impl Section {
    /// The player for whom one more entry makes the game harder, under every semantics.
    pub fn debtor(self) -> Player {
        match self {
            Self::Initially | Self::Require | Self::Assume => Player::Environment,
            Self::Preset | Self::Assert | Self::Guarantee => Player::System,
        }
    }

    /// Whether its entries stand under an implicit `G`.
    pub fn is_invariant(self) -> bool {
        matches!(self, Self::Require | Self::Assert)
    }
}

/// One entry of a section, without the section's implicit `G`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Property {
    /// Where it stands.
    pub section: Section,
    /// What it says.
    pub formula: Ltl,
}

/// What an output may depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Timing {
    /// The inputs up to the current step.
    #[default]
    Mealy,
    /// The inputs before the current step.
    Moore,
}

impl Timing {
    /// The player who does not see the other's current step.
    pub fn first_mover(self) -> Player {
        match self {
            Self::Mealy => Player::Environment,
            Self::Moore => Player::System,
        }
    }
}

/// How the sections combine, and on which words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flavour {
    /// Infinite words; a broken assumption excuses every invariant and guarantee.
    #[default]
    Standard,
    /// Infinite words; invariants are owed until a requirement first fails.
    Strict,
    /// Finite, non-empty words whose end the system picks.
    Finite,
}

/// TLSF's `SEMANTICS`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Semantics {
    /// Mealy or Moore.
    pub timing: Timing,
    /// Standard, strict or finite.
    pub flavour: Flavour,
}

/// A synthesis problem. It knows nothing of source text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    formulas: Formulas,
    signals: Vec<Declaration>,
    properties: Vec<Property>,
    semantics: Semantics,
    goal: Ltl,
}

impl Problem {
    /// Assembles the properties, whose formulas live in `formulas` and mention only `signals`.
    pub fn new(
        mut formulas: Formulas,
        signals: Vec<Declaration>,
        properties: Vec<Property>,
        semantics: Semantics,
    ) -> Self {
        let goal = assemble(&mut formulas, &properties, semantics.flavour);
        Self { formulas, signals, properties, semantics, goal }
    }

    /// The arena that holds the properties and the goal.
    pub fn formulas(&self) -> &Formulas {
        &self.formulas
    }

    /// Every declared signal, used or not, indexed by [`Signal`].
    pub fn signals(&self) -> &[Declaration] {
        &self.signals
    }

    /// The signals that `player` drives, in the order of their declaration.
    pub fn driven_by(&self, player: Player) -> impl Iterator<Item = Signal> {
        (0..).map(Signal).zip(&self.signals).filter(move |(_, declared)| declared.driver == player).map(|pair| pair.0)
    }

    /// The name of a signal's port.
    pub fn name(&self, signal: Signal) -> &str {
        &self.signals[signal.index()].name
    }

    /// The entries of all sections.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    /// How the problem is to be read.
    pub fn semantics(&self) -> Semantics {
        self.semantics
    }

    /// The semantics for a problem made of parts of the goal, in which strictness is already spelt out.
    pub fn plain_semantics(&self) -> Semantics {
        Semantics { flavour: if self.is_finite() { Flavour::Finite } else { Flavour::Standard }, ..self.semantics }
    }

    /// The names of a run's columns: the signals, and on finite words [`ALIVE`].
    pub fn run_names(&self) -> impl Iterator<Item = &str> {
        self.signals.iter().map(|signal| &*signal.name).chain(self.is_finite().then_some(ALIVE))
    }

    /// Whether words are finite.
    pub fn is_finite(&self) -> bool {
        self.semantics.flavour == Flavour::Finite
    }

    /// The one formula that a controller must satisfy, unsimplified.
    pub fn goal(&self) -> Ltl {
        self.goal
    }
}

/// Builds `Ie -> (Is && ((G Se && Le) -> (G Ss && Ls)))` or its strict form, leaving out empty sections.
fn assemble(formulas: &mut Formulas, properties: &[Property], flavour: Flavour) -> Ltl {
    use Section::{Assert, Assume, Guarantee, Initially, Preset, Require};
    let [initially, preset, require, assert, assume, guarantee] =
        [Initially, Preset, Require, Assert, Assume, Guarantee].map(|section| {
            let mut entries = properties.iter().filter(|entry| entry.section == section).peekable();
            entries.peek().is_some().then(|| formulas.and(entries.map(|entry| entry.formula)))
        });
    let implication = |formulas: &mut Formulas, premises: &[Option<Ltl>], conclusions: &[Option<Ltl>]| {
        let conclusion = formulas.and(conclusions.iter().flatten().copied());
        match formulas.and(premises.iter().flatten().copied()) {
            Ltl::TRUE => conclusion,
            premise => formulas.binary(Binary::Implies, premise, conclusion),
        }
    };
    let [required, asserted] = [require, assert].map(|part| part.map(|part| formulas.unary(Unary::Globally, part)));
    let (strict, excusable) = match (flavour, assert, require) {
        (Flavour::Strict, Some(assert), Some(require)) => {
            let broken = formulas.not(require);
            (Some(formulas.binary(Binary::WeakUntil, assert, broken)), None)
        }
        (Flavour::Strict, ..) => (asserted, None),
        _ => (None, asserted),
    };
    let contract = implication(formulas, &[required, assume], &[excusable, guarantee]);
    implication(formulas, &[initially], &[preset, strict, Some(contract)])
}
