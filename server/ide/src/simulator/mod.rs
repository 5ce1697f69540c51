//! Stepping a circuit by hand.

mod failures;
mod waveform;

pub use failures::{Failure, failures};
use ltlsp_circuit::{ARBITRARY, Aig, Simulator};
use ltlsp_explain::Ending;
use ltlsp_logic::Player;
use serde::{Deserialize, Serialize};
pub use waveform::{Caption, Kind, Line, waveform};

use crate::Snapshot;

/// The most steps in one run.
pub const MOST_STEPS: usize = 10_000;
/// The most steps times nodes, since a run is simulated afresh for each request.
const MOST_WORK: usize = 200_000_000;

/// What the port [`ltlsp_logic::ALIVE`] means.
pub const ALIVE_EXPLANATION: &str = "__SigAlive__ is not a signal of the specification. It is 1 while the finite word goes \
    on; the controller ends the word by setting it to 0, and the later steps do not count.";

/// What the user does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    /// Flips an input in the step being prepared, by its index in [`Run::signals`].
    Toggle(usize),
    /// Takes that step, and prepares the next with the same inputs.
    Step,
    /// Takes back the last step.
    Undo,
    /// Goes back to the start.
    Reset,
}

/// A port of the circuit over time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Wave {
    /// Its name.
    pub name: String,
    /// Whether the user sets it.
    pub input: bool,
    /// Its value in each column.
    pub values: Vec<bool>,
}

/// A column for each step taken, and one for the step being prepared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// The inputs, then the outputs.
    pub signals: Vec<Wave>,
    /// The latches at the start of each column.
    pub latches: Vec<Vec<bool>>,
    /// The circuit's nodes that are 1 in the last column.
    pub high_nodes: Vec<usize>,
}

impl Run {
    /// Plays `moves` from the initial state, in which latches without a first value are 0.
    pub fn new(aig: &Aig, moves: &[Move]) -> Result<Self, String> {
        let ports: Vec<usize> = (0..aig.inputs().len()).filter(|&input| aig.inputs()[input].0 != ARBITRARY).collect();
        let most = MOST_STEPS.min(MOST_WORK / aig.nodes().len());
        let (mut columns, mut prepared) = (Vec::new(), vec![false; aig.inputs().len()]);
        for &action in moves {
            match action {
                Move::Toggle(signal) => {
                    prepared[*ports.get(signal).ok_or_else(|| format!("signal {signal} is not an input"))?] ^= true;
                }
                Move::Step if columns.len() == most => {
                    return Err(format!("a run of this circuit has at most {most} steps"));
                }
                Move::Step => columns.push(prepared.clone()),
                Move::Undo => prepared = columns.pop().unwrap_or(prepared),
                Move::Reset => (columns, prepared) = (Vec::new(), vec![false; prepared.len()]),
            }
        }
        columns.push(prepared);

        let inputs = ports.iter().map(|&port| (&aig.inputs()[port].0, true, aig.inputs()[port].1));
        let (mut signals, literals): (Vec<_>, Vec<_>) = inputs
            .chain(aig.outputs().iter().map(|output| (&output.name, false, output.value)))
            .map(|(name, input, literal)| (Wave { name: name.clone(), input, values: Vec::new() }, literal))
            .unzip();
        let (mut simulator, mut latches) = (Simulator::new(aig), Vec::new());
        for column in &columns {
            latches.push(simulator.state().to_vec());
            simulator.step(column);
            signals.iter_mut().zip(&literals).for_each(|(wave, &literal)| wave.values.push(simulator.value(literal)));
        }
        Ok(Self { signals, latches, high_nodes: simulator.high_nodes() })
    }

    /// The number of steps taken.
    pub fn steps(&self) -> usize {
        self.latches.len() - 1
    }

    /// The latest step that began with the latches as they are now. The steps from there on can repeat for ever.
    pub fn loop_start(&self) -> Option<usize> {
        let (now, earlier) = self.latches.split_last()?;
        earlier.iter().rposition(|latches| latches == now)
    }

    /// Explains the port that the specification does not declare, if the circuit has one.
    pub fn explain_ports(&self) -> Option<&'static str> {
        self.signals.iter().any(|wave| wave.name == ltlsp_logic::ALIVE).then_some(ALIVE_EXPLANATION)
    }

    /// What the steps taken break, if the circuit is `player`'s strategy for the specification in `snapshot`.
    pub fn failures(&self, snapshot: &Snapshot, player: Player) -> Result<Vec<Failure>, String> {
        let problem = &snapshot.specification.as_ref().ok_or("the specification has errors")?.problem;
        let by_name: rustc_hash::FxHashMap<_, _> =
            self.signals.iter().map(|wave| ((&*wave.name, wave.input), &wave.values)).collect();
        let wave = |name, input| by_name.get(&(name, input)).ok_or_else(|| format!("the circuit has no port {name:?}"));
        let waves = problem.signals().iter().map(|signal| wave(&*signal.name, signal.driver != player));
        let waves = waves.collect::<Result<Vec<_>, _>>()?;
        let (length, ending) = match (problem.is_finite(), player) {
            (false, _) => (self.steps(), self.loop_start().map_or(Ending::Open, Ending::Loop)),
            // The user plays the system, which may end the word at any step.
            (true, Player::Environment) => (self.steps(), Ending::Stop),
            (true, Player::System) => {
                match wave(ltlsp_logic::ALIVE, false)?[..self.steps()].iter().position(|it| !it) {
                    Some(length) => (length, Ending::Stop),
                    None => (self.steps(), Ending::Open),
                }
            }
        };
        let steps: Vec<Vec<bool>> = (0..length).map(|step| waves.iter().map(|wave| wave[step]).collect()).collect();
        let mut found = failures(snapshot, &steps, ending)?;
        if player == Player::System && found.iter().any(|failure| failure.assumption) {
            // The user has broken the contract, and what the controller does from then on is no fault of its own.
            let excused = found.iter().filter(|failure| failure.assumption).map(Failure::rank).min();
            found.retain(|failure| failure.assumption || Some(failure.rank()) < excused);
        }
        Ok(found)
    }
}

/// The moves that take these steps, each a value for every input.
pub fn moves(steps: impl IntoIterator<Item = Vec<bool>>) -> Vec<Move> {
    let (mut moves, mut last) = (Vec::new(), Vec::new());
    for step in steps {
        last.resize(step.len(), false);
        moves.extend((0..step.len()).filter(|&input| step[input] != last[input]).map(Move::Toggle));
        moves.push(Move::Step);
        last = step;
    }
    moves
}
