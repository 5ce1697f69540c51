//! Cleaning up after an outside program, even if this process is killed.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

/// A shell that leads a program's process group and waits on a pipe from this process.
///
/// When the pipe closes, as it does on drop and also if this process is killed, it removes the program's folder and
/// kills the group. Windows has no warden.
pub struct Warden(Option<Child>);

impl Warden {
    /// Watches the program that `command` will start, and its temporary `folder`.
    #[cfg(unix)]
    pub fn watch(command: &mut Command, folder: &Path) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"read -r line; command -p rm -rf -- "$0"; kill -s KILL 0"#]).arg(folder);
        let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()?;
        command.process_group(shell.id().cast_signed());
        Ok(Self(Some(shell)))
    }

    /// Watches nothing.
    #[cfg(not(unix))]
    pub fn watch(_command: &mut Command, _folder: &Path) -> io::Result<Self> {
        Ok(Self(None))
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        _ = self.0.as_mut().map(Child::wait);
    }
}
