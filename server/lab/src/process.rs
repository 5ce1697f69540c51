//! Running a program against the clock.

use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::Context;
use wait_timeout::ChildExt;

pub struct Finished {
    pub status: ExitStatus,
    pub time: Duration,
    pub stdout: String,
    pub stderr: String,
}

/// How `command` ended, unless it had to be killed after `limit`.
pub fn run(command: &mut Command, limit: Duration) -> anyhow::Result<Option<Finished>> {
    let [stdout, stderr] = [tempfile::tempfile()?, tempfile::tempfile()?];
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let started = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let Some(status) = child.wait_timeout(limit)? else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };
    let time = started.elapsed();
    let read = |mut file: std::fs::File| {
        let mut text = String::new();
        file.rewind().and_then(|()| file.read_to_string(&mut text)).map(|_| text)
    };
    Ok(Some(Finished { status, time, stdout: read(stdout)?, stderr: read(stderr)? }))
}
