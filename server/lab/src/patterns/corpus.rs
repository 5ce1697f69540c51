//! The statements of a folder of benchmarks.

use ltlsp_logic::Declaration;
use ltlsp_patterns::{Statement, Table, statements, verbatim};

use crate::corpus::{self, Exposure, Split};

/// The most operators and signals in a shape of the table for training.
const LARGEST_FOR_TRAINING: usize = 56;

#[derive(clap::Args)]
#[group(id = "mined")]
pub struct Args {
    #[command(flatten)]
    corpus: corpus::Args,
    /// The family that is never mined, so that it can judge the table
    #[arg(long, default_value = "tsl_smart_home_jarvis")]
    pub unseen: String,
}

/// One benchmark.
pub struct File {
    pub family: String,
    /// Whether it is of the smart-home family, however deep in the folder that lies.
    is_smart_home: bool,
    pub signals: Vec<Declaration>,
    pub statements: Vec<Statement>,
}

impl Args {
    /// The files of all families, by name.
    pub fn read(&self) -> anyhow::Result<Vec<File>> {
        self.corpus.files()?.map(|file| Ok(split(&file?))).collect()
    }

    /// The table of every statement as it is written, from the files that training may see.
    pub fn mine_for_training(&self) -> anyhow::Result<Table> {
        let (split, mut files) = (Split::new(&self.corpus.folder)?, Vec::new());
        for file in self.corpus.files()? {
            let corpus::File { path, family, problem, .. } = file?;
            if split.exposure(&path) == Exposure::Excerpted && family != self.unseen {
                files.push((field(&family), verbatim(&problem, 2 * LARGEST_FOR_TRAINING).collect::<Vec<_>>()));
            }
        }
        Ok(Table::mine_up_to(LARGEST_FOR_TRAINING, files.iter().map(|(family, statements)| (&**family, &**statements))))
    }
}

/// `name` without the characters that separate the fields of a table.
fn field(name: &str) -> String {
    name.replace([',', '\t', '\n'], " ")
}

fn split(corpus::File { path, family, snapshot, problem, .. }: &corpus::File) -> File {
    let has_definitions = !snapshot.syntax.definitions.is_empty();
    let sources = (snapshot.sound_part().origins.iter())
        .map(|origin| (has_definitions || !origin.bindings.is_empty()).then_some((origin.span.start, origin.span.end)));
    let statements = statements(problem, problem.properties().iter().copied().zip(sources)).collect();
    let is_smart_home = corpus::is_smart_home(&path.to_string_lossy());
    File { family: field(family), is_smart_home, signals: problem.signals().to_vec(), statements }
}

/// The table of the families that are `wanted`.
pub fn mine(files: &[File], wanted: impl Fn(&str) -> bool) -> Table {
    let mined = files.iter().filter(|file| !file.is_smart_home && wanted(&file.family));
    Table::mine(mined.map(|file| (&*file.family, &*file.statements)))
}
