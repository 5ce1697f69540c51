//! Finding nuXmv or NuSMV, and what to say to each.

use std::fmt;
use std::path::{Path, PathBuf};

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::Aig;
use ltlsp_logic::{Player, Problem};

use super::process;
use crate::smv;

/// Advice for a user who has neither program.
pub const HOW_TO_GET: &str = "nuXmv is free of charge for non-commercial use but cannot be bundled: download it from \
    https://nuxmv.fbk.eu (or NuSMV from https://nusmv.fbk.eu), then put it on PATH or set LTLSP_CHECKER_PATH to the program";

/// There is no program to run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Missing {
    /// The user named none, and none is installed.
    #[error("neither nuXmv nor NuSMV is on PATH. {HOW_TO_GET}")]
    NotOnPath,
    /// The user named something else.
    #[error("the checker path {} is not a program. {HOW_TO_GET}", .0.display())]
    NotAProgram(PathBuf),
}

/// Why the program gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The budget ended, and the program was stopped.
    #[error("{}", if *.0 == Exhausted::Time { "it timed out" } else { "it was cancelled" })]
    Stopped(Exhausted),
    /// It could not be given its task.
    #[error("it could not be run ({0})")]
    NotStarted(String),
    /// It ended with a signal or an error status.
    #[error("it crashed ({0})")]
    Crashed(String),
    /// It printed something other than what was expected.
    #[error("its output makes no sense ({0})")]
    Nonsense(String),
    /// It gave up.
    #[error("it answered \"unknown\"")]
    Unknown,
}

/// The program at `path` or, without one, nuXmv or else NuSMV on `PATH`. Nothing is run.
pub fn locate(path: Option<&Path>) -> Result<PathBuf, Missing> {
    let Some(path) = path.filter(|path| !path.as_os_str().is_empty()) else {
        // A relative entry of `PATH` would let the opened folder supply the program.
        let installed = ["nuXmv", "nuxmv", "NuSMV", "nusmv"].into_iter().flat_map(which::which_all_global);
        return installed.flatten().find(|found| found.is_absolute()).ok_or(Missing::NotOnPath);
    };
    let found = which::which(path).ok().and_then(|found| std::path::absolute(found).ok());
    found.ok_or_else(|| Missing::NotAProgram(path.into()))
}

/// Which of the two a program is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// nuXmv, which is asked to use IC3.
    Nuxmv,
    /// NuSMV, which is asked to use BDDs.
    Nusmv,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Nuxmv => "nuXmv",
            Self::Nusmv => "NuSMV",
        }
    }

    fn commands(self) -> &'static str {
        match self {
            // `go` would also build the BDDs that IC3 does without.
            Self::Nuxmv => "read_model\nflatten_hierarchy\nencode_variables\nbuild_boolean_model\ncheck_ltlspec_ic3\n",
            Self::Nusmv => "set dynamic_reorder\nunset counter_examples\ngo\ncheck_ltlspec\n",
        }
    }
}

/// A program that has said what it is. It prints as its name and version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// Where it is.
    pub path: PathBuf,
    /// What it is.
    pub kind: Kind,
    /// Its version, such as `2.5.4`.
    pub version: String,
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.name(), self.version)
    }
}

impl Program {
    /// Runs a program that [`locate`] found and reads its banner, since a file's name proves nothing.
    pub fn identify(path: &Path, budget: &Budget) -> Result<Self, Failure> {
        Self::from_banner(path, &process::run(path, "", "MODULE main\n", budget)?)
    }

    /// The program at `path`, by what it printed when it started.
    pub fn from_banner(path: &Path, output: &str) -> Result<Self, Failure> {
        // nuXmv's banner also mentions NuSMV, so the order matters.
        let identified = [Kind::Nuxmv, Kind::Nusmv].into_iter().find_map(|kind| {
            let version = output.split_once(&format!("This is {} ", kind.name()))?.1.split_whitespace().next()?;
            let is_version = version.len() <= 40 && version.bytes().all(|byte| byte.is_ascii_graphic());
            is_version.then(|| Self { path: path.into(), kind, version: version.into() })
        });
        identified.ok_or_else(|| Failure::Nonsense("it has the banner of neither nuXmv nor NuSMV".into()))
    }

    /// Whether, by this program, `player` wins every run of `aig`.
    pub fn check(&self, problem: &Problem, aig: &Aig, player: Player, budget: &Budget) -> Result<bool, Failure> {
        let model = smv::model(problem, aig, player).map_err(|error| Failure::NotStarted(error.to_string()))?;
        read_verdict(&process::run(&self.path, self.kind.commands(), &model, budget)?)
    }
}

/// Whether a program's `output` says that the one specification of its model is true.
pub fn read_verdict(output: &str) -> Result<bool, Failure> {
    let verdicts =
        output.lines().filter(|line| line.contains("-- specification") || line.contains("-- LTL specification"));
    match verdicts.filter_map(|line| Some(line.trim_end().rsplit_once(" is ")?.1)).collect::<Vec<_>>()[..] {
        ["true"] => Ok(true),
        ["false"] => Ok(false),
        ["unknown"] => Err(Failure::Unknown),
        _ => Err(Failure::Nonsense(format!("expected one verdict; {}", process::last_words(output)))),
    }
}
