//! The network proposes circuits, and the checker keeps the smallest correct one.

use std::ops::Range;

use ltlsp_budget::Exhausted;
use ltlsp_neural::{Candidate, Effort, Limit, Network, Source, Wanted};
use ltlsp_verify::Verifier;

use super::{Finding, Lane, Racer, Report, SHRINK_LIMIT, Setback};
use crate::neural::tuning::{BEAM_WIDTH, CPU_PLAN, GPU_PLAN, MAX_CHECK_WORK, MAX_THREADS, PORTFOLIO_PLAN, SearchPlan};
use crate::neural::{GuidedSearch, SearchFailure};
use crate::{Engine, Method, shrink};

/// Looks for a first circuit: by the guided search, or by one plain search if the user gave its width.
pub static RACER: Racer = Racer { name: "network", method: Method::Neural, run: find_first_circuit };
/// Looks for a circuit that is smaller than the one from the games.
pub static CHALLENGER: Racer = Racer { name: "challenger", method: Method::Neural, run: find_smaller_circuit };

const NO_CIRCUIT: &str = "none of the network's circuits passed the model checker";

fn find_first_circuit(lane: &Lane) -> Result<(), Setback> {
    let (problem, options) = (&*lane.job.problem, &lane.job.options);
    let is_alone = options.engine == Engine::Neural;
    // In a portfolio run the other cores belong to the games.
    let core_count = std::thread::available_parallelism().map_or(1, usize::from);
    let thread_count = if is_alone { core_count.min(MAX_THREADS) } else { 1 };
    if let Some(width) = options.beam {
        let (source, mut run) = (Source::new(problem)?, NetworkRun::start(lane)?);
        run.search(&source, &Effort { width, seeds: run.list_seeds(), threads: thread_count })?;
        if !is_alone {
            run.shrink_best();
        }
        return run.best.map(drop).ok_or_else(|| Setback::GaveUp(NO_CIRCUIT.into()));
    }
    match Source::new(problem) {
        Err(limit @ Limit::Finite) => return Err(limit.into()),
        // The games decide such a problem sooner if they keep the cores. Only its circuit may be beyond them.
        Err(limit) if !is_alone && (!options.circuit || matches!(limit, Limit::Operands(_))) => {
            return Err(limit.into());
        }
        _ => {}
    }
    let mut run = NetworkRun::start(lane)?;
    let (network, seed, get_winner) = (run.network, run.list_seeds().start, &|| lane.job.winner.get().copied());
    let plan = match (is_alone, network.is_on_gpu()) {
        (true, false) => CPU_PLAN,
        (true, true) => GPU_PLAN,
        (false, false) => PORTFOLIO_PLAN,
        (false, true) => SearchPlan { batch_size: GPU_PLAN.batch_size, ..PORTFOLIO_PLAN },
    };
    let search = GuidedSearch { network, seed, plan, thread_count, get_winner, budget: &lane.budget };
    let candidate = search.find_circuit(&mut run.verifier)?;
    run.report(candidate);
    run.shrink_best();
    Ok(())
}

fn find_smaller_circuit(lane: &Lane) -> Result<(), Setback> {
    let (source, options) = (Source::new(&lane.job.problem)?, &lane.job.options);
    let mut run = NetworkRun::start(lane)?;
    run.search(&source, &Effort { width: options.beam.unwrap_or(BEAM_WIDTH), seeds: run.list_seeds(), threads: 1 })?;
    run.shrink_best();
    Ok(())
}

struct NetworkRun<'a> {
    lane: &'a Lane,
    network: &'a Network,
    verifier: Verifier<'a>,
    /// Its own smallest circuit, whose report the scheduler may not have received yet.
    best: Option<Candidate>,
}

impl<'a> NetworkRun<'a> {
    fn start(lane: &'a Lane) -> Result<Self, Setback> {
        let load = || Network::get(lane.job.options.device, lane.job.options.runtime_path.as_deref());
        let network = tracing::debug_span!("loading the model").in_scope(load)?;
        tracing::debug!(device = %network.backend(), "loaded the network");
        Ok(Self { lane, network, verifier: Verifier::new(&lane.job.problem), best: None })
    }

    /// The user's seed, with room for the seeds that follow it.
    fn list_seeds(&self) -> Range<u64> {
        let seed = self.lane.job.options.seed % (1 << 63);
        seed..seed + 1
    }

    fn build_filter(&self) -> Wanted {
        let own = self.best.as_ref();
        Wanted {
            player: own.map(|best| best.player).or(self.lane.job.winner.get().copied()),
            smaller_than: own.map(|best| best.aig.size()).into_iter().chain(self.lane.smallest()).min(),
        }
    }

    fn report(&mut self, candidate: Candidate) {
        let (winner, device) = (candidate.player, self.network.backend().to_string());
        self.lane.report(Report::Found(Finding { winner, device, circuit: Some(candidate.aig.clone()) }));
        self.best = Some(candidate);
    }

    /// Reports a smaller form of the best circuit, if there is one and a circuit was requested.
    fn shrink_best(&mut self) {
        if let Some(Candidate { player, aig }) = self.best.clone().filter(|_| self.lane.job.options.circuit)
            && let Some(aig) = shrink(&mut self.verifier, &aig, player, &self.lane.budget.at_most(SHRINK_LIMIT))
        {
            self.report(Candidate { player, aig });
        }
    }

    /// Reports each circuit of one search that is correct and the smallest so far.
    fn search(&mut self, source: &Source, config: &Effort) -> Result<(), Setback> {
        let (budget, span) = (&self.lane.budget, tracing::debug_span!("beam search"));
        let mut search = span.in_scope(|| self.network.search(source, config))?;
        loop {
            let candidates = span.in_scope(|| search.advance(|| self.build_filter(), budget))?;
            if candidates.is_empty() {
                return Ok(());
            }
            candidates.into_iter().try_for_each(|candidate| self.check(candidate))?;
        }
    }

    fn check(&mut self, Candidate { player, aig }: Candidate) -> Result<(), Exhausted> {
        if self.build_filter().smaller_than.is_some_and(|smallest| smallest <= aig.size()) {
            return Ok(());
        }
        match self.verifier.check(&aig, player, &self.lane.budget.with_work_limit(MAX_CHECK_WORK)) {
            Ok(conclusion) if conclusion.holds() => {
                self.report(Candidate { player, aig });
                Ok(())
            }
            _ => self.lane.budget.check(),
        }
    }
}

impl From<Limit> for Setback {
    fn from(limit: Limit) -> Self {
        Self::GaveUp(limit.to_string())
    }
}

impl From<SearchFailure> for Setback {
    fn from(failure: SearchFailure) -> Self {
        match failure {
            SearchFailure::Limit(limit) => limit.into(),
            SearchFailure::NoCircuit => Self::GaveUp(NO_CIRCUIT.into()),
            SearchFailure::Network(error) => error.into(),
        }
    }
}

impl From<ltlsp_neural::Error> for Setback {
    fn from(error: ltlsp_neural::Error) -> Self {
        match error {
            ltlsp_neural::Error::Exhausted(reason) => Self::Exhausted(reason),
            _ => Self::Broken(error.to_string()),
        }
    }
}
