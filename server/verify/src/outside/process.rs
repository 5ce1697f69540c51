//! Running the program so that nothing of it outlasts the call.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_platform::Warden;

use super::Failure;

/// The most that a program may print beyond an echo of its model, in bytes.
const OUTPUT_LIMIT: u64 = 256 << 20;

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::NotStarted(error.to_string())
    }
}

/// A child that is killed and reaped when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if it has already gone.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Has `program` run `commands` on `model`, and returns all that it printed.
pub(super) fn run(program: &Path, commands: &str, model: &str, budget: &Budget) -> Result<String, Failure> {
    budget.check().map_err(Failure::Stopped)?;
    let folder = tempfile::Builder::new().prefix("ltlsp-").tempdir()?;
    let mut command = Command::new(program);
    let _warden = Warden::watch(&mut command, folder.path())?;
    fs::write(folder.path().join("commands"), format!("set on_failure_script_quits\n{commands}quit\n"))?;
    fs::write(folder.path().join("model.smv"), model)?;
    let log_path = folder.path().join("log");
    let log = File::create(&log_path)?;
    // Without `-s` both programs run the commands in `~/.nusmvrc` or `~/.nuxmvrc`, which can change the answer.
    command.args(["-s", "-source", "commands", "model.smv"]).current_dir(folder.path()).env("TMPDIR", folder.path());
    let mut child = Running(command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?).spawn()?);
    let mut pause = Duration::from_micros(200);
    let status = loop {
        if let Some(status) = child.0.try_wait()? {
            break status;
        }
        budget.check().map_err(Failure::Stopped)?;
        if log.metadata()?.len() > OUTPUT_LIMIT + model.len() as u64 {
            return Err(Failure::Nonsense(format!("it printed more than {} MB", OUTPUT_LIMIT >> 20)));
        }
        std::thread::sleep(pause);
        pause = (pause * 5 / 4).min(Duration::from_millis(10));
    };
    let output = String::from_utf8_lossy(&fs::read(log_path)?).into_owned();
    if status.success() { Ok(output) } else { Err(Failure::Crashed(format!("{status}; {}", last_words(&output)))) }
}

/// The end of `output` without the banner, for a message.
pub(super) fn last_words(output: &str) -> String {
    let lines = output.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("***"));
    let mut last: Vec<String> = lines.rev().take(3).map(|line| line.chars().take(120).collect()).collect();
    last.reverse();
    if last.is_empty() { "it printed nothing".into() } else { format!("it ended with {:?}", last.join(" ")) }
}
