//! The product's solver, minimiser and checker on one thread, under budgets that count work and ignore the clock.

use std::time::Duration;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem};
use ltlsp_neural::Candidate;
use ltlsp_synth::{plainly_loses, shrink_against};
use ltlsp_verify::Verifier;

use super::lesson::Draft;

const MEMORY: usize = 256 << 20;
/// A larger strategy hardly ever shrinks to a circuit that the network can write.
const LARGEST_STRATEGY: usize = 96;
/// Shrinking and checking may take so many times as long as the game.
const SHRINKING: u32 = 3;

#[derive(Clone, Copy)]
pub struct Teacher {
    /// The counted time for a game with its strategy.
    pub effort: Duration,
}

impl Teacher {
    fn budget(self) -> Budget {
        Budget::counted(self.effort, MEMORY)
    }

    fn shrinking(self) -> Budget {
        Budget::counted(self.effort.saturating_mul(SHRINKING), MEMORY)
    }

    pub fn winner(self, problem: &Problem) -> Option<Player> {
        ltlsp_games::winner(problem, &self.budget()).ok()
    }

    /// Whether the game and its strategy take more than its budget.
    pub fn gives_up_on(self, problem: &Problem) -> bool {
        ltlsp_games::solve(problem, &self.budget()).and_then(ltlsp_games::Solution::circuit).is_err()
    }

    /// The winner's circuit, small and checked, unless the caller has no use for one of that winner.
    pub fn solve(self, draft: &mut Draft, is_wanted: impl Fn(Player) -> bool) -> Result<Option<Candidate>, Exhausted> {
        let budget = self.budget();
        let solution = ltlsp_games::solve(&draft.problem, &budget)?;
        let player = solution.winner();
        if !is_wanted(player) {
            return Ok(None);
        }
        let aig = solution.circuit()?;
        if draft.inherited.take().is_some_and(|inherited| inherited.player != player) {
            draft.runs.clear();
        }
        let label = self.polish(draft, player, aig)?;
        assert!(label.is_some(), "the checker rejects the solver's circuit for {:?}", draft.problem);
        Ok(label)
    }

    /// The parents' circuit, shrunk and checked, if it wins. If it has to `differ`, it must have become smaller.
    pub fn adapt(self, draft: &mut Draft, differ: bool) -> Result<Option<Candidate>, Exhausted> {
        let Some(Candidate { player, aig }) = draft.inherited.take() else { return Ok(None) };
        if !differ {
            return self.polish(draft, player, aig.trimmed());
        }
        let small = self.shrunk(draft, player, &aig.trimmed())?;
        Ok(small.filter(|small| small.size() < aig.size()).map(|aig| Candidate { player, aig }))
    }

    /// Whether the parents' circuit is known to lose. Unless `is_thorough`, it is only simulated.
    pub fn defeats(self, draft: &Draft, is_thorough: bool) -> bool {
        let Some(Candidate { player, aig }) = &draft.inherited else { return true };
        let check = || ltlsp_verify::check(&draft.problem, aig, *player, &self.budget());
        plainly_loses(&draft.problem, aig, *player, &draft.runs) || is_thorough && check().is_ok_and(|it| !it.holds())
    }

    /// A winner that is at least as good as `aig`, unless that loses.
    fn polish(self, draft: &mut Draft, player: Player, aig: Aig) -> Result<Option<Candidate>, Exhausted> {
        let aig = match self.shrunk(draft, player, &aig)? {
            None => ltlsp_verify::check(&draft.problem, &aig, player, &self.shrinking())?.holds().then_some(aig),
            small => small,
        };
        Ok(aig.map(|aig| Candidate { player, aig }))
    }

    /// A circuit that is left half shrunk would be a poor label, so that counts as a failure.
    fn shrunk(self, draft: &mut Draft, player: Player, aig: &Aig) -> Result<Option<Aig>, Exhausted> {
        let budget = self.shrinking();
        if aig.size() > LARGEST_STRATEGY {
            return Err(Exhausted::Memory);
        }
        let small = shrink_against(&mut Verifier::new(&draft.problem), aig, player, &mut draft.runs, &budget);
        budget.check().map(|()| small)
    }
}
