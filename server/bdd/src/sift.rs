//! Rudell's sifting: each variable tries the other levels and stays where the store is smallest.

use std::time::Duration;

use crate::store::{Edge, Store};

/// A move is given up once the store has grown by this share of its best size.
const GROWTH_DIVISOR: usize = 8;
/// One round may visit each node this often, so that thousands of variables do not cost their square.
const VISITS_PER_NODE: usize = 400;
/// What a swap of two empty levels costs, in node visits.
const VISITS_PER_SWAP: usize = 2;
/// About how long a visit takes, for a budget that counts work.
const TIME_PER_VISIT: Duration = Duration::from_nanos(40);

/// Variables that move together: the top one and their number.
type Block = (u32, usize);

struct Sifter<'a> {
    store: &'a mut Store,
    blocks: Vec<Block>,
    visits: usize,
    moved: Vec<u32>,
}

impl Store {
    /// Reorders the variables of a store that holds no garbage. It stops early if the budget ends.
    pub fn sift(&mut self) {
        let mut blocks: Vec<Block> = Vec::new();
        for &var in &self.var_at {
            match blocks.last_mut() {
                Some(block) if self.tied[var as usize] => block.1 += 1,
                _ => blocks.push((var, 1)),
            }
        }
        let nodes_of =
            |&(var, size): &Block| self.tables[var as usize..][..size].iter().map(|t| t.count).sum::<usize>();
        let mut widest: Vec<Block> = blocks.iter().copied().filter(|block| nodes_of(block) > block.1).collect();
        widest.sort_by_key(|block| std::cmp::Reverse(nodes_of(block)));

        self.count_parents(1);
        let allowed = VISITS_PER_NODE * self.used;
        let mut sifter = Sifter { store: self, blocks, visits: 0, moved: Vec::new() };
        for block in widest {
            if sifter.visits > allowed || sifter.store.budget.check().is_err() {
                break;
            }
            sifter.place(block);
        }
        self.count_parents(-1);
        self.cache.retain(|_, _| false);
    }

    fn count_parents(&mut self, change: i32) {
        for node in self.nodes.iter().filter(|node| node.var != 0) {
            for child in [node.low, node.high] {
                let count = &mut self.counts[(child >> 1) as usize];
                *count = count.wrapping_add_signed(change);
            }
        }
    }
}

impl Sifter<'_> {
    fn place(&mut self, block: Block) {
        let mut at = self.blocks.iter().position(|&other| other == block).expect("blocks are only permuted");
        let (start, last) = (at, self.blocks.len() - 1);
        let mut best = (self.store.used, at);
        for end in if 2 * at < last { [0, last] } else { [last, 0] } {
            while at != end && self.store.budget.check().is_ok() {
                let returning = (at < start && end == last) || (at > start && end == 0);
                if !returning && at != start && self.store.used > best.0 + best.0 / GROWTH_DIVISOR {
                    break;
                }
                at = self.step(at, end);
                if self.store.used < best.0 {
                    best = (self.store.used, at);
                }
            }
        }
        while at != best.1 && self.store.budget.check().is_ok() {
            at = self.step(at, best.1);
        }
    }

    /// Moves the block at `at` one place towards `goal`, and returns that place.
    fn step(&mut self, at: usize, goal: usize) -> usize {
        let next = if goal > at { at + 1 } else { at - 1 };
        let (upper, lower) = (self.blocks[at.min(next)], self.blocks[at.max(next)]);
        let top = self.store.level_of[upper.0 as usize] as usize;
        for raised in 0..lower.1 {
            for level in (top + raised..top + raised + upper.1).rev() {
                self.swap(level);
            }
        }
        self.blocks.swap(at, next);
        next
    }

    /// Exchanges the variables at `level` and the next, in place, so that every edge keeps its meaning.
    fn swap(&mut self, level: usize) {
        let store = &mut *self.store;
        let (x, y) = (store.var_at[level], store.var_at[level + 1]);
        store.var_at.swap(level, level + 1);
        store.level_of.swap(x as usize, y as usize);
        let count = store.tables[x as usize].count;
        if store.tables[x as usize].buckets.len() > 4 + 4 * count {
            store.resize(x, count + count / 2);
        }
        let table = &mut store.tables[x as usize];
        self.visits += table.count + VISITS_PER_SWAP;
        store.budget.charge(TIME_PER_VISIT * table.count as u32);
        let mut moved = std::mem::take(&mut self.moved);
        for head in &mut table.buckets {
            let mut index = std::mem::take(head);
            while index != 0 {
                let node = store.nodes[index as usize];
                if store.nodes[(node.low >> 1) as usize].var == y || store.nodes[(node.high >> 1) as usize].var == y {
                    moved.push(index);
                } else {
                    store.nodes[index as usize].next = std::mem::replace(head, index);
                }
                index = node.next;
            }
        }
        table.count -= moved.len();
        for index in moved.drain(..) {
            let old = self.store.nodes[index as usize];
            let ((f00, f01), (f10, f11)) = (self.store.cofactors(old.low, y), self.store.cofactors(old.high, y));
            let (low, high) = (self.hold(x, f00, f10), self.hold(x, f01, f11));
            self.let_go(old.low);
            self.let_go(old.high);
            let node = &mut self.store.nodes[index as usize];
            (node.var, node.low, node.high) = (y, low, high);
            self.store.link(index);
        }
        self.moved = moved;
    }

    /// Makes a node and counts one more parent for it.
    fn hold(&mut self, var: u32, low: Edge, high: Edge) -> Edge {
        let before = self.store.used;
        let edge = self.store.make(var, low, high);
        if self.store.used > before {
            self.store.counts[(low >> 1) as usize] += 1;
            self.store.counts[(high >> 1) as usize] += 1;
        }
        self.store.counts[(edge >> 1) as usize] += 1;
        edge
    }

    /// Counts one parent less, and frees the node if it was the last. Its children have new parents by then.
    fn let_go(&mut self, edge: Edge) {
        let store = &mut *self.store;
        let index = edge >> 1;
        store.counts[index as usize] -= 1;
        if index == 0 || store.counts[index as usize] > 0 {
            return;
        }
        let node = store.nodes[index as usize];
        let table = &mut store.tables[node.var as usize];
        let bucket = table.bucket(node.low, node.high);
        let mut previous = table.buckets[bucket];
        if previous == index {
            table.buckets[bucket] = node.next;
        } else {
            while store.nodes[previous as usize].next != index {
                previous = store.nodes[previous as usize].next;
            }
            store.nodes[previous as usize].next = node.next;
        }
        table.count -= 1;
        store.counts[(node.low >> 1) as usize] -= 1;
        store.counts[(node.high >> 1) as usize] -= 1;
        store.release(index);
    }
}
