//! The nodes, their unique tables, and garbage collection.

use std::time::Duration;

use ltlsp_budget::{Budget, Exhausted};

use crate::apply;
use crate::cache::Cache;

/// A node's index times two, plus one if the function is complemented.
pub type Edge = u32;

pub const TRUE: Edge = 0;
pub const FALSE: Edge = 1;

/// A node with its count, its share of the tables, and the slack of growing vectors.
const BYTES_PER_NODE: usize = 48;
const MOST_NODES: usize = 1 << 28;
const MOST_CACHE_SLOTS: usize = 1 << 22;
const FIRST_COLLECTION: usize = 1 << 15;
const FIRST_SIFTING: usize = 1 << 13;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 10;
/// About how long so many steps take, for a budget that counts work.
const TIME_BETWEEN_CHECKS: Duration = Duration::from_micros(32);
/// Small problems would spend much of their time on growing tables, so these start roomy and grow fast up to this size.
const SMALL_TABLE: usize = 1 << 10;
const FIRST_BUCKETS: usize = 32;
/// Set in the count of a node that a walk has met.
const MET: u32 = 1 << 31;
/// A bound on the stack that nested operations use for each variable.
const STACK_PER_VARIABLE: usize = 512;

/// `high` is never complemented. Index 0 is the terminal, and also ends a chain.
#[derive(Clone, Copy)]
pub struct Node {
    pub var: u32,
    pub low: Edge,
    pub high: Edge,
    pub next: u32,
}

/// The nodes of one variable, in hash chains.
pub struct Table {
    pub buckets: Vec<u32>,
    pub count: usize,
}

impl Table {
    fn new() -> Self {
        Self { buckets: vec![0; FIRST_BUCKETS], count: 0 }
    }

    #[inline]
    pub fn bucket(&self, low: Edge, high: Edge) -> usize {
        let mixed = (u64::from(low) << 32 | u64::from(high)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed >> (64 - self.buckets.len().trailing_zeros())) as usize
    }
}

/// Why an operation was abandoned.
#[derive(Clone, Copy)]
pub enum Abort {
    /// It made so many nodes that the store should be tidied first.
    Crowded,
    Spent(Exhausted),
}

pub struct Store {
    pub nodes: Vec<Node>,
    /// The handles on each node. Sifting adds the node's parents while it runs.
    pub counts: Vec<u32>,
    /// Variable 0 is the terminal's, below every level.
    pub tables: Vec<Table>,
    pub level_of: Vec<u32>,
    pub var_at: Vec<u32>,
    /// Whether a variable stays directly below the one before it.
    pub tied: Vec<bool>,
    pub cache: Cache,
    pub budget: Budget,
    /// A further limit on operations, which lets a round of sifting finish.
    pub trial: Option<Budget>,
    /// Results that an abandoned operation had finished: they show sifting where the growth is.
    pub partial: Vec<Edge>,
    pub used: usize,
    pub sifting: bool,
    pub substitutions: u32,
    /// The nodes that a walk has met.
    met: Vec<u32>,
    free: u32,
    steps: u64,
    crowded_at: usize,
    collect_at: usize,
    sift_at: usize,
}

impl Store {
    pub fn new(budget: Budget) -> Self {
        Self {
            nodes: vec![Node { var: 0, low: TRUE, high: TRUE, next: 0 }],
            counts: vec![0],
            tables: vec![Table::new()],
            level_of: vec![u32::MAX],
            var_at: vec![],
            tied: vec![false],
            cache: Cache::new(),
            partial: vec![],
            used: 0,
            sifting: true,
            substitutions: 0,
            met: vec![],
            free: 0,
            steps: 0,
            crowded_at: 0,
            collect_at: FIRST_COLLECTION.min(budget.memory() / BYTES_PER_NODE),
            sift_at: FIRST_SIFTING,
            budget,
            trial: None,
        }
    }

    pub fn add_var(&mut self, tied: bool) -> u32 {
        let var = self.tables.len() as u32;
        self.tables.push(Table::new());
        self.level_of.push(self.var_at.len() as u32);
        self.var_at.push(var);
        self.tied.push(tied);
        var
    }

    #[inline]
    pub fn node(&self, edge: Edge) -> Node {
        self.nodes[(edge >> 1) as usize]
    }

    #[inline]
    pub fn level(&self, edge: Edge) -> u32 {
        self.level_of[self.node(edge).var as usize]
    }

    /// The low and high cofactors of `edge` by a variable that is not below its top.
    #[inline]
    pub fn cofactors(&self, edge: Edge, var: u32) -> (Edge, Edge) {
        let node = self.node(edge);
        if node.var == var { (node.low ^ (edge & 1), node.high ^ (edge & 1)) } else { (edge, edge) }
    }

    /// The one edge for `if var then high else low`.
    #[inline]
    pub fn make(&mut self, var: u32, low: Edge, high: Edge) -> Edge {
        if low == high {
            return low;
        }
        let complement = high & 1;
        let (low, high) = (low ^ complement, high ^ complement);
        let table = &self.tables[var as usize];
        let mut index = table.buckets[table.bucket(low, high)];
        while index != 0 {
            let node = &self.nodes[index as usize];
            if node.low == low && node.high == high {
                return index << 1 | complement;
            }
            index = node.next;
        }
        let node = Node { var, low, high, next: 0 };
        if self.free == 0 {
            index = self.nodes.len() as u32;
            self.nodes.push(node);
            self.counts.push(0);
        } else {
            index = self.free;
            self.free = std::mem::replace(&mut self.nodes[index as usize], node).next;
        }
        self.used += 1;
        self.link(index);
        index << 1 | complement
    }

    /// Enters a node in its variable's table.
    #[inline]
    pub fn link(&mut self, index: u32) {
        let node = &mut self.nodes[index as usize];
        let var = node.var;
        let table = &mut self.tables[var as usize];
        let bucket = table.bucket(node.low, node.high);
        node.next = std::mem::replace(&mut table.buckets[bucket], index);
        table.count += 1;
        if table.count > table.buckets.len() {
            let room = table.count + if table.count < SMALL_TABLE { 2 * table.count } else { table.count / 2 };
            self.resize(var, room);
        }
    }

    /// Gives a variable's table at least `room` buckets.
    #[cold]
    pub fn resize(&mut self, var: u32, room: usize) {
        let table = &mut self.tables[var as usize];
        let buckets = vec![0; room.next_power_of_two().max(4)];
        for mut index in std::mem::replace(&mut table.buckets, buckets) {
            while index != 0 {
                let node = &mut self.nodes[index as usize];
                let bucket = table.bucket(node.low, node.high);
                let head = std::mem::replace(&mut table.buckets[bucket], index);
                index = std::mem::replace(&mut node.next, head);
            }
        }
    }

    /// Calls `visit` with the variable of each node under `root`, and returns their number.
    pub fn walk(&mut self, root: Edge, mut visit: impl FnMut(u32)) -> usize {
        let Self { nodes, counts, met, .. } = self;
        let mut meet = |met: &mut Vec<u32>, edge: Edge| {
            let count = &mut counts[(edge >> 1) as usize];
            if edge > FALSE && *count & MET == 0 {
                *count |= MET;
                met.push(edge >> 1);
            }
        };
        meet(met, root);
        let mut size = 0;
        while let Some(&index) = met.get(size) {
            let node = nodes[index as usize];
            visit(node.var);
            meet(met, node.low);
            meet(met, node.high);
            size += 1;
        }
        met.drain(..).for_each(|index| counts[index as usize] &= !MET);
        size
    }

    /// Recycles a node that is in no table.
    pub fn release(&mut self, index: u32) {
        self.nodes[index as usize] = Node { var: 0, low: TRUE, high: TRUE, next: self.free };
        self.free = index;
        self.used -= 1;
    }

    /// Counts one step of an operation, and now and then looks at the budget.
    #[inline]
    pub fn step(&mut self) -> Result<(), Abort> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) { self.look_around() } else { Ok(()) }
    }

    #[cold]
    fn look_around(&mut self) -> Result<(), Abort> {
        self.budget.charge(TIME_BETWEEN_CHECKS);
        self.trial.as_ref().unwrap_or(&self.budget).check().map_err(Abort::Spent)?;
        let slots = self.cache.capacity();
        let busy = self.used > slots || self.steps > 8 * slots as u64 && slots < 4 * self.collect_at;
        if busy && slots < MOST_CACHE_SLOTS.min(self.most_nodes() / 4) {
            self.cache.grow(if slots < 8 * SMALL_TABLE { 2 } else { 1 });
        }
        if self.used > self.crowded_at { Err(Abort::Crowded) } else { Ok(()) }
    }

    fn most_nodes(&self) -> usize {
        (self.budget.memory() / BYTES_PER_NODE).min(MOST_NODES)
    }

    /// Runs an operation on edges that handles protect, tidying the store before it and whenever it gets crowded.
    pub fn run<T>(&mut self, operation: impl Fn(&mut Self) -> Result<T, Abort>) -> Result<T, Exhausted> {
        if self.used > self.collect_at {
            self.tidy()?;
        }
        let stack = (32 << 10) + STACK_PER_VARIABLE * self.tables.len();
        let mut had_all_room = false;
        let mut least_room = 0;
        loop {
            let before = self.used;
            let room = if self.sifting { least_room.max(4 * self.sift_at) } else { MOST_NODES };
            self.crowded_at = (before + room).min(self.most_nodes());
            match stacker::maybe_grow(stack, 2 * stack, || operation(self)) {
                Ok(result) => return Ok(result),
                Err(Abort::Crowded) if !had_all_room => {
                    had_all_room = least_room > 0 && self.crowded_at == self.most_nodes();
                    least_room = 2 * room;
                    self.tidy()?;
                }
                Err(abort) => {
                    self.partial.clear();
                    return Err(if let Abort::Spent(reason) = abort { reason } else { Exhausted::Memory });
                }
            }
        }
    }

    fn tidy(&mut self) -> Result<(), Exhausted> {
        let partial = std::mem::take(&mut self.partial);
        partial.iter().for_each(|&edge| self.counts[(edge >> 1) as usize] += 1);
        self.collect();
        let before = self.used;
        if self.sifting && before > self.sift_at {
            self.sift();
            // An order that sifting hardly improves is left alone for longer.
            self.sift_at = self.sift_at.max(if self.used * 4 > before * 3 { 4 * before } else { 2 * self.used });
        }
        if !partial.is_empty() {
            partial.iter().for_each(|&edge| self.counts[(edge >> 1) as usize] -= 1);
            self.collect();
        }
        self.collect_at = self.collect_at.max(3 * self.used).min(self.most_nodes());
        // A store that is nearly full of live nodes would do little but collect.
        if self.used > self.most_nodes() / 8 * 7 {
            return Err(Exhausted::Memory);
        }
        self.budget.check()
    }

    /// Frees every node that no handle reaches.
    pub fn collect(&mut self) {
        let mut live = vec![false; self.nodes.len()];
        live[0] = true;
        let mut todo: Vec<usize> = (1..self.nodes.len()).filter(|&index| self.counts[index] > 0).collect();
        while let Some(index) = todo.pop() {
            if !std::mem::replace(&mut live[index], true) {
                let node = self.nodes[index];
                todo.extend([(node.low >> 1) as usize, (node.high >> 1) as usize]);
            }
        }
        for table in &mut self.tables {
            table.buckets.fill(0);
            table.count = 0;
        }
        self.free = 0;
        self.used = self.nodes.len() - 1;
        for index in (1..self.nodes.len() as u32).rev() {
            if live[index as usize] { self.link(index) } else { self.release(index) }
        }
        self.cache.retain(|key, result| apply::edges_of(key).chain([result]).all(|edge| live[(edge >> 1) as usize]));
    }
}
