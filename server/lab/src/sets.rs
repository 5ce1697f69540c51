//! Files of specifications: test sets in BoSy's JSON, and shards of pairs.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use ltlsp_logic::Problem;
use ltlsp_neural::{Candidate, Pair};
use ltlsp_syntax::{Document, Language};
use ltlsp_synth::Verdict;

/// One specification of a set.
pub struct Case {
    /// Where it stands, for messages.
    pub name: String,
    pub problem: Problem,
    pub verdict: Option<Verdict>,
    /// The teacher's circuit.
    pub label: Option<Candidate>,
}

/// Reads a `.jsonl.gz` file, with a specification and its `verdict` on each line, or else a shard.
pub fn read(path: &Path) -> Result<Vec<Case>> {
    let attempt = || {
        let file = File::open(path)?;
        let cases = match path.extension().is_some_and(|extension| extension == "gz") {
            true => cases(BufReader::new(MultiGzDecoder::new(file)), bosy)?,
            false => cases(BufReader::new(file), pair)?,
        };
        ensure!(!cases.is_empty(), "it is empty");
        Ok(cases)
    };
    attempt().with_context(|| format!("cannot read {}", path.display()))
}

fn cases(file: impl BufRead, case: fn(String, String) -> Result<Case>) -> Result<Vec<Case>> {
    let numbered = (1..).map(|line| format!("line {line}")).zip(file.lines());
    numbered.map(|(name, text)| case(name.clone(), text?).context(name)).collect()
}

fn pair(name: String, text: String) -> Result<Case> {
    let Pair { problem, label } = Pair::parse(&text)?;
    Ok(Case { name, problem, verdict: label.as_ref().map(|label| Verdict::won_by(label.player)), label })
}

fn bosy(name: String, text: String) -> Result<Case> {
    #[derive(serde::Deserialize)]
    struct Labelled {
        verdict: Verdict,
    }
    let Labelled { verdict } = serde_json::from_str(&text)?;
    let analysis = ltlsp_spec::analyse(&Document::new(Language::Bosy, text).parse(), &ltlsp_spec::Context::default());
    let Some(specification) = analysis.specification else {
        let messages: Vec<_> = analysis.diagnostics.into_iter().map(|diagnostic| diagnostic.message).collect();
        bail!("{}", messages.join("; "));
    };
    Ok(Case { name, problem: specification.problem, verdict: Some(verdict), label: None })
}
