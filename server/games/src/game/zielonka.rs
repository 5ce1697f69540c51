//! The Zielonka tree of the winning condition, built as the solver descends it, with equal subtrees shared.

use std::rc::Rc;

use indexmap::IndexMap;
use ltlsp_bdd::{Bdd, Var};
use ltlsp_logic::Player;
use rustc_hash::FxBuildHasher;

use crate::Result;

/// A set of colours that may still recur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// A largest subset of a node's colours with the other winner.
#[derive(Debug)]
pub struct Child {
    pub node: NodeId,
    /// The edges with a colour that the subset lacks.
    pub escapes: Bdd,
}

pub struct Tree {
    /// Each colour's variable in `condition`, and the edges that have it.
    colours: Vec<(Var, Bdd)>,
    /// Whether the system wins, from the colours that recur.
    condition: Bdd,
    /// Each node's colours and, once they are needed, its children.
    nodes: IndexMap<Vec<bool>, Option<Rc<[Child]>>, FxBuildHasher>,
}

impl Tree {
    pub const ROOT: NodeId = NodeId(0);

    pub fn new(colours: Vec<(Var, Bdd)>, condition: Bdd) -> Self {
        let all = colours.iter().map(|(_, edges)| !edges.is_false()).collect();
        Self { colours, condition, nodes: [(all, None)].into_iter().collect() }
    }

    fn node(&mut self, set: Vec<bool>) -> NodeId {
        let entry = self.nodes.entry(set);
        let node = NodeId(entry.index());
        entry.or_default();
        node
    }

    /// The node of those of `node`'s colours that occur among `edges`.
    pub fn narrowed(&mut self, node: NodeId, edges: &Bdd) -> Result<NodeId> {
        let occurs = |(&present, (_, marked)): (&bool, &(Var, Bdd))| Ok(present && marked.intersects(edges)?);
        let set = self.set(node).iter().zip(&self.colours).map(occurs).collect::<Result<_>>()?;
        Ok(self.node(set))
    }

    fn set(&self, node: NodeId) -> &[bool] {
        self.nodes.get_index(node.0).expect("a node of this tree").0
    }

    /// Who wins if exactly the node's colours recur.
    pub fn owner(&self, node: NodeId) -> Player {
        let set = self.set(node);
        if self.condition.evaluate(|var| set[var.index()]) { Player::System } else { Player::Environment }
    }

    pub fn children(&mut self, node: NodeId) -> Result<Rc<[Child]>> {
        if let Some(children) = &self.nodes[node.0] {
            return Ok(children.clone());
        }
        let set = self.set(node).to_vec();
        let palette = self.condition.manager().clone();
        let subsets_of = |colours: &[(Var, Bdd)], set: &[bool]| {
            palette.cube(colours.iter().zip(set).filter(|(_, present)| !**present).map(|((var, _), _)| (*var, false)))
        };
        let opposite = self.condition.negated_if(self.owner(node) == Player::System);
        let mut candidates = opposite.and(&subsets_of(&self.colours, &set))?;
        let mut children = Vec::new();
        while !candidates.is_false() {
            // The lexicographically last candidate is a largest one.
            let (mut subset, mut rest) = (set.clone(), candidates.clone());
            while let Some((var, low, high)) = rest.branches() {
                subset[var.index()] = !high.is_false();
                rest = if high.is_false() { low } else { high };
            }
            candidates = candidates.without(&subsets_of(&self.colours, &subset))?;
            let lacking = self.colours.iter().enumerate().filter(|&(colour, _)| set[colour] && !subset[colour]);
            let escapes = self.colours[0].1.manager().any(lacking.map(|(_, (_, edges))| edges.clone()))?;
            children.push(Child { node: self.node(subset), escapes });
        }
        Ok(self.nodes[node.0].insert(children.into()).clone())
    }
}
