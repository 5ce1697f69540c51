//! Starts the racers, weighs their reports, and decides when to stop.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use ltlsp_budget::{Budget, Exhausted, WorkMeter};
use ltlsp_logic::Problem;

use crate::history::{Precedent, SavedStrategy};
use crate::portfolio::{Lineup, Portfolio, StartCondition};
use crate::racers::{CPU, Finding, Job, Lane, Racer, Report, Setback, game, network, previous};
use crate::{Answer, CheckedCircuit, Engine, Error, Method, Options, Outcome, Stage, Verdict};

/// How long a checked circuit waits for a smaller one.
const GRACE: Duration = Duration::from_secs(3);
/// How often the stop flag is read.
const POLL: Duration = Duration::from_millis(5);

/// What the racers have reported.
#[derive(Default)]
struct Standing {
    best: Option<(&'static Racer, Finding)>,
    setbacks: Vec<(&'static Racer, Setback)>,
}

/// Stops the racers however the race ends.
struct CancelOnDrop(Budget);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub fn run(
    portfolio: &Portfolio,
    lineup: Lineup,
    problem: &Problem,
    options: &Options,
    budget: &Budget,
    progress: &dyn Fn(Stage),
) -> Result<Outcome, Error> {
    // A circuit should be as small as this problem allows, whatever was asked before.
    let history = portfolio.history.as_ref().filter(|_| !options.circuit && options.engine != Engine::Neural);
    let precedents = history.map(|history| history.about(problem)).unwrap_or_default();
    if let Some(precedent) = precedents.iter().find(|precedent| precedent.settles(problem)) {
        let finding = Finding { winner: precedent.winner, device: CPU.into(), circuit: None };
        return Standing { best: Some((&previous::RACER, finding)), ..Standing::default() }.outcome(options, None);
    }
    let job = Arc::new(Job {
        problem: Arc::new(problem.clone()),
        options: options.clone(),
        portfolio: portfolio.clone(),
        precedents,
        saved_strategy: SavedStrategy::default(),
        started: Instant::now(),
        afterwards: budget.clone(),
        winner: OnceLock::new(),
        smallest: AtomicUsize::new(usize::MAX),
    });
    let (standing, spent) = referee(lineup, &job, budget, progress)?;
    if let (Some(history), Some((_, Finding { winner, circuit, .. }))) = (&portfolio.history, &standing.best) {
        if history.about(problem).iter().any(|earlier| earlier.winner != *winner && earlier.settles(problem)) {
            let [now, before] = [*winner, winner.opponent()].map(Verdict::won_by);
            return Err(Error::Disagreement(format!("the verdict is {now}, but an earlier run gave {before}")));
        }
        if let Some(aig) = circuit {
            job.saved_strategy.get_or_init(|| aig.clone());
        }
        history.record(Precedent {
            problem: job.problem.clone(),
            winner: *winner,
            strategy: job.saved_strategy.clone(),
        });
    }
    standing.outcome(options, spent)
}

/// Returns what was found, and why the budget ended if it did.
fn referee(
    mut waiting: Lineup,
    job: &Arc<Job>,
    budget: &Budget,
    progress: &dyn Fn(Stage),
) -> Result<(Standing, Option<Exhausted>), Error> {
    let CancelOnDrop(budget) = &CancelOnDrop(budget.child());
    let (sender, reports) = mpsc::channel();
    let (mut running, sharers) = (Vec::new(), Arc::new(AtomicUsize::new(0)));
    let (mut limit, mut standing, game_work) = (budget.clone(), Standing::default(), WorkMeter::default());
    let spent = loop {
        waiting.retain(|(racer, _)| standing.is_worth_waiting_for(racer));
        while let Some((racer, condition)) = waiting.first()
            && standing.should_start(condition, &running, job.started.elapsed(), game_work.total())
        {
            let share = budget.share_among(sharers.clone());
            start(racer, job, if is_game(racer) { share.with_meter(game_work.clone()) } else { share }, &sender)?;
            running.push(waiting.remove(0).0);
        }
        if running.iter().all(|racer| !standing.is_worth_waiting_for(racer)) {
            break None;
        }
        sharers.store(running.len(), Ordering::Relaxed);
        let next_start = match waiting.first() {
            Some((_, StartCondition::Delay(delay))) => delay.saturating_sub(job.started.elapsed()),
            _ => POLL,
        };
        match reports.recv_timeout(POLL.min(next_start)) {
            Ok((racer, Report::Ended(result))) => {
                tracing::debug!(racer = racer.name, ?result, "ended");
                running.retain(|other| other.name != racer.name);
                match result {
                    Err(Setback::Fatal(error)) => return Err(error),
                    Err(setback) => standing.setbacks.push((racer, setback)),
                    Ok(()) => {}
                }
            }
            Ok((racer, Report::Found(finding))) => {
                let (verdict, size) = (Verdict::won_by(finding.winner), finding.circuit.as_ref().map(|aig| aig.size()));
                tracing::debug!(racer = racer.name, %verdict, size, "found");
                job.winner.get_or_init(|| finding.winner);
                let had_circuit = standing.has_circuit();
                standing.record(racer, finding)?;
                if !job.options.circuit || size == Some(0) {
                    for (racer, report) in reports.try_iter() {
                        if let Report::Found(finding) = report {
                            standing.record(racer, finding)?;
                        }
                    }
                    break None;
                }
                job.smallest.fetch_min(size.unwrap_or(usize::MAX), Ordering::Relaxed);
                if !had_circuit && size.is_some() {
                    limit = budget.at_most(budget.remaining().map_or(GRACE, |left| GRACE.min(left / 2)));
                    progress(Stage::Improving);
                } else if !had_circuit {
                    progress(Stage::Building(verdict));
                }
            }
            Err(_) => {}
        }
        if let Err(reason) = limit.check() {
            break Some(reason);
        }
    };
    Ok((standing, spent))
}

/// Threads are not joined: a racer that is loading the model cannot stop at once, and nobody needs to wait for it.
fn start(
    racer: &'static Racer,
    job: &Arc<Job>,
    budget: Budget,
    reports: &Sender<(&'static Racer, Report)>,
) -> Result<(), Error> {
    let lane = Lane { job: job.clone(), budget, racer, reports: reports.clone() };
    let run = move || {
        // The network only proposes, so the other engines' answers stand without it.
        let panicked = |_| match racer.method {
            Method::Neural => Err(Setback::Broken(format!("the {} engine panicked; please report this", racer.name))),
            Method::Symbolic => Err(Setback::Fatal(Error::Disagreement(format!("the {} engine panicked", racer.name)))),
        };
        lane.report(Report::Ended(catch_unwind(AssertUnwindSafe(|| (racer.run)(&lane))).unwrap_or_else(panicked)));
    };
    let spawned = std::thread::Builder::new().name(racer.name.into()).stack_size(8 << 20).spawn(run);
    spawned.map(drop).map_err(|error| Error::Unavailable(format!("cannot start a thread: {error}")))
}

fn is_game(racer: &Racer) -> bool {
    racer.name == game::RACER.name
}

impl Standing {
    /// Whether an engine with this start `condition` starts now.
    fn should_start(
        &self,
        condition: &StartCondition,
        running: &[&Racer],
        elapsed: Duration,
        game_work: Duration,
    ) -> bool {
        match (condition, &self.best) {
            (StartCondition::Delay(delay), _) => elapsed >= *delay || running.is_empty(),
            (StartCondition::GameWork(work), _) => game_work >= *work || !running.iter().any(|racer| is_game(racer)),
            (StartCondition::SymbolicCircuit, Some((leader, Finding { circuit: Some(_), .. }))) => {
                leader.method == Method::Symbolic && running.iter().all(|racer| racer.name != leader.name)
            }
            (StartCondition::SymbolicCircuit, _) => false,
        }
    }

    fn has_circuit(&self) -> bool {
        self.best.as_ref().is_some_and(|(_, finding)| finding.circuit.is_some())
    }

    /// Once there is a circuit, only its finder and the challenger are likely to offer a smaller one.
    fn is_worth_waiting_for(&self, racer: &Racer) -> bool {
        let leads = self.best.as_ref().is_some_and(|(leader, _)| leader.name == racer.name);
        !self.has_circuit() || leads || racer.name == network::CHALLENGER.name
    }

    fn record(&mut self, racer: &'static Racer, finding: Finding) -> Result<(), Error> {
        if let Some((leader, best)) = &self.best {
            if best.winner != finding.winner {
                let [first, second] = [best.winner, finding.winner].map(Verdict::won_by);
                let what = format!("the {} racer says {first}, but the {} racer {second}", leader.name, racer.name);
                return Err(Error::Disagreement(what));
            }
            let size = |finding: &Finding| finding.circuit.as_ref().map_or(usize::MAX, |aig| aig.size());
            if size(best) <= size(&finding) {
                return Ok(());
            }
        }
        self.best = Some((racer, finding));
        Ok(())
    }

    fn outcome(self, options: &Options, spent: Option<Exhausted>) -> Result<Outcome, Error> {
        let broken = self.setbacks.iter().filter_map(|(_, setback)| match setback {
            Setback::Broken(why) => Some(why.clone()),
            _ => None,
        });
        let warnings: Vec<String> = broken.collect();
        match self.best {
            Some((racer, Finding { winner, device, circuit })) if circuit.is_some() || !options.circuit => {
                let circuit = circuit.filter(|_| options.circuit).map(|aig| CheckedCircuit { aig, checkers: vec![] });
                let verdict = Verdict::won_by(winner);
                tracing::debug!("answered by the {} racer", racer.name);
                Ok(Outcome::Solved(Box::new(Answer { verdict, method: racer.method, device, circuit, warnings })))
            }
            _ if options.engine == Engine::Neural && !warnings.is_empty() => {
                Err(Error::Unavailable(warnings.join("; ")))
            }
            best => {
                // The complete racer's reason counts most: another may have outgrown its share long before.
                let exhausted = |only_game: bool| {
                    self.setbacks.iter().find_map(|(racer, setback)| match setback {
                        Setback::Exhausted(reason) if !only_game || is_game(racer) => Some(*reason),
                        _ => None,
                    })
                };
                let gave_up = self.setbacks.iter().find_map(|(_, setback)| match setback {
                    Setback::GaveUp(why) => Some(why.clone()),
                    _ => None,
                });
                let cause = exhausted(true).or(spent).or(exhausted(false));
                let cause = cause.map(|reason| reason.to_string()).or(gave_up);
                let reason = cause.into_iter().chain(warnings).collect::<Vec<_>>().join("; ");
                Ok(Outcome::Unknown { reason, unconfirmed: best.map(|(_, finding)| Verdict::won_by(finding.winner)) })
            }
        }
    }
}
