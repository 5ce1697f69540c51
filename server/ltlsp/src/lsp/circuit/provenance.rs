//! The line in a generated circuit's comment section that says what it was made from.

use std::fmt;
use std::path::{Path, PathBuf};

use ltlsp_ide::parameters::Overrides;
use ltlsp_logic::Problem;
use ltlsp_synth::Verdict;
use serde::{Deserialize, Serialize};

const PREFIX: &str = "specification ";

#[derive(Clone, Serialize, Deserialize)]
pub struct Provenance {
    /// The name of the specification, which lies beside the circuit.
    file: String,
    #[serde(default, skip_serializing_if = "Overrides::is_empty")]
    pub parameters: Overrides,
    pub verdict: Verdict,
    /// A checksum of the problem, which comments and layout do not change.
    meaning: u32,
    /// Present if the neural engine found the circuit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub network: Option<NeuralOrigin>,
}

/// How a circuit of the neural engine was found and checked.
#[derive(Clone, Serialize, Deserialize)]
pub struct NeuralOrigin {
    pub device: String,
    pub checkers: Vec<String>,
}

impl Provenance {
    pub fn new(file: String, parameters: Overrides, problem: &Problem, verdict: Verdict) -> Self {
        Self { file, parameters, verdict, meaning: meaning(problem), network: None }
    }

    /// What `aiger` says of itself, if anything.
    pub fn of(aiger: &str) -> Option<Self> {
        let comments = aiger.lines().skip_while(|line| *line != "c");
        comments.filter_map(|line| line.strip_prefix(PREFIX)).find_map(|line| serde_json::from_str(line).ok())
    }

    /// The specification of the circuit at `circuit`. Anyone may have written the name, so it never leaves the folder.
    pub fn path(&self, circuit: &Path) -> Option<PathBuf> {
        let name = Path::new(&self.file);
        (name.file_name()? == name.as_os_str()).then(|| circuit.with_file_name(name))
    }

    pub fn is_of(&self, problem: &Problem) -> bool {
        self.meaning == meaning(problem)
    }
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}", serde_json::json!(self))
    }
}

fn meaning(problem: &Problem) -> u32 {
    crc32fast::hash(&serde_json::to_vec(problem).expect("a problem has no map with other keys than strings"))
}
