//! Who races, and when each starts.

use std::sync::Arc;
use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_games::Tactics;

use crate::racers::{Racer, abstraction, game, network, previous, subsets};
use crate::{Engine, Error, History, Options};

/// With less memory the network stays out, unless it is asked for: loading it could cost the games their answer.
const NETWORK_MEMORY: usize = 160 << 20;

/// The game's counted work after which the network looks for a first circuit. It seldom answers sooner than a game
/// that needs less.
const NETWORK_START_WORK: Duration = Duration::from_millis(500);

/// When an engine starts.
#[derive(Clone, Debug)]
pub enum StartCondition {
    /// After this time, or once those before it have all ended.
    Delay(Duration),
    /// Once the game has done this much counted work, or has ended.
    GameWork(Duration),
    /// Once a symbolic engine has ended with a circuit.
    SymbolicCircuit,
}

pub type Lineup = Vec<(&'static Racer, StartCondition)>;

/// How problems are solved, beyond what a user chooses.
#[derive(Clone, Debug, Default)]
pub struct Portfolio {
    /// Earlier answers to try first, and to add to.
    pub history: Option<Arc<History>>,
    /// The name of the one racer to run: `game`, `previous`, `subsets`, `abstraction` or `network`.
    pub only: Option<String>,
    /// The optional steps of the games.
    pub tactics: Tactics,
}

impl Portfolio {
    /// Most problems are solved before the second racer starts, and never pay for more threads or for the model.
    pub(crate) fn lineup(&self, options: &Options, budget: &Budget) -> Result<Lineup, Error> {
        let symbolic = options.engine != Engine::Neural;
        let neural = !symbolic || options.engine == Engine::Auto && budget.memory() >= NETWORK_MEMORY;
        let after_millis = |millis| StartCondition::Delay(Duration::from_millis(millis));
        // The network seldom beats a finished circuit (`ltlsp-lab compare`), so it tries only if `beam` requests it.
        let challenges = neural && symbolic && options.circuit && options.beam.is_some();
        let all = [
            (&game::RACER, after_millis(0), symbolic),
            (&previous::RACER, after_millis(2), symbolic && !options.circuit && self.history.is_some()),
            (&subsets::RACER, after_millis(10), symbolic),
            (&abstraction::RACER, after_millis(10), symbolic && !options.circuit),
            (&network::RACER, StartCondition::GameWork(NETWORK_START_WORK), neural),
            (&network::CHALLENGER, StartCondition::SymbolicCircuit, challenges),
        ];
        let chosen = all.into_iter().filter(|(racer, _, runs)| self.only.as_ref().map_or(*runs, |it| it == racer.name));
        let lineup: Lineup = chosen.map(|(racer, start, _)| (racer, start)).collect();
        match &self.only {
            Some(name) if lineup.is_empty() => Err(Error::Unavailable(format!("there is no racer {name:?}"))),
            _ => Ok(lineup),
        }
    }
}
