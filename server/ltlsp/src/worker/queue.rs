//! The policy that says which jobs have the cores.

use std::mem::replace;

/// Whom a job serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    /// The user asked for it and waits for it.
    Command,
    /// It follows an edit.
    Verdict,
    /// It follows a verdict, and nobody waits for it.
    Explanation,
}

/// What the policy knows of a job.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub rank: Rank,
    /// It was running when a worker died.
    pub suspect: bool,
}

/// Marks the jobs that should be running. `claims` are in order of arrival, and `slots` is at least 2.
///
/// Commands go in order of arrival and always leave a slot. Verdicts fill the rest, the latest edit first. The latest
/// explanation runs while no verdict is due. Suspects run one at a time, so that the next death names the culprit.
pub fn choose(claims: &[Claim], slots: usize) -> Vec<bool> {
    let ranked = |rank| claims.iter().enumerate().filter(move |(_, claim)| claim.rank == rank);
    let commands = ranked(Rank::Command).take(slots - 1);
    let explanation = ranked(Rank::Explanation).next_back().filter(|_| ranked(Rank::Verdict).next().is_none());
    let mut suspect_runs = false;
    let wanted = commands.chain(ranked(Rank::Verdict).rev()).chain(explanation);
    let allowed = wanted.filter(|(_, claim)| !(claim.suspect && replace(&mut suspect_runs, true)));
    let mut chosen = vec![false; claims.len()];
    allowed.take(slots).for_each(|(index, _)| chosen[index] = true);
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `c` is a command, `e` an explanation, `v` a verdict and `s` a suspect one; those that run come back upper-case.
    fn running(jobs: &str, slots: usize) -> String {
        let rank = |job| match job {
            'c' => Rank::Command,
            'e' => Rank::Explanation,
            _ => Rank::Verdict,
        };
        let claims: Vec<_> = jobs.chars().map(|job| Claim { rank: rank(job), suspect: job == 's' }).collect();
        let marked = jobs.chars().zip(choose(&claims, slots));
        marked.map(|(job, runs)| if runs { job.to_ascii_uppercase() } else { job }).collect()
    }

    #[test]
    fn the_latest_edits_go_first() {
        assert_eq!(running("vvvv", 2), "vvVV");
    }

    #[test]
    fn commands_and_verdicts_never_starve_each_other() {
        assert_eq!(running("cccvv", 3), "CCcvV");
        assert_eq!(running("vvvc", 2), "vvVC");
    }

    #[test]
    fn an_explanation_never_runs_beside_a_verdict() {
        assert_eq!(running("eve", 4), "eVe");
        assert_eq!(running("eec", 4), "eEC");
    }

    #[test]
    fn suspects_run_one_at_a_time() {
        assert_eq!(running("vss", 4), "VsS");
    }
}
