//! The symbolic solver: complete for LTL with past, on infinite and on finite words.
//!
//! The goal is simplified and split into small leaves (`terms`). Each leaf gets a deterministic monitor
//! (`monitors`). The monitors' registers are the state of one BDD game (`game`), and the winner's strategy
//! becomes a circuit (`strategy`). Nothing here is trusted with a circuit: callers model-check it.

mod game;
mod machine;
mod monitors;
mod strategy;
mod terms;

use std::time::Duration;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{Declaration, Player, Problem, Signal};

use game::{Game, Solved, Tree};
use strategy::Win;
use terms::{Term, Terms};

type Result<T> = std::result::Result<T, Exhausted>;

/// After each of these times without a winner, the solver spends half as long looking for the reachable states.
const PAUSES: [Duration; 3] = [Duration::from_millis(8), Duration::from_millis(64), Duration::from_millis(512)];
/// The most leaves that [`Tactics::winner_of_abstraction`] frees.
const MOST_FREED: usize = 16;

/// The solver's optional steps. None changes a verdict, so tests run with each on and off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tactics {
    /// Fix the signals of one polarity, and stop at the edges that decide the play whatever follows.
    pub simplify: bool,
    /// Find the reachable states first, and not only when the game turns out to be hard.
    pub confine_first: bool,
}

impl Default for Tactics {
    fn default() -> Self {
        Self { simplify: true, confine_first: false }
    }
}

/// A solved problem from which the winner's circuit can be built.
pub struct Solution<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    win: Win,
}

impl Solution<'_> {
    /// Who has a winning strategy.
    pub fn winner(&self) -> Player {
        self.win.winner
    }

    /// The winner's strategy: a controller or a counter-strategy with a port for every declared signal.
    pub fn circuit(self) -> Result<Aig> {
        self.win.circuit(self.problem, self.budget)
    }

    /// As [`Solution::circuit`], under another budget than the game's.
    pub fn circuit_within(self, budget: &Budget) -> Result<Aig> {
        self.win.circuit(self.problem, budget)
    }
}

/// [`Tactics::winner`], with the default tactics.
pub fn winner(problem: &Problem, budget: &Budget) -> Result<Player> {
    Tactics::default().winner(problem, budget)
}

/// [`Tactics::solve`], with the default tactics.
pub fn solve<'a>(problem: &'a Problem, budget: &'a Budget) -> Result<Solution<'a>> {
    Tactics::default().solve(problem, budget)
}

impl Tactics {
    /// Who has a winning strategy. It needs less memory than [`Tactics::solve`].
    pub fn winner(self, problem: &Problem, budget: &Budget) -> Result<Player> {
        Ok(self.play(problem, lowered(problem, 0, budget)?, false, budget)?.winner)
    }

    /// Solves `problem`, keeping what a circuit needs.
    pub fn solve<'a>(self, problem: &'a Problem, budget: &'a Budget) -> Result<Solution<'a>> {
        Ok(Solution { problem, budget, win: self.play(problem, lowered(problem, 0, budget)?, true, budget)? })
    }

    /// A player who wins even if the other is free to decide each large leaf that reads only the other's signals.
    pub fn winner_of_abstraction(self, problem: &Problem, budget: &Budget) -> Result<Option<Player>> {
        if problem.is_finite() {
            return Ok(None);
        }
        // A game consumes its arena, so the goal is lowered again only after one has been played.
        let mut unplayed = None;
        for player in [Player::System, Player::Environment] {
            let (mut terms, goal) = unplayed.take().map_or_else(|| lowered(problem, MOST_FREED, budget), Ok)?;
            let spare = (problem.signals().len() as u32..).map(Signal).take(MOST_FREED);
            let freed = terms.free_one_sided_leaves(problem, goal, player.opponent(), spare);
            if freed == goal {
                unplayed = Some((terms, goal));
                continue;
            }
            let mut signals = problem.signals().to_vec();
            signals.extend(vec![Declaration { name: String::new(), driver: player.opponent() }; MOST_FREED]);
            let wider = Problem::new(Default::default(), signals, Vec::new(), problem.semantics());
            if self.play(&wider, (terms, freed), false, budget)?.winner == player {
                return Ok(Some(player));
            }
        }
        Ok(None)
    }

    /// Plays for `goal`, with the signals and semantics of `problem`.
    fn play(self, problem: &Problem, (mut terms, goal): (Terms, Term), record: bool, budget: &Budget) -> Result<Win> {
        let started = budget.elapsed();
        let (goal, fixed) =
            if self.simplify { terms.fix_monotone_signals(problem, goal, budget)? } else { (goal, Vec::new()) };
        let (mut game, mut tree) = Game::new(problem, &mut terms, goal, self.simplify, budget)?;
        let (winner, solved) = self.decide(&mut game, &mut tree, record, budget)?;
        tracing::debug!(?winner, "solved the game");
        Ok(Win { game, solved, winner, fixed, took: budget.elapsed() - started })
    }

    /// The reachable states can make a game trivial, or be harder to find than its winner. So the two searches take
    /// turns. A fixpoint that starts again keeps its variable order, which is most of what it had paid for.
    fn decide(self, game: &mut Game, tree: &mut Tree, record: bool, budget: &Budget) -> Result<(Player, Solved)> {
        if self.confine_first {
            game.confine(budget)?;
            return game.solve(tree, record, budget);
        }
        for pause in PAUSES {
            let trial = budget.at_most(pause);
            if let Ok(solved) = game.manager.on_trial(&trial, || game.solve(tree, record, &trial)) {
                return Ok(solved);
            }
            if game.confine(&budget.at_most(pause / 2)).is_ok() {
                break;
            }
        }
        game.solve(tree, record, budget)
    }
}

/// The goal as a term, in an arena with `spare` more signals.
fn lowered(problem: &Problem, spare: usize, budget: &Budget) -> Result<(Terms, Term)> {
    let mut terms = Terms::new(problem.signals().len() + spare, problem.is_finite());
    let goal = terms.lower(problem.formulas(), problem.goal(), budget)?;
    Ok((terms, goal))
}
