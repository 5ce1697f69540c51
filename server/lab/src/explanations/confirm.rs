//! Spot's opinion of conflicts and repairs. A repair is judged as the text that its quick fix leaves.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, ensure};
use ltlsp_explain::{Conflict, Explanation};
use ltlsp_ide::Snapshot;
use ltlsp_logic::{Formulas, Ltl, Player, Problem, Property, Section};

use super::verdict::{verdict, within};
use crate::corpus::{self, File};
use crate::process;
use crate::spot::{Question, Spot, winners};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    corpus: corpus::Args,
    #[command(flatten)]
    spot: Spot,
    /// The seconds for each call of Spot
    #[arg(long, default_value = "2")]
    spot_seconds: f64,
    /// The seconds for explaining one file
    #[arg(long, default_value = "2")]
    seconds: f64,
}

/// What is claimed, the problem that decides it, and who must win that.
type Claim = (&'static str, Problem, Player);

pub fn run(args: &Args) -> anyhow::Result<u8> {
    // For each kind of claim: confirmed, undecided, refuted.
    let (mut tally, mut files) = (BTreeMap::<&str, [usize; 3]>::new(), 0);
    for file in args.corpus.files()? {
        let file = file?;
        let Some((Player::Environment, _)) = verdict(&file.problem)? else { continue };
        let (mut explanation, budget) = (Explanation::default(), within(Duration::try_from_secs_f64(args.seconds)?));
        ltlsp_explain::explain(&file.problem, Player::Environment, &budget, &mut |it| explanation.record(it))?;
        let conflict = explanation.conflict.as_ref().with_context(|| format!("{} has no conflict", file.name))?;
        let mut is_too_hard = false;
        for (claim, problem, winner) in
            [of_conflict(&file.problem, conflict), of_repairs(&file, &explanation)?].concat()
        {
            // The games of one file are alike, so one that Spot cannot finish stands for the rest.
            let found = if is_too_hard { None } else { args.winner(&problem)? };
            is_too_hard = found.is_none();
            tally.entry(claim).or_default()[found.map_or(1, |found| 2 * usize::from(found != winner))] += 1;
            if found == Some(winner.opponent()) {
                println!("{}: REFUTED: {claim}", file.name);
            }
        }
        files += 1;
    }
    ensure!(tally.values().any(|counts| counts[0] > 0), "Spot confirmed nothing");
    println!("{files} unrealizable files");
    for (claim, [confirmed, undecided, refuted]) in &tally {
        println!("{claim}: {confirmed} confirmed, {undecided} undecided, {refuted} refuted");
    }
    Ok(tally.values().any(|counts| counts[2] > 0).into())
}

/// `problem` with its assumptions and these guarantees, which live in `formulas`.
fn owing(problem: &Problem, formulas: &Formulas, guarantees: impl IntoIterator<Item = Property>) -> Problem {
    let assumptions = problem.properties().iter().copied().filter(|it| it.section.debtor() == Player::Environment);
    let properties = assumptions.chain(guarantees).collect();
    Problem::new(formulas.clone(), problem.signals().to_vec(), properties, problem.semantics())
}

fn of_conflict(problem: &Problem, conflict: &Conflict) -> Vec<Claim> {
    let mut formulas = problem.formulas().clone();
    let whole: Vec<Property> = conflict.members.iter().map(|member| problem.properties()[member.property]).collect();
    let marked: Vec<Property> = (conflict.members.iter().zip(&whole))
        .map(|(member, &whole)| Property { formula: member.formula(problem, &mut formulas), ..whole })
        .collect();
    let mut claims = vec![("a conflict is unrealizable", owing(problem, &formulas, marked), Player::Environment)];
    for left_out in (0..whole.len()).filter(|_| conflict.is_minimal) {
        let others = [&whole[..left_out], &whole[left_out + 1..]].concat();
        claims.push(("a conflict needs a member", owing(problem, &formulas, others), Player::System));
    }
    claims
}

fn of_repairs(file: &File, explanation: &Explanation) -> anyhow::Result<Vec<Claim>> {
    let (snapshot, mut claims) = (&file.snapshot, Vec::new());
    let fixes = ltlsp_ide::explanation::diagnostics(snapshot, explanation).swap_remove(0).fixes;
    ensure!(fixes.len() == explanation.repairs.len(), "a repair of {} has no quick fix", file.name);
    for fix in fixes {
        let fixed = Snapshot::new(snapshot.language(), &fix.apply(snapshot.source()), &snapshot.context);
        let problem = fixed.specification.with_context(|| format!("\"{}\" breaks {}", fix.title, file.name))?.problem;
        let hopeless =
            owing(&problem, problem.formulas(), [Property { section: Section::Guarantee, formula: Ltl::FALSE }]);
        claims.push(("the environment can keep a repair", hopeless, Player::Environment));
        claims.push(("a repair makes the file realizable", problem, Player::System));
    }
    Ok(claims)
}

impl Args {
    /// Who wins according to Spot, if it answers in time.
    fn winner(&self, problem: &Problem) -> anyhow::Result<Option<Player>> {
        let (mut command, _formula) = self.spot.oracle(&Question::new(problem)?)?;
        let finished = process::run(&mut command, Duration::try_from_secs_f64(self.spot_seconds)?)?;
        Ok(finished.and_then(|finished| winners(&finished.stdout).next()))
    }
}
