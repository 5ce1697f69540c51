//! A problem that fits the network, and its tokens under a naming of its signals.

use fastrand::Rng;
use ltlsp_logic::{Binary, Declaration, Formulas, Ltl, Node, Player, Problem, Signal, Unary, deeper};

use crate::Limit;
use crate::fingerprint::fingerprint;
use crate::normal::NormalForm;
use crate::token::{self, MAX_PROPERTIES, MAX_SOURCE, MOORE, PATH_BITS, SLOTS, Token, Variable};

/// Larger problems are refused before they are normalised. Only folding nearly all of one away could make it fit.
const MAX_OPERANDS: usize = 4096;

/// A problem in the form that the network reads. It borrows nothing, and making one loads nothing.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) normal: NormalForm,
    /// The signals that the normal form mentions.
    used: Vec<Signal>,
    pub(crate) signals: Vec<Declaration>,
    /// The network knows only Mealy problems. The grammar makes its circuits respect either order of moves.
    pub(crate) first_mover: Player,
}

/// One of the many ways to write a source and its circuits.
pub(crate) struct Naming {
    /// A variable for each signal that occurs, in the order in which a circuit defines them.
    pub variables: Vec<(Signal, Variable)>,
    /// Seeds the order of the operands of `&&`, `||` and `<->`.
    pub shuffle: Option<u64>,
}

/// A token as the encoder takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceToken {
    /// Its index in the vocabulary.
    pub token: Token,
    /// Its place in the formula's tree, two bits a level.
    pub path: u64,
    /// The number of the property that it belongs to.
    pub property: usize,
}

impl Source {
    /// Brings `problem` into normal form, or names the limit that it exceeds.
    pub fn new(problem: &Problem) -> Result<Self, Limit> {
        Self::read(problem, false)
    }

    /// As [`Source::new`], with `a W b` as `(a U b) || G a`. Most of the training data spells it so, and each spelling
    /// finds circuits that the other misses.
    pub fn without_weak_until(problem: &Problem) -> Result<Self, Limit> {
        Self::read(problem, true)
    }

    fn read(problem: &Problem, spells_out_weak: bool) -> Result<Self, Limit> {
        if problem.is_finite() {
            return Err(Limit::Finite);
        }
        let written = problem.formulas().subformulas(problem.goal());
        let nodes = written.iter().map(|&formula| &problem.formulas()[formula]);
        let operands = nodes.clone().map(|node| node.operands().len()).sum();
        if operands > MAX_OPERANDS {
            return Err(Limit::Operands(operands));
        }
        if nodes.into_iter().any(Node::is_past) {
            return Err(Limit::Past);
        }

        let first_mover = problem.semantics().timing.first_mover();
        Self::from_normal_form(NormalForm::new(problem, spells_out_weak), problem.signals().to_vec(), first_mover)
    }

    /// Checks the limits on signals, properties and tokens.
    pub(crate) fn from_normal_form(
        normal: NormalForm,
        signals: Vec<Declaration>,
        first_mover: Player,
    ) -> Result<Self, Limit> {
        let subformulas = normal.subformulas();
        let used: Vec<Signal> = (subformulas.iter())
            .filter_map(
                |&formula| if let Node::Signal(signal) = normal.formulas[formula] { Some(signal) } else { None },
            )
            .collect();
        let inputs = used.iter().filter(|signal| signals[signal.index()].driver == Player::Environment).count();
        let (outputs, properties) = (used.len() - inputs, normal.properties.len());
        let lengths = lengths(&normal.formulas, &subformulas);
        let tokens = (normal.properties.iter())
            .fold(properties as u64, |sum, (_, formula)| sum.saturating_add(lengths[formula.index()]));
        if inputs > SLOTS.into() {
            Err(Limit::Inputs(inputs))
        } else if outputs > SLOTS.into() {
            Err(Limit::Outputs(outputs))
        } else if properties > MAX_PROPERTIES {
            Err(Limit::Properties(properties))
        } else if tokens > MAX_SOURCE {
            Err(Limit::Tokens(tokens))
        } else {
            Ok(Self { normal, used, signals, first_mover })
        }
    }

    /// Equal for sources that differ only in the names of signals and the order of properties and operands.
    pub fn fingerprint(&self) -> u64 {
        fingerprint(&self.normal, &self.signals) ^ self.first_mover as u64
    }

    /// A random naming. Each is as good as another, and gives other candidates.
    pub(crate) fn naming(&self, seed: u64) -> Naming {
        let mut random = Rng::with_seed(seed);
        let mut variables = self.assign(|slots| random.shuffle(slots));
        random.shuffle(&mut variables);
        Naming { variables, shuffle: Some(random.u64(..)) }
    }

    /// The signals take the slots of their side in the order of their first use.
    pub(crate) fn plain_naming(&self) -> Naming {
        Naming { variables: self.assign(|_| {}), shuffle: None }
    }

    fn assign(&self, mut arrange: impl FnMut(&mut [Variable])) -> Vec<(Signal, Variable)> {
        let mut variables = Vec::new();
        for (player, first) in [(Player::Environment, 0), (Player::System, SLOTS)] {
            let mut slots: Vec<Variable> = (first..first + SLOTS).collect();
            arrange(&mut slots);
            variables.extend(self.used.iter().copied().filter(|signal| self.driver(*signal) == player).zip(slots));
        }
        variables
    }

    pub(crate) fn driver(&self, signal: Signal) -> Player {
        self.signals[signal.index()].driver
    }

    /// Each property's marker, then its formula in prefix order.
    pub(crate) fn tokens(&self, naming: &Naming) -> Vec<SourceToken> {
        let random = naming.shuffle.map(Rng::with_seed);
        let (operands, tokens) = (Vec::new(), Vec::with_capacity(MAX_SOURCE as usize));
        let mut writer = Writer { formulas: &self.normal.formulas, naming, random, property: 0, operands, tokens };
        for &(marker, formula) in &self.normal.properties {
            writer.push(marker, 0);
            writer.write(formula, 1);
            writer.property += 1;
        }
        if self.first_mover == Player::System {
            writer.push(MOORE, 0);
        }
        writer.tokens
    }
}

struct Writer<'a> {
    formulas: &'a Formulas,
    naming: &'a Naming,
    random: Option<Rng>,
    property: usize,
    /// A stack with the shuffled operands of the unfinished operators.
    operands: Vec<Ltl>,
    tokens: Vec<SourceToken>,
}

impl Writer<'_> {
    fn push(&mut self, token: Token, path: u64) {
        self.tokens.push(SourceToken { token, path, property: self.property });
    }

    fn write(&mut self, formula: Ltl, mut path: u64) {
        let child = |path: u64, side: u64| (path << 2 | side) & ((1 << PATH_BITS) - 1);
        let (node, negated) = match self.formulas[formula] {
            Node::Unary(Unary::Not, signal) => (&self.formulas[signal], true),
            ref node => (node, false),
        };
        if let Node::Signal(signal) = *node {
            let named = self.naming.variables.iter().find(|named| named.0 == signal);
            return self.push(token::literal(named.expect("a naming covers every used signal").1, negated), path);
        }
        let (operator, start, count) = (token::operator(node), self.operands.len(), node.operands().len());
        self.operands.extend_from_slice(node.operands());
        if let (Node::And(_) | Node::Or(_) | Node::Binary(Binary::Iff, _), Some(random)) = (node, &mut self.random) {
            random.shuffle(&mut self.operands[start..]);
        }
        if count == 0 {
            self.push(operator, path);
        }
        deeper(|| {
            for index in 0..count {
                // The last of several operands is the right child of the last operator in a chain.
                if index > 0 && index + 1 == count {
                    self.write(self.operands[start + index], path);
                } else {
                    self.push(operator, path);
                    self.write(self.operands[start + index], child(path, 1));
                    path = child(path, 2);
                }
            }
        });
        self.operands.truncate(start);
    }
}

/// The number of tokens of each of `subformulas`, by index, without writing them: sharing can make it exponential.
fn lengths(formulas: &Formulas, subformulas: &[Ltl]) -> Vec<u64> {
    let mut lengths = vec![0u64; formulas.count()];
    for &formula in subformulas {
        let node = &formulas[formula];
        let own = match node {
            Node::Unary(Unary::Not, _) => 0,
            Node::And(operands) | Node::Or(operands) => operands.len() as u64 - 1,
            _ => 1,
        };
        lengths[formula.index()] =
            node.operands().iter().fold(own, |sum, operand| sum.saturating_add(lengths[operand.index()]));
    }
    lengths
}
