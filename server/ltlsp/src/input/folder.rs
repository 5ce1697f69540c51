//! Working through files and folders on all cores.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;

use ltlsp_syntax::Language;
use walkdir::WalkDir;

/// The file `path`, or those in the folder `path` that are `wanted`, by name, leaving out what is hidden.
///
/// A folder with none is an error that names `kinds`, so that a mistyped folder does not pass for a clean one.
pub fn files(path: &Path, kinds: &str, wanted: impl Fn(&Path, Language) -> bool) -> Vec<anyhow::Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let visible =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_wanted = |file: &Path| Language::of_path(file).is_some_and(|it| file.is_file() && wanted(file, it));
    let mut found: Vec<_> = visible
        .map(|entry| Ok(entry?.into_path()))
        .filter(|file: &anyhow::Result<PathBuf>| file.as_deref().map_or(true, is_wanted))
        .collect();
    if found.is_empty() {
        found.push(Err(anyhow::anyhow!("{} holds no {kinds} file", path.display())));
    }
    found
}

/// How many files to work on at once, unless the user says.
pub fn cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// Does `work` on `jobs` files at a time, and hands the results to `take` in the order of `files`.
///
/// A file that fails is reported on standard error, because the others are still worth the work. The result says
/// whether none did.
pub fn for_each<T: Send>(
    files: &[anyhow::Result<PathBuf>],
    jobs: usize,
    work: impl Fn(&Path) -> anyhow::Result<T> + Sync,
    mut take: impl FnMut(T) -> anyhow::Result<()>,
) -> anyhow::Result<bool> {
    /// As much as the main thread has.
    const STACK: usize = 8 << 20;
    let (next, work) = (&AtomicUsize::new(0), &work);
    std::thread::scope(|scope| {
        let (sender, results) = channel();
        for sender in std::iter::repeat_n(sender, jobs.min(files.len())) {
            std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
                let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < files.len());
                std::iter::from_fn(claim).all(|index| {
                    let file = files[index].as_deref().map_err(|error| anyhow::anyhow!("{error:#}"));
                    sender.send((index, file.and_then(work))).is_ok()
                })
            })?;
        }
        let (mut waiting, mut due, mut all_done) = (BTreeMap::new(), 0, true);
        for (index, result) in results {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&due) {
                due += 1;
                all_done &= result.is_ok();
                match result {
                    Ok(done) => take(done)?,
                    Err(error) => _ = writeln!(anstream::stderr(), "error: {error:#}"),
                }
            }
        }
        Ok(all_done)
    })
}
