//! Multi-terminal decision diagrams over a leaf's letters: all transitions of one state in one value.

use indexmap::IndexSet;
use ltlsp_logic::deeper;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What reading a letter does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The next state, or none if no continuation can satisfy the leaf.
    pub target: Option<u32>,
    /// On infinite words, the Büchi mark. On finite words, whether the leaf holds if the word ends here.
    pub mark: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Decision {
    Take(Move),
    Test { letter: u32, low: u32, high: u32 },
}

/// Shared, reduced diagrams. Equal functions have equal numbers, and children have lower ones than their parent.
#[derive(Debug, Default)]
pub struct Diagrams(IndexSet<Decision, FxBuildHasher>);

impl Diagrams {
    pub fn add(&mut self, decision: Decision) -> u32 {
        match decision {
            Decision::Test { low, high, .. } if low == high => low,
            _ => self.0.insert_full(decision).0 as u32,
        }
    }

    pub fn decisions(&self) -> impl ExactSizeIterator<Item = Decision> {
        self.0.iter().copied()
    }

    /// New diagrams with each target renamed, and the images of `roots` in them.
    pub fn renamed(&self, roots: impl Iterator<Item = u32>, rename: &[u32]) -> (Self, Vec<u32>) {
        let (mut copy, mut done) = (Self::default(), FxHashMap::default());
        let roots = roots.map(|root| self.copy(root, rename, &mut copy, &mut done)).collect();
        (copy, roots)
    }

    fn copy(&self, at: u32, rename: &[u32], copy: &mut Self, done: &mut FxHashMap<u32, u32>) -> u32 {
        if let Some(&image) = done.get(&at) {
            return image;
        }
        let decision = match self.0[at as usize] {
            Decision::Take(Move { target, mark }) => {
                Decision::Take(Move { target: target.map(|state| rename[state as usize]), mark })
            }
            Decision::Test { letter, low, high } => {
                let [low, high] = deeper(|| [low, high].map(|child| self.copy(child, rename, copy, done)));
                Decision::Test { letter, low, high }
            }
        };
        let image = copy.add(decision);
        done.insert(at, image);
        image
    }
}
