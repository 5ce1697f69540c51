//! The specifications in a folder of benchmarks.

use std::io::{BufRead, BufReader};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use flate2::read::MultiGzDecoder;
use ltlsp_ide::Snapshot;
use ltlsp_logic::Problem;
use ltlsp_syntax::{Language, read_text};
use rustc_hash::FxHashSet;
use walkdir::WalkDir;

/// Starts a line of a file that stands for several instances, as in `// sizes: 2 4 8`. They are values of `n`.
const SIZES: &str = "// sizes:";
/// Every so many files, one is held out.
const HELD_OUT: usize = 5;
/// Lists a corpus in the order in which `$LTLSP_SHARED/tools/race.py` takes it.
const REFERENCE: &str = "reference.jsonl.gz";

#[derive(clap::Args)]
pub struct Args {
    /// Specifications, in one subfolder for each family
    pub folder: PathBuf,
    /// Take only every Nth specification
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
    /// Leave out this many first, so that runs with the same `--every` can share the work
    #[arg(long, value_name = "K", default_value = "0")]
    skip: usize,
    /// Take only the files whose path contains this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
}

/// One benchmark.
pub struct File {
    pub path: PathBuf,
    /// The value of the parameter `n`, unless it is the file's own.
    pub size: Option<i64>,
    /// Its path in the folder, and its size.
    pub name: String,
    /// The subfolder that holds it.
    pub family: String,
    pub snapshot: Snapshot,
    pub problem: Problem,
}

/// How much of a benchmark the network's training may see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    /// Nothing: its family is neither mined nor excerpted.
    SmartHome,
    /// It is never excerpted, and only the table of completion has its shapes.
    HeldOut,
    /// It is mined and excerpted.
    Excerpted,
}

/// Tells training files from evaluation files.
pub struct Split {
    folder: PathBuf,
    /// By their path in the folder.
    held_out: FxHashSet<PathBuf>,
}

impl Split {
    /// Holds out what `--every 5` takes from `folder`. `race.py` counts in the order of the corpus's
    /// reference, so if that lies in or above the folder, its fifth is held out too.
    pub fn new(folder: &Path) -> anyhow::Result<Self> {
        #[derive(serde::Deserialize)]
        struct Row {
            spec: PathBuf,
        }
        let root = folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
        let mut paths: Vec<_> = Args::all(&root).instances()?.into_iter().step_by(HELD_OUT).map(|it| it.0).collect();
        if let Some(corpus) = root.ancestors().find(|corpus| corpus.join(REFERENCE).exists()) {
            let lines = BufReader::new(MultiGzDecoder::new(std::fs::File::open(corpus.join(REFERENCE))?)).lines();
            for line in lines.step_by(HELD_OUT) {
                paths.push(corpus.join(serde_json::from_str::<Row>(&line?).context(REFERENCE)?.spec));
            }
        }
        let held_out = paths.iter().filter_map(|path| Some(path.strip_prefix(&root).ok()?.to_owned())).collect();
        Ok(Self { folder: folder.to_owned(), held_out })
    }

    /// The exposure of a [`File::path`] of the folder.
    pub fn exposure(&self, path: &Path) -> Exposure {
        if is_smart_home(&path.to_string_lossy()) {
            Exposure::SmartHome
        } else if path.strip_prefix(&self.folder).is_ok_and(|inner| self.held_out.contains(inner)) {
            Exposure::HeldOut
        } else {
            Exposure::Excerpted
        }
    }
}

/// Whether a path or the name of a family belongs to the family that judges what was learnt from the others.
pub fn is_smart_home(name: &str) -> bool {
    name.contains("tsl_smart_home")
}

impl Args {
    /// Every specification in `folder`.
    pub fn all(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), every: NonZeroUsize::MIN, skip: 0, only: String::new() }
    }

    /// The chosen specifications, by name. Each is expanded when it is reached.
    pub fn files(&self) -> anyhow::Result<impl Iterator<Item = anyhow::Result<File>>> {
        let chosen: Vec<_> = self.instances()?.into_iter().skip(self.skip).step_by(self.every.get()).collect();
        ensure!(!chosen.is_empty(), "{} holds no such specification", self.folder.display());
        Ok(chosen.into_iter().map(|(path, language, size)| self.expand(path, language, size)))
    }

    fn instances(&self) -> anyhow::Result<Vec<(PathBuf, Language, Option<i64>)>> {
        let mut instances = Vec::new();
        for entry in WalkDir::new(&self.folder).sort_by_file_name() {
            let path = entry?.into_path();
            if let Some(language) = Language::of_path(&path).filter(|_| path.to_string_lossy().contains(&self.only)) {
                let sizes = sizes(&text(&path)?).with_context(|| format!("{} has a bad size", path.display()))?;
                instances.extend(sizes.into_iter().map(|size| (path.clone(), language, size)));
            }
        }
        Ok(instances)
    }

    fn expand(&self, path: PathBuf, language: Language, size: Option<i64>) -> anyhow::Result<File> {
        let inner = path.strip_prefix(&self.folder)?;
        let name = format!("{}{}", inner.display(), size.map(|size| format!(" n={size}")).unwrap_or_default());
        let family = inner.parent().and_then(|parent| parent.iter().next()).unwrap_or(".".as_ref());
        let family = family.to_string_lossy().into_owned();
        let parameters = size.map(|size| ("n".to_owned(), size)).into_iter().collect();
        let snapshot =
            Snapshot::new(language, &text(&path)?, &ltlsp_spec::Context { parameters, ..Default::default() });
        let problem = snapshot.specification.as_ref().map(|specification| specification.problem.clone());
        let problem = problem.with_context(|| format!("{name} has errors, which `ltlsp check` lists"))?;
        Ok(File { path, size, name, family, snapshot, problem })
    }
}

fn text(path: &Path) -> anyhow::Result<String> {
    std::fs::File::open(path).and_then(read_text).with_context(|| format!("cannot read {}", path.display()))
}

fn sizes(text: &str) -> anyhow::Result<Vec<Option<i64>>> {
    let Some(list) = text.lines().find_map(|line| line.strip_prefix(SIZES)) else { return Ok(vec![None]) };
    list.split_whitespace().map(|size| Ok(Some(size.parse()?))).collect()
}
