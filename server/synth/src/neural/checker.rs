//! Checks candidates against one problem: first on the screen of earlier counterexamples, then with the model checker.

use std::time::Duration;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem};
use ltlsp_neural::Candidate;
use ltlsp_verify::{Conclusion, Verifier, Violation};
use rustc_hash::FxHashMap;

use super::compose::compose_circuit;
use super::opponent::OpponentFilter;
use super::tuning::{CHECK_SETUP_WORK, MAX_CHECK_WORK, MAX_FRAMES, WORDS_PER_MICROSECOND};
use crate::net::Net;
use crate::screen::Screen;

/// The cost of a circuit that the model checker did not prove, although the screen does not refute it.
const UNEXPLAINED_COST: u32 = 1 << 12;

pub struct CandidateChecker<'a> {
    verifier: Verifier<'a>,
    /// By player.
    sides: [Side; 2],
    /// A circuit whose model check needs more work counts as losing.
    pub check_limit: Duration,
}

struct Side {
    /// A circuit with the player's ports.
    ports: Aig,
    /// There is none if the problem is too large to simulate.
    screen: Option<Screen>,
    filter: Option<OpponentFilter>,
    /// The circuits that have [`UNEXPLAINED_COST`], each with the check limit from which it is checked again.
    unexplained: FxHashMap<Net, Duration>,
}

impl<'a> CandidateChecker<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let sides = [Player::Environment, Player::System].map(|player| {
            let ports = compose_circuit(problem, player, &[]);
            let mut screen = Screen::new(problem, &ports, player, &[]);
            let filter = screen.as_mut().and_then(|screen| {
                OpponentFilter::new(problem, player, &list_ports(problem, player))
                    .inspect(|_| screen.expect_filter(ports.inputs().len()))
            });
            Side { screen, filter, ports, unexplained: FxHashMap::default() }
        });
        Self { verifier: Verifier::new(problem), sides, check_limit: MAX_CHECK_WORK }
    }

    pub fn problem(&self) -> &'a Problem {
        self.verifier.problem()
    }

    /// The circuit of `player` whose outputs are all low.
    pub fn build_low_circuit(&self, player: Player) -> Net {
        Net::of(&self.sides[player as usize].ports)
    }

    pub fn build_candidate(&self, player: Player, net: &Net) -> Candidate {
        Candidate { player, aig: net.to_aig(&self.sides[player as usize].ports) }
    }

    /// Whether `net` reads the opponent's current step only if `player` may.
    pub fn is_causal(&self, player: Player, net: &Net) -> bool {
        self.problem().semantics().timing.first_mover() != player || !net.peeks()
    }

    /// How far `net` is from winning for `player`. It is 0 exactly if the model checker proves it, and may be cut
    /// short once it exceeds `limit`.
    pub fn compute_cost(&mut self, player: Player, net: &Net, limit: u32, budget: &Budget) -> Result<u32, Exhausted> {
        if !self.is_causal(player, net) {
            return Ok(u32::MAX);
        }
        let side = &mut self.sides[player as usize];
        match side.simulate(net, limit, budget) {
            0 if side.unexplained.get(net).is_some_and(|&retry_limit| self.check_limit < retry_limit) => {
                return Ok(UNEXPLAINED_COST);
            }
            0 => budget.charge(CHECK_SETUP_WORK),
            cost => return Ok(cost),
        }
        let mut retry_limit = Duration::MAX;
        match self.verifier.check(&net.to_aig(&side.ports), player, &budget.with_work_limit(self.check_limit)) {
            Ok(Conclusion::Holds) => return Ok(0),
            Ok(Conclusion::Violated(Violation::Run(run))) => side.screen.iter_mut().for_each(|screen| {
                screen.learn(&run, net.inputs);
                screen.limit_frames(MAX_FRAMES);
            }),
            Ok(Conclusion::Violated(_)) => {}
            Err(_) => budget.check().map(|()| retry_limit = 2 * self.check_limit)?,
        }
        Ok(match side.simulate(net, u32::MAX, budget) {
            0 => {
                side.unexplained.insert(net.clone(), retry_limit);
                UNEXPLAINED_COST
            }
            cost => cost,
        })
    }

    /// The number of counterexamples so far. Costs are comparable only while it stays the same.
    pub fn count_counterexamples(&self, player: Player) -> usize {
        self.sides[player as usize].screen.as_ref().map_or(0, Screen::learnt_count)
    }

    /// The indices of the properties of `player` that `net` violates on the screen, in ascending order.
    pub fn list_violated_properties(&mut self, player: Player, net: &Net) -> Vec<usize> {
        self.sides[player as usize].run_screen(net, Screen::list_violated_properties).unwrap_or_default()
    }
}

impl Side {
    fn run_screen<T>(&mut self, net: &Net, run: impl FnOnce(&mut Screen, &Net) -> T) -> Option<T> {
        let connected = self.filter.as_mut().map(|filter| filter.connect_circuit(net));
        self.screen.as_mut().map(|screen| run(screen, connected.as_ref().unwrap_or(net)))
    }

    fn simulate(&mut self, net: &Net, limit: u32, budget: &Budget) -> u32 {
        let (cost, word_count) =
            self.run_screen(net, |screen, net| screen.compute_cost(net, limit)).unwrap_or_default();
        budget.charge(Duration::from_nanos(1000 * word_count as u64 / WORDS_PER_MICROSECOND));
        cost
    }
}

/// For each signal, its index among the inputs and then the outputs of a circuit of `player`.
pub fn list_ports(problem: &Problem, player: Player) -> Vec<usize> {
    let mut ports = vec![0; problem.signals().len()];
    let signals = problem.driven_by(player.opponent()).chain(problem.driven_by(player));
    signals.enumerate().for_each(|(port, signal)| ports[signal.index()] = port);
    ports
}
