//! Patterns repeated for each bit of a bus.

use std::sync::Arc;

use ltlsp_logic::{Player, Unary};
use ltlsp_patterns::Shape;

use super::draw::Draw;
use super::spec::{Entry, SLOTS, Width, literal, substituted};

/// The most operators and signals in all copies of one pattern.
const MOST_SYMBOLS: usize = 190;
/// Mutual exclusion of more bits is never written pair by pair.
const MOST_PAIRED: usize = 5;

/// The signals of each role: first its buses, one after the other, then its lone signals.
#[derive(Clone, Copy)]
pub struct Layout {
    bits: usize,
    buses: Width,
    lone: Width,
}

/// What stands in a placeholder.
#[derive(Clone, Copy, PartialEq)]
enum Wire {
    Lone(usize),
    /// A bus, and how far from the copy's own bit it is read.
    Bus(usize, usize),
}

impl Draw<'_> {
    pub fn layout(&mut self) -> Layout {
        let bits = if self.chance(50) { self.random.usize(2..=5) } else { self.random.usize(2..=SLOTS) };
        let buses = [(); 2].map(|()| self.random.usize(1..=(SLOTS / bits).min(2)));
        Layout { bits, buses, lone: buses.map(|buses| self.random.usize(..=(SLOTS - buses * bits).min(2))) }
    }

    /// The copies of one pattern, or the mutual exclusion of a bus of the debtor.
    pub fn repeated(&mut self, debtor: Player, layout: Layout) -> Option<Vec<Entry>> {
        let Layout { bits, buses, lone } = layout;
        let entry = |shape| Entry { debtor, shape: Arc::new(shape) };
        if self.chance(15) {
            let bus = self.random.usize(..buses[debtor as usize]);
            let low: Vec<Shape> = (0..bits).map(|bit| literal(debtor, bus * bits + bit, true)).collect();
            let shapes = match bits <= MOST_PAIRED && self.random.bool() {
                true => (0..bits)
                    .flat_map(|a| (0..a).map(move |b| [a, b]))
                    .map(|pair| Shape::Or(pair.map(|bit| low[bit].clone()).into()))
                    .collect(),
                false => vec![at_most_one(&low)],
            };
            return Some(shapes.into_iter().map(|shape: Shape| entry(shape.under(Unary::Globally))).collect());
        }
        let width = [0, 1].map(|role| 2 * buses[role] + lone[role]);
        let is_small = |shape: &Shape| (shape.size() + 1) * bits <= MOST_SYMBOLS;
        let pattern = self.material.pattern(&mut self.random, debtor, |it| it.fits(width) && is_small(&it.shape))?;
        let mut wires: Vec<(Player, Wire)> = Vec::new();
        for &role in &pattern.roles {
            let (buses, lone) = (buses[role as usize], lone[role as usize]);
            // A bus's own bit is by far the likeliest.
            let own = (0..buses).flat_map(|bus| [Wire::Bus(bus, 0); 4]);
            let others = (0..buses).map(|bus| Wire::Bus(bus, 1)).chain((0..lone).map(Wire::Lone));
            let free: Vec<Wire> = own.chain(others).filter(|&wire| !wires.contains(&(role, wire))).collect();
            wires.push((role, self.pick(&free)));
        }
        let copy = |bit: usize| {
            substituted(&pattern.shape, &mut |slot| match wires[slot.index] {
                (role, Wire::Lone(index)) => literal(role, buses[role as usize] * bits + index, false),
                (role, Wire::Bus(bus, offset)) => literal(role, bus * bits + (bit + offset) % bits, false),
            })
        };
        wires.iter().any(|(_, wire)| matches!(wire, Wire::Bus(..))).then(|| (0..bits).map(copy).map(entry).collect())
    }
}

/// That all of `low` but one hold, by halves, as SYNTCOMP's arbiters write it.
fn at_most_one(low: &[Shape]) -> Shape {
    let (left, right) = low.split_at(low.len() / 2);
    let case = |idle: &[Shape], other: &[Shape]| {
        let mut parts = idle.to_vec();
        parts.extend((other.len() > 1).then(|| at_most_one(other)));
        if parts.len() == 1 { parts.remove(0) } else { Shape::And(parts) }
    };
    Shape::Or(vec![case(left, right), case(right, left)])
}
