//! Where the commands put their results.

use std::fmt::Display;
use std::fs::File;
use std::io::{Error, ErrorKind, Write};
use std::path::Path;

use anyhow::Context;

/// Writes to standard output. A reader that stops early, such as `head`, does not change the exit status.
pub fn print(bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout().lock();
    let result = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    ignore_broken_pipe(result).context("cannot write to standard output")
}

/// Writes a line to standard error. A failure is ignored, because no stream is left to report it on.
pub fn print_message(message: impl Display) {
    _ = writeln!(anstream::stderr(), "{message}");
}

pub fn ignore_broken_pipe(result: std::io::Result<()>) -> std::io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Whether `path` names an open file descriptor, as `/dev/stdout` and `/dev/fd/3` do.
pub fn is_descriptor_path(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") || path.parent() == Some("/dev".as_ref())
}

/// Puts `bytes` in a file at one stroke, so that a crash or a full disk leaves what was there. A link stays a link.
///
/// If a new file could not have the same owner or the same hard links, the old one is written in place.
pub fn save(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    replace(path, bytes.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let old = match path.metadata() {
        // A device or a pipe cannot be replaced, and `/dev/stdout` may lead to a file that is open.
        Ok(old) if !old.is_file() || is_descriptor_path(path) => return std::fs::write(path, bytes),
        Err(_) if path.is_symlink() => return std::fs::write(path, bytes),
        Ok(old) if old.permissions().readonly() => return Err(Error::other("it is read-only")),
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old))?,
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let path = if old.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    // Made this way, it has the permissions of any new file, and an error does not name it.
    let create = |temporary: &Path| File::create_new(temporary);
    let new = match tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied && old.is_some() => {
            return std::fs::write(path, bytes);
        }
        new => new?,
    };
    let can_stand_in = old.as_ref().is_none_or(|old| ltlsp_platform::take_place_of(old, new.as_file()));
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().write_all(bytes)?;
    if !can_stand_in {
        // The copy has shown that there is room.
        drop(new);
        return std::fs::write(path, bytes);
    }
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}
