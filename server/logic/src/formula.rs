//! The formula arena. It shares equal nodes and rewrites nothing.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

/// A Boolean signal: an index into [`Problem::signals`](crate::Problem::signals).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Signal(pub u32);

impl Signal {
    /// The signal's place in its problem's list.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A formula in a [`Formulas`] arena. Operands always have smaller ids than their operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ltl(u32);

impl Ltl {
    /// `false`, in every arena.
    pub const FALSE: Self = Self(0);
    /// `true`, in every arena.
    pub const TRUE: Self = Self(1);

    /// `true` or `false`.
    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    /// A dense index below [`Formulas::count`], for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unary {
    /// `!`
    Not,
    /// `X`: true at the last step of a finite word.
    Next,
    /// `X[!]`: false at the last step of a finite word.
    StrongNext,
    /// `F`
    Finally,
    /// `G`
    Globally,
    /// `Y`: false at step 0.
    Previous,
    /// `O`
    Once,
    /// `H`
    Historically,
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Binary {
    /// `->`
    Implies,
    /// `<->`; `a xor b` is `!(a <-> b)`.
    Iff,
    /// `U`
    Until,
    /// `a W b` is `(a U b) || G a`.
    WeakUntil,
    /// `a R b` is `!(!a U !b)`.
    Release,
    /// `a M b` is `b U (a && b)`.
    StrongRelease,
    /// `S`
    Since,
    /// `a T b` is `!(!a S !b)`.
    Triggered,
}

/// The top operator of a formula, with its operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Node {
    /// `true` or `false`.
    Constant(bool),
    /// A signal.
    Signal(Signal),
    /// An operator with one operand.
    Unary(Unary, Ltl),
    /// An operator with two operands, left then right.
    Binary(Binary, [Ltl; 2]),
    /// A conjunction of two or more formulas.
    And(Box<[Ltl]>),
    /// A disjunction of two or more formulas.
    Or(Box<[Ltl]>),
}

impl Node {
    /// The operands, from left to right.
    pub fn operands(&self) -> &[Ltl] {
        match self {
            Self::Constant(_) | Self::Signal(_) => &[],
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => operands,
            Self::And(operands) | Self::Or(operands) => operands,
        }
    }

    /// Whether the top operator looks back in time.
    pub fn is_past(&self) -> bool {
        matches!(
            self,
            Self::Unary(Unary::Previous | Unary::Once | Unary::Historically, _)
                | Self::Binary(Binary::Since | Binary::Triggered, _)
        )
    }
}

/// An arena of formulas as they were written. Read a node with `formulas[id]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Formulas(IndexSet<Node, FxBuildHasher>);

impl Default for Formulas {
    fn default() -> Self {
        Self([false, true].map(Node::Constant).into_iter().collect())
    }
}

/// Arenas are equal when the same ids name the same nodes.
impl PartialEq for Formulas {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_slice() == other.0.as_slice()
    }
}

impl Eq for Formulas {}

impl std::ops::Index<Ltl> for Formulas {
    type Output = Node;

    #[inline]
    fn index(&self, formula: Ltl) -> &Node {
        &self.0[formula.index()]
    }
}

impl Formulas {
    /// The number of distinct formulas.
    #[inline]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    fn intern(&mut self, node: Node) -> Ltl {
        Ltl(self.0.insert_full(node).0 as u32)
    }

    /// The formula that holds when `signal` is high.
    pub fn signal(&mut self, signal: Signal) -> Ltl {
        self.intern(Node::Signal(signal))
    }

    /// `operator operand`.
    pub fn unary(&mut self, operator: Unary, operand: Ltl) -> Ltl {
        self.intern(Node::Unary(operator, operand))
    }

    /// `!operand`.
    pub fn not(&mut self, operand: Ltl) -> Ltl {
        self.unary(Unary::Not, operand)
    }

    /// `left operator right`.
    pub fn binary(&mut self, operator: Binary, left: Ltl, right: Ltl) -> Ltl {
        self.intern(Node::Binary(operator, [left, right]))
    }

    /// The conjunction of `operands`: `true` for none, and the operand itself for one.
    pub fn and(&mut self, operands: impl IntoIterator<Item = Ltl>) -> Ltl {
        self.join(operands.into_iter().collect(), Ltl::TRUE, Node::And)
    }

    /// The disjunction of `operands`: `false` for none, and the operand itself for one.
    pub fn or(&mut self, operands: impl IntoIterator<Item = Ltl>) -> Ltl {
        self.join(operands.into_iter().collect(), Ltl::FALSE, Node::Or)
    }

    fn join(&mut self, operands: Box<[Ltl]>, unit: Ltl, node: fn(Box<[Ltl]>) -> Node) -> Ltl {
        match *operands {
            [] => unit,
            [only] => only,
            _ => self.intern(node(operands)),
        }
    }

    /// For each formula of this arena, by its index, the same formula in `other` if that has it.
    pub fn found_in(&self, other: &Self) -> Vec<Option<Ltl>> {
        let mut found: Vec<Option<Ltl>> = Vec::with_capacity(self.count());
        for node in &self.0 {
            let operands: Option<Box<[Ltl]>> = node.operands().iter().map(|operand| found[operand.index()]).collect();
            let image = operands.map(|operands| match *node {
                Node::Constant(_) | Node::Signal(_) => node.clone(),
                Node::Unary(operator, _) => Node::Unary(operator, operands[0]),
                Node::Binary(operator, _) => Node::Binary(operator, [operands[0], operands[1]]),
                Node::And(_) => Node::And(operands),
                Node::Or(_) => Node::Or(operands),
            });
            found.push(image.and_then(|image| other.0.get_index_of(&image)).map(|index| Ltl(index as u32)));
        }
        found
    }

    /// `root` and everything under it, each once, operands before their operators.
    pub fn subformulas(&self, root: Ltl) -> Vec<Ltl> {
        let mut seen = FxHashSet::from_iter([root]);
        let mut found = vec![root];
        let mut visited = 0;
        while let Some(&formula) = found.get(visited) {
            found.extend(self[formula].operands().iter().filter(|&&operand| seen.insert(operand)));
            visited += 1;
        }
        found.sort_unstable();
        found
    }
}
