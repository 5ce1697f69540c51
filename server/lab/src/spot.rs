//! Command lines for Spot's solvers, which serve as peers and as oracles.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;
use ltlsp_logic::{Declaration, Player, Problem};
use serde::Deserialize;
use tempfile::NamedTempFile;

#[derive(clap::Args)]
pub struct Spot {
    /// The prefix under which Spot is installed
    #[arg(long = "spot", value_name = "PREFIX", env = "LTLSP_TEST_SPOT")]
    prefix: PathBuf,
}

/// Problems with the same outputs and semantics, as Spot reads them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Question {
    pub outputs: Vec<String>,
    pub semantics: String,
    pub finite: bool,
    /// One line for each problem.
    pub formula: String,
}

impl Question {
    /// Spot puts the names of outputs in lower case, so signal `k` is renamed to `ik` or `ok`.
    pub fn new(problem: &Problem) -> anyhow::Result<Self> {
        let renamed = problem.signals().iter().enumerate().map(|(index, &Declaration { driver, .. })| Declaration {
            name: format!("{}{index}", if driver == Player::System { 'o' } else { 'i' }),
            driver,
        });
        let properties = problem.properties().to_vec();
        let renamed = Problem::new(problem.formulas().clone(), renamed.collect(), properties, problem.semantics());
        Ok(serde_json::from_str(&ltlsp_spec::print::json(&renamed)?)?)
    }
}

impl Spot {
    /// The solver's command, and the file that has to live while it runs.
    pub fn command(&self, question: &Question, flag: &str) -> anyhow::Result<(Command, NamedTempFile)> {
        let mut file = NamedTempFile::new()?;
        writeln!(file, "{}", question.formula)?;
        let mut command = Command::new(self.prefix.join(if question.finite { "bin/ltlfsynt" } else { "bin/ltlsynt" }));
        command.arg("-F").arg(file.path()).arg(flag);
        command.args([format!("--outs={}", question.outputs.join(",")), format!("--semantics={}", question.semantics)]);
        Ok((command, file))
    }

    /// As [`Spot::command`], for a verdict to rely on. Spot 2.16 splits some `a -> (b && c)` into parts unsoundly.
    pub fn oracle(&self, question: &Question) -> anyhow::Result<(Command, NamedTempFile)> {
        let (mut command, file) = self.command(question, "--realizability")?;
        command.arg("--decompose=no");
        Ok((command, file))
    }

    /// Such as `Spot 2.16`.
    pub fn version(&self) -> anyhow::Result<String> {
        let program = self.prefix.join("bin/ltlsynt");
        let output = Command::new(&program).arg("--version").output();
        let output = output.with_context(|| format!("cannot run {}", program.display()))?;
        let printed = String::from_utf8_lossy(&output.stdout);
        Ok(format!("Spot {}", printed.lines().next().and_then(|line| line.rsplit(' ').next()).unwrap_or_default()))
    }
}

/// The winners that a solver's output names, in order.
pub fn winners(output: &str) -> impl Iterator<Item = Player> {
    output.lines().filter_map(|line| match line {
        "REALIZABLE" => Some(Player::System),
        "UNREALIZABLE" => Some(Player::Environment),
        _ => None,
    })
}
