//! The lossy table of operation results.

use crate::store::Edge;

/// The operands of an operation, with its kind folded into bits that no edge uses.
pub type Key = [u32; 3];

const EMPTY: (Key, Edge) = ([u32::MAX; 3], 0);
const FIRST_BITS: u32 = 10;

pub struct Cache {
    slots: Vec<(Key, Edge)>,
    shift: u32,
}

impl Cache {
    pub fn new() -> Self {
        Self { slots: vec![EMPTY; 1 << FIRST_BITS], shift: 64 - FIRST_BITS }
    }

    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    fn slot(&self, [a, b, c]: Key) -> usize {
        let mixed = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed.wrapping_add(u64::from(c).wrapping_mul(0xC2B2_AE3D_27D4_EB4F)) >> self.shift) as usize
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<Edge> {
        let (stored, result) = self.slots[self.slot(key)];
        (stored == key).then_some(result)
    }

    #[inline]
    pub fn put(&mut self, key: Key, result: Edge) -> Edge {
        let slot = self.slot(key);
        self.slots[slot] = (key, result);
        result
    }

    pub fn grow(&mut self, bits: u32) {
        let larger = vec![EMPTY; self.slots.len() << bits];
        self.shift -= bits;
        for (key, result) in std::mem::replace(&mut self.slots, larger) {
            if key != EMPTY.0 {
                self.put(key, result);
            }
        }
    }

    pub fn retain(&mut self, keep: impl Fn(Key, Edge) -> bool) {
        for slot in &mut self.slots {
            if slot.0 != EMPTY.0 && !keep(slot.0, slot.1) {
                *slot = EMPTY;
            }
        }
    }
}
