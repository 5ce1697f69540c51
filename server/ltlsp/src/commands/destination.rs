//! The overwrite policy of every command that generates a file.
//!
//! An existing file is replaced only if it is no input, and is empty or of the kind being written. A counter-strategy
//! replaces no circuit but a counter-strategy. `--force` lifts these conditions.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use same_file::Handle;

use super::file_kind::FileKind;
use super::output::{ignore_broken_pipe, is_descriptor_path, print, save};
use crate::input;

#[derive(clap::Args)]
#[group(skip)]
pub struct OverwriteArgs {
    /// Replace the output file even if it is an input, or a file of another kind
    #[arg(long)]
    force: bool,
}

/// An output path that the overwrite policy has accepted.
#[derive(Clone)]
pub struct Destination {
    path: PathBuf,
    kind: FileKind,
    /// Paths that must not be replaced under any name, each with its description. `-` is standard input.
    protected_paths: Vec<(PathBuf, &'static str)>,
    force: bool,
    is_counter_strategy: bool,
}

/// What an output path refers to.
#[derive(PartialEq, Eq)]
enum Target {
    StandardOutput,
    StandardError,
    /// A character device or a pipe.
    Stream,
    /// A file that exists, or can be created.
    File,
}

impl Destination {
    /// Fails if a file of `kind` may not or cannot be written to `path`. `input_paths` are the files that the command
    /// names; the `.part` file beside each counts as an input too.
    pub fn new(path: &Path, kind: FileKind, input_paths: &[&Path], args: &OverwriteArgs) -> anyhow::Result<Self> {
        let inputs = input_paths.iter().flat_map(|&path| [path.to_owned(), path.with_extension("part")]);
        let protected_paths = inputs.map(|path| (path, "an input of this command")).collect();
        let destination =
            Self { path: path.to_owned(), kind, protected_paths, force: args.force, is_counter_strategy: false };
        destination.resolve_target()?;
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the path names a file of its own, and not a stream or an open file descriptor.
    pub fn is_named_file(&self) -> anyhow::Result<bool> {
        Ok(self.resolve_target()? == Target::File && !is_descriptor_path(&self.path))
    }

    /// The destination `path` under the same policy. It must not be another name of this destination's file.
    pub fn with_sibling_path(&self, path: PathBuf) -> Self {
        let mut sibling = Self { path, ..self.clone() };
        sibling.protected_paths.push((self.path.clone(), "a link to the file that was named for the output"));
        sibling
    }

    /// Writes `bytes`. The policy is applied again, because the file may have changed since [`Self::new`].
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let bytes = bytes.as_ref();
        let result = match self.resolve_target()? {
            Target::File => return save(&self.path, bytes),
            Target::StandardOutput => return print(bytes),
            Target::StandardError => std::io::stderr().write_all(bytes),
            Target::Stream => File::options().write(true).open(&self.path).and_then(|mut it| it.write_all(bytes)),
        };
        ignore_broken_pipe(result).with_context(|| self.format_context())
    }

    /// Writes the counter-strategy `bytes`, and the trailer by which a later run may replace it.
    pub fn write_counter_strategy(&self, bytes: &[u8]) -> anyhow::Result<()> {
        let trailer = self.kind.format_counter_strategy_trailer();
        Self { is_counter_strategy: true, ..self.clone() }.write([bytes, trailer.as_bytes()].concat())
    }

    fn format_context(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    fn resolve_target(&self) -> anyhow::Result<Target> {
        self.apply_policy().with_context(|| self.format_context())
    }

    fn apply_policy(&self) -> anyhow::Result<Target> {
        const ADVICE: &str = "name another file, or give --force to replace it";
        let path = &self.path;
        if input::is_piped(path) {
            return Ok(Target::StandardOutput);
        }
        let metadata = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let has_directory = std::path::absolute(path)?.parent().is_some_and(Path::is_dir);
                ensure!(has_directory, "its directory does not exist");
                // A new `.part` file would be read with the specification from then on.
                let new_path = resolve_new_path(path);
                for (protected_path, description) in self.protected_paths.iter().filter(|_| !self.force) {
                    let is_protected = new_path.is_some() && resolve_new_path(protected_path) == new_path;
                    ensure!(!is_protected, "it would be {description}; name another file, or give --force");
                }
                return Ok(Target::File);
            }
            metadata => metadata?,
        };
        if ltlsp_platform::is_stream(&metadata) {
            return Ok(Target::Stream);
        }
        ensure!(!metadata.is_dir(), "it is a directory");
        // A file that cannot be read has no handle. It is no input, and fails the test of its kind.
        let handle = Handle::from_path(path).ok();
        let is_same_file = |other: std::io::Result<Handle>| other.is_ok_and(|other| Some(&other) == handle.as_ref());
        for (protected_path, description) in self.protected_paths.iter().filter(|_| !self.force) {
            // Opening a named pipe would block.
            let is_protected = match input::is_piped(protected_path) {
                true => is_same_file(Handle::stdin()),
                false => protected_path.is_file() && is_same_file(Handle::from_path(protected_path)),
            };
            ensure!(!is_protected, "it is {description}; {ADVICE}");
        }
        // Opening these again would truncate a log that the shell appends to.
        if is_same_file(Handle::stdout()) {
            return Ok(Target::StandardOutput);
        } else if is_same_file(Handle::stderr()) {
            return Ok(Target::StandardError);
        }
        ensure!(!metadata.permissions().readonly(), "it is read-only");
        let is_empty = metadata.is_file() && metadata.len() == 0;
        if !self.force && !is_empty && !self.kind.matches_file(path)? {
            bail!("it exists and is not {}; {ADVICE}", self.kind.description());
        }
        if self.is_counter_strategy && !self.force && !is_empty && !self.kind.has_counter_strategy_trailer(path)? {
            bail!("it may be a controller, and the result is a counter-strategy; {ADVICE}");
        }
        Ok(Target::File)
    }
}

/// The canonical path of the file that a write to `path` would create. `None` if its directory does not exist, or if
/// its symbolic links form a cycle.
fn resolve_new_path(path: &Path) -> Option<PathBuf> {
    const MAX_LINK_COUNT: usize = 40;
    let follow_link = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let target = std::iter::successors(std::path::absolute(path).ok(), follow_link).take(MAX_LINK_COUNT).last()?;
    Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?)).filter(|_| !target.is_symlink())
}
