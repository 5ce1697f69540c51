//! Properties with placeholders for their signals.

use std::hash::{BuildHasher, Hash};

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Player, Problem, Signal, Unary};
use rustc_hash::FxBuildHasher;

/// The most operators and signals in a shape. Nobody reads a longer snippet or sentence.
const LARGEST: usize = 60;

/// A placeholder for a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// Its number in its shape, in the order of first occurrence.
    pub index: usize,
    /// Who drives the signal.
    pub role: Player,
}

/// A future-time formula over placeholders. It prints with `i` for an input and `o` for an output: `G (i0 -> F o1)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A placeholder.
    Slot(Slot),
    /// `!`, `X`, `F` or `G`.
    Unary(Unary, Box<Shape>),
    /// `->`, `<->`, `U`, `W` or `R`.
    Binary(Binary, Box<[Shape; 2]>),
    /// A conjunction, of which no operand is one.
    And(Vec<Shape>),
    /// A disjunction, of which no operand is one.
    Or(Vec<Shape>),
}

impl Shape {
    /// The shape of a formula, and the signal in each placeholder. A formula has none if it is very large, or holds a
    /// constant or an operator that TLSF and `.ltl` do not share.
    pub fn of(problem: &Problem, formula: Ltl) -> Option<(Self, Vec<Signal>)> {
        Self::within(problem, formula, LARGEST)
    }

    /// As [`Shape::of`], for a formula of at most `room` operators and signals.
    pub(crate) fn within(problem: &Problem, formula: Ltl, room: usize) -> Option<(Self, Vec<Signal>)> {
        let mut reader = Reader { problem, signals: Vec::new(), room };
        reader.read(formula).map(|shape| (shape, reader.signals))
    }

    /// `operator self`, without a double negation or a repeated `F` or `G`.
    pub fn under(self, operator: Unary) -> Self {
        match self {
            Self::Unary(Unary::Not, operand) if operator == Unary::Not => *operand,
            Self::Unary(inner @ (Unary::Finally | Unary::Globally), _) if inner == operator => self,
            _ => Self::Unary(operator, Box::new(self)),
        }
    }

    /// The flat conjunction or disjunction of at least one shape.
    pub(crate) fn junction(is_and: bool, operands: Vec<Self>) -> Option<Self> {
        let mut flat = Vec::with_capacity(operands.len());
        for operand in operands {
            match operand {
                Self::And(inner) if is_and => flat.extend(inner),
                Self::Or(inner) if !is_and => flat.extend(inner),
                other => flat.push(other),
            }
        }
        match flat.len() {
            0 | 1 => flat.pop(),
            _ if is_and => Some(Self::And(flat)),
            _ => Some(Self::Or(flat)),
        }
    }

    /// What stands under the outer `G`, if there is one: the shape as `REQUIRE` and `ASSERT` spell it.
    pub fn invariant(&self) -> Option<&Self> {
        match self {
            Self::Unary(Unary::Globally, body) => Some(body),
            _ => None,
        }
    }

    /// The operands of its top operator, from left to right.
    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Slot(_) => &[],
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => &**operands,
            Self::And(operands) | Self::Or(operands) => operands,
        }
    }

    /// As [`Shape::operands`], to change them.
    pub fn operands_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Slot(_) => &mut [],
            Self::Unary(_, operand) => std::slice::from_mut(operand),
            Self::Binary(_, operands) => &mut **operands,
            Self::And(operands) | Self::Or(operands) => operands,
        }
    }

    /// Visits each occurrence of a placeholder, from left to right.
    pub fn change_slots(&mut self, change: &mut impl FnMut(&mut Slot)) {
        match self {
            Self::Slot(slot) => change(slot),
            _ => self.operands_mut().iter_mut().for_each(|operand| operand.change_slots(change)),
        }
    }

    /// The number of its operators and placeholders, as written.
    pub fn size(&self) -> usize {
        let operands = self.operands();
        operands.len().saturating_sub(1).max(1) + operands.iter().map(Self::size).sum::<usize>()
    }

    /// The role of each placeholder, by its number.
    pub fn roles(&self) -> Vec<Player> {
        fn collect(shape: &Shape, roles: &mut Vec<Player>) {
            match shape {
                Shape::Slot(slot) if slot.index == roles.len() => roles.push(slot.role),
                _ => shape.operands().iter().for_each(|operand| collect(operand, roles)),
            }
        }
        let mut roles = Vec::new();
        collect(self, &mut roles);
        roles
    }

    /// The same shape with the role that `role` gives each placeholder.
    pub fn recast(&self, role: impl Fn(Slot) -> Player) -> Self {
        let mut shape = self.clone();
        shape.change_slots(&mut |slot| slot.role = role(*slot));
        shape
    }

    /// Whether it speaks of one step only.
    pub fn is_boolean(&self) -> bool {
        let is_connective = match self {
            Self::Unary(operator, _) => *operator == Unary::Not,
            Self::Binary(operator, _) => matches!(operator, Binary::Implies | Binary::Iff),
            _ => true,
        };
        is_connective && self.operands().iter().all(Self::is_boolean)
    }

    /// The formula with `arguments[k]` in placeholder k.
    pub fn instantiate(&self, formulas: &mut Formulas, arguments: &[Ltl]) -> Ltl {
        let operands: Vec<_> = self.operands().iter().map(|operand| operand.instantiate(formulas, arguments)).collect();
        match self {
            Self::Slot(slot) => arguments[slot.index],
            Self::Unary(operator, _) => formulas.unary(*operator, operands[0]),
            Self::Binary(operator, _) => formulas.binary(*operator, operands[0], operands[1]),
            Self::And(_) => formulas.and(operands),
            Self::Or(_) => formulas.or(operands),
        }
    }

    /// What copies of one property have in common, even if they compare a bus with different numbers.
    pub(crate) fn outline(&self) -> Self {
        fn clear_bits(shape: &mut Shape) {
            let is_conjunction = matches!(shape, Shape::And(_));
            for operand in shape.operands_mut() {
                match operand {
                    Shape::Unary(Unary::Not, bit) if is_conjunction && bit.size() == 1 => *operand = (**bit).clone(),
                    _ => clear_bits(operand),
                }
            }
        }
        let mut shape = self.clone();
        clear_bits(&mut shape);
        shape.canonical()
    }

    pub(crate) fn commutes(&self) -> bool {
        matches!(self, Self::And(_) | Self::Or(_) | Self::Binary(Binary::Iff, _))
    }

    /// A number for the top operator, or for a placeholder's role.
    pub(crate) fn head(&self) -> u64 {
        match self {
            Self::Slot(slot) => slot.role as u64,
            Self::And(_) => 2,
            Self::Or(_) => 3,
            Self::Unary(operator, _) => 16 + *operator as u64,
            Self::Binary(operator, _) => 32 + *operator as u64,
        }
    }

    /// The spelling that shapes share if they differ only in the order of the operands of `&&`, `||` and `<->`.
    /// Operands that nothing near them tells apart keep their order, so rare symmetric shapes have several.
    pub fn canonical(&self) -> Self {
        let mut places = vec![0; self.roles().len()];
        self.note_places(0, &mut places);
        let mut shape = self.clone();
        shape.sort(&places);
        let mut order = Vec::new();
        shape.change_slots(&mut |slot| slot.index = position_or_push(&mut order, slot.index));
        shape
    }

    /// Sums, for each placeholder, the hashes of the paths that lead to it.
    fn note_places(&self, path: u64, places: &mut [u64]) {
        if let Self::Slot(slot) = self {
            places[slot.index] = places[slot.index].wrapping_add(mix((path, slot.role)));
        }
        for (place, operand) in self.operands().iter().enumerate() {
            operand.note_places(mix((path, self.head(), if self.commutes() { 0 } else { place })), places);
        }
    }

    /// Orders commuting operands by a hash that ignores the placeholders' numbers, and returns that hash.
    fn sort(&mut self, places: &[u64]) -> u64 {
        if let Self::Slot(slot) = self {
            return places[slot.index];
        }
        let mut hashes: Vec<_> = self.operands_mut().iter_mut().map(|operand| operand.sort(places)).collect();
        if self.commutes() {
            let mut unsorted = hashes.iter();
            self.operands_mut().sort_by_cached_key(|_| unsorted.next());
            hashes.sort_unstable();
        }
        mix((self.head(), hashes))
    }
}

fn mix(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one((1u8, value))
}

pub(crate) fn position_or_push<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

struct Reader<'a> {
    problem: &'a Problem,
    signals: Vec<Signal>,
    /// How many more nodes may be read.
    room: usize,
}

impl Reader<'_> {
    fn read(&mut self, formula: Ltl) -> Option<Shape> {
        self.room = self.room.checked_sub(1)?;
        let node = &self.problem.formulas()[formula];
        Some(match *node {
            _ if node.is_past() => return None,
            Node::Constant(_) | Node::Unary(Unary::StrongNext, _) | Node::Binary(Binary::StrongRelease, _) => {
                return None;
            }
            Node::Signal(signal) => {
                let index = position_or_push(&mut self.signals, signal);
                Shape::Slot(Slot { index, role: self.problem.signals()[signal.index()].driver })
            }
            Node::Unary(operator, operand) => self.read(operand)?.under(operator),
            Node::Binary(operator, [left, right]) => {
                Shape::Binary(operator, Box::new([self.read(left)?, self.read(right)?]))
            }
            Node::And(_) | Node::Or(_) => {
                let is_and = matches!(node, Node::And(_));
                let operands = node.operands().iter().filter(|&&operand| operand != Ltl::constant(is_and));
                Shape::junction(is_and, operands.map(|&operand| self.read(operand)).collect::<Option<_>>()?)?
            }
        })
    }
}
