//! Reads the winner's moves off a solved game, as a relation that keeps all the freedom the solution allows.

use indexmap::IndexMap;
use ltlsp_bdd::{Bdd, Var};
use ltlsp_logic::{Player, deeper};

use crate::Result;
use crate::game::{Game, Solved, Subgame};

pub struct Relation {
    /// Over the registers, the counters and the signals that the winner can see or drives.
    pub moves: Bdd,
    /// The bits of the counters, with their next values.
    pub counters: Vec<(Var, Bdd)>,
}

struct Reader<'a> {
    game: &'a Game,
    winner: Player,
    /// For each list of edge sets that the winner has to visit in turn: the states that pursue each.
    pursuing: IndexMap<Vec<Bdd>, Vec<Bdd>>,
    counters: Vec<(Var, Bdd)>,
}

impl Relation {
    pub fn new(game: &Game, solved: &Solved, winner: Player) -> Result<Self> {
        let mut reader = Reader { game, winner, pursuing: IndexMap::new(), counters: Vec::new() };
        let moves = reader.moves(solved, &game.whole(winner != game.first_mover)?)?.and(&game.states)?;
        Ok(Self { moves, counters: reader.counters })
    }
}

impl Reader<'_> {
    fn moves(&mut self, solved: &Solved, subgame: &Subgame) -> Result<Bdd> {
        let owns = solved.owner == self.winner;
        deeper(|| if owns { self.hold(solved, subgame) } else { self.challenge(solved, subgame) })
    }

    /// The owner stays out of the challenger's region, and escapes from each child in turn.
    fn hold(&mut self, solved: &Solved, subgame: &Subgame) -> Result<Bdd> {
        let (game, loser) = (self.game, self.winner.opponent());
        let arriving = game.edges_into(&solved.region)?;
        if solved.held.is_empty() {
            return game.moves_among(subgame, self.winner, &!arriving)?.without(&solved.region);
        }
        let rest = game.with_exits(subgame, loser, &arriving)?;
        let pursuing = self.counter(solved.held.iter().map(|visit| visit.escapes.clone()).collect())?;
        let mut cases = Vec::new();
        for (visit, pursues) in solved.held.iter().zip(pursuing) {
            cases
                .push(pursues.and(&self.moves(&visit.solved, &game.with_exits(&rest, self.winner, &visit.escapes)?)?)?);
        }
        game.manager.any(cases)?.without(&solved.region)
    }

    /// The challenger moves to states that were won earlier, or plays on in the child where the state was won.
    fn challenge(&mut self, solved: &Solved, subgame: &Subgame) -> Result<Bdd> {
        let game = self.game;
        let (mut moves, mut region) = (game.manager.constant(false), game.manager.constant(false));
        for gain in &solved.gains {
            let arriving = game.edges_into(&region)?;
            let here = match &gain.visit {
                None => game.moves_among(subgame, self.winner, &arriving)?,
                Some(visit) => {
                    let rest = game.with_exits(subgame, self.winner, &arriving)?;
                    self.moves(&visit.solved, &game.with_exits(&rest, self.winner.opponent(), &visit.escapes)?)?
                }
            };
            moves = gain.region.without(&region)?.ite(&here, &moves)?;
            region = gain.region.clone();
        }
        Ok(moves)
    }

    /// A counter that moves on to the next goal whenever an edge of the current one is taken.
    fn counter(&mut self, goals: Vec<Bdd>) -> Result<Vec<Bdd>> {
        if let Some(known) = self.pursuing.get(&goals) {
            return Ok(known.clone());
        }
        let manager = &self.game.manager;
        let width = goals.len().next_power_of_two().trailing_zeros();
        let bits: Vec<Var> = (0..width).map(|_| manager.new_top_var()).collect();
        let is_set = |value: usize, bit: usize| value >> bit & 1 == 1;
        let pursuing: Vec<Bdd> = (0..goals.len())
            .map(|value| manager.cube(bits.iter().enumerate().map(|(bit, &var)| (var, is_set(value, bit)))))
            .collect();
        for (bit, &var) in bits.iter().enumerate() {
            let cases = goals.iter().enumerate().map(|(value, reached)| {
                let [then, otherwise] = [(value + 1) % goals.len(), value].map(|to| manager.constant(is_set(to, bit)));
                pursuing[value].and(&reached.ite(&then, &otherwise)?)
            });
            self.counters.push((var, manager.any(cases.collect::<Result<Vec<Bdd>>>()?)?));
        }
        self.pursuing.insert(goals, pursuing.clone());
        Ok(pursuing)
    }
}
