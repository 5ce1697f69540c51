//! Solves the game by a fixpoint over the Zielonka tree, after Hausmann, Lehaut and Piterman, "Symbolic Solution of
//! Emerson-Lei Games for Reactive Synthesis". Safety, Büchi, GR(1) and parity games are special cases.
//!
//! At each node the owner wins unless the opponent, the challenger, can force the play to an exit of theirs or keep
//! it in a child. The challenger's region grows until neither adds a state.
//!
//! A node is solved for a set of states that open edges never leave. Outside it a region is whatever keeps its BDD small.

use ltlsp_bdd::Bdd;
use ltlsp_budget::Budget;
use ltlsp_logic::{Player, deeper};

use super::Game;
use super::zielonka::{Child, NodeId, Tree};
use crate::Result;

/// A game whose edges are split three ways: won by one player, won by the other, and still open.
#[derive(Clone)]
pub struct Subgame {
    pub open: Bdd,
    /// The states and first moves to which the second mover has a reply that wins at once.
    pub answered: Bdd,
    /// Those replies themselves. They are large, so they are kept only while the second mover's strategy is read.
    pub answers: Option<Bdd>,
}

/// A child of a node, solved.
pub struct Visit {
    /// The edges on which the node's owner leaves the child.
    pub escapes: Bdd,
    pub solved: Solved,
}

/// One enlargement of the challenger's region.
pub struct Gain {
    /// The region after it.
    pub region: Bdd,
    /// The child in which the states were won; none if they are one move away.
    pub visit: Option<Visit>,
}

/// A solved node, with what is needed to read off either player's strategy.
pub struct Solved {
    pub owner: Player,
    /// The challenger's states.
    pub region: Bdd,
    pub gains: Vec<Gain>,
    /// Each child, as solved against the final region.
    pub held: Vec<Visit>,
}

impl Game {
    /// The same game, in which `player` also wins by taking an open edge among `edges`.
    pub fn with_exits(&self, subgame: &Subgame, player: Player, edges: &Bdd) -> Result<Subgame> {
        let Subgame { open, answered, answers } = subgame;
        if player == self.first_mover {
            return Ok(Subgame { open: open.without(edges)?, ..subgame.clone() });
        }
        Ok(Subgame {
            open: open.without(edges)?,
            answered: answered.or(&open.and_exists(edges, &self.moves[player])?)?,
            answers: answers.as_ref().map(|answers| answers.or(&open.and(edges)?)).transpose()?,
        })
    }

    /// The states and first moves after which the second mover can exit, or take an open edge among `edges`.
    fn replies_among(&self, subgame: &Subgame, edges: &Bdd) -> Result<Bdd> {
        subgame.open.and_exists(edges, &self.moves[self.first_mover.opponent()])?.or(&subgame.answered)
    }

    /// The moves by which `player` is sure to exit, or to take an open edge among `edges`.
    pub fn moves_among(&self, subgame: &Subgame, player: Player, edges: &Bdd) -> Result<Bdd> {
        if player == self.first_mover {
            return Ok(!self.replies_among(subgame, &!edges)?);
        }
        subgame.answers.as_ref().expect("kept while a strategy is read").or(&subgame.open.and(edges)?)
    }
}

/// One run of the fixpoint.
struct Solver<'a> {
    game: &'a Game,
    tree: &'a mut Tree,
    budget: &'a Budget,
    /// Whether to keep the steps for a strategy.
    record: bool,
}

impl Game {
    /// The winner from the first state, and the solved root.
    pub fn solve(&self, tree: &mut Tree, record: bool, budget: &Budget) -> Result<(Player, Solved)> {
        let _step = tracing::debug_span!("fixpoint").entered();
        let mut solver = Solver { game: self, tree, budget, record };
        let solved = solver.solve(Tree::ROOT, &self.whole(false)?, &self.states, true)?;
        Ok((if solved.region.evaluate(|_| false) { solved.owner.opponent() } else { solved.owner }, solved))
    }
}

impl Solver<'_> {
    /// If `is_top`, only the first state matters.
    fn solve(&mut self, node: NodeId, subgame: &Subgame, states: &Bdd, is_top: bool) -> Result<Solved> {
        let game = self.game;
        let (owner, second) = (self.tree.owner(node), game.first_mover.opponent());
        let challenger = owner.opponent();
        let mut solved = Solved { owner, region: game.manager.constant(false), gains: Vec::new(), held: Vec::new() };
        let mut turn = 0;
        'grown: loop {
            let arriving = loop {
                self.budget.check()?;
                if states.is_within(&solved.region)? || is_top && solved.region.evaluate(|_| false) {
                    return Ok(solved);
                }
                let arriving = game.edges_into(&solved.region)?;
                let replied = game.replies_among(subgame, &arriving.negated_if(second == owner))?;
                let second_wins = replied.forall(&game.moves[game.first_mover])?;
                let won = second_wins.negated_if(second == owner);
                if !won.without(&solved.region)?.intersects(states)? {
                    break arriving;
                }
                self.gain(&mut solved, states, &won, None)?;
            };
            if self.tree.children(node)?.is_empty() {
                return Ok(solved);
            }
            let rest = game.with_exits(subgame, challenger, &arriving)?;
            let remaining = states.without(&solved.region)?;
            drop(arriving);
            // Colours that are gone from what is left cannot recur, which may skip most of the subtree.
            if rest.open.is_false() {
                return Ok(solved);
            }
            let smaller = self.tree.narrowed(node, &rest.open)?;
            let children = if smaller == node {
                self.tree.children(node)?
            } else {
                [Child { node: smaller, escapes: game.manager.constant(false) }].into()
            };
            let mut held = Vec::new();
            for _ in 0..children.len() {
                let child = &children[turn % children.len()];
                turn += 1;
                let inside = game.with_exits(&rest, owner, &child.escapes)?;
                let inner = deeper(|| self.solve(child.node, &inside, &remaining, false))?;
                let won = inner.region.negated_if(inner.owner == challenger);
                let visit = Visit { escapes: child.escapes.clone(), solved: inner };
                if won.intersects(&remaining)? {
                    self.gain(&mut solved, states, &won, Some(visit))?;
                    continue 'grown;
                }
                held.extend(self.record.then_some(visit));
            }
            held.rotate_right(if self.record { turn % children.len() } else { 0 });
            return Ok(Solved { held, ..solved });
        }
    }

    /// Adds those of `states` that are `won` to the challenger's region.
    fn gain(&self, solved: &mut Solved, states: &Bdd, won: &Bdd, visit: Option<Visit>) -> Result<()> {
        solved.region = solved.region.or(won)?.restrict(states)?;
        solved.gains.extend(self.record.then(|| Gain { region: solved.region.clone(), visit }));
        Ok(())
    }
}
