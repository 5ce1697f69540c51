//! Processes and their groups.

use std::io::Write;
use std::process::{Command, ExitStatus};

/// Makes the process that `command` starts the leader of a group, which the programs that it runs will join.
pub fn lead_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0x0800_0000); // CREATE_NO_WINDOW
}

/// Lets the server and the editor go before the threads that this one starts. Giving way further would starve the
/// solver beside a compiler.
pub fn give_way() {
    // SAFETY: the call takes no pointers.
    #[cfg(unix)]
    unsafe {
        libc::nice(10)
    };
}

/// Kills the group that `leader` leads, if there is one.
pub fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Ok(group @ 2..) = libc::pid_t::try_from(leader) {
        // SAFETY: the call takes no pointers.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }
    #[cfg(windows)]
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
}

/// Whether a process that ended unasked has crashed, rather than being killed by the user or for want of memory.
pub fn has_crashed(status: ExitStatus) -> bool {
    #[cfg(unix)]
    let from_outside = matches!(
        std::os::unix::process::ExitStatusExt::signal(&status),
        Some(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP)
    );
    // Windows gives a process that is ended from outside the status 1, and one that crashes an exception's code.
    #[cfg(not(unix))]
    let from_outside = status.code() == Some(1);
    !from_outside
}

/// Whether `process` is known to exist.
#[cfg_attr(not(unix), expect(unused_variables, reason = "elsewhere nothing is known"))]
pub fn is_alive(process: u32) -> bool {
    #[cfg(unix)]
    if let Ok(process @ 1..) = libc::pid_t::try_from(process) {
        // SAFETY: the call takes no pointers, and signal 0 is never delivered.
        return unsafe { libc::kill(process, 0) } == 0;
    }
    false
}

/// Flushes standard output and ends the process at once.
///
/// A program that may leave the network running on another thread must end this way. Returning from `main` would run
/// ONNX Runtime's C++ destructors under that thread's feet.
pub fn exit(status: u8) -> ! {
    // A closed pipe is no reason to change the status.
    let _ = std::io::stdout().flush();
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status.into()) }
}
