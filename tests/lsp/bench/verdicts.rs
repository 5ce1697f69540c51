//! From adding one guarantee to the new verdict, beside running `ltlsynt` again.

use std::process::Stdio;
use std::time::{Duration, Instant};

use ltlsp_ide::Snapshot;
use ltlsp_logic::Section;
use ltlsp_spec::Context;
use ltlsp_syntax::Language;
use serde_json::json;

use crate::client::place_of;
use crate::spot::{Question, Spot};
use crate::{corpus, spread};

/// Where `ltlsynt` is quicker than this, the target is a time, and elsewhere a ratio.
const QUICK: Duration = Duration::from_millis(100);

/// Whether the file is realizable, if that was found in time, and the time taken or allowed.
type Answer = (Option<bool>, Duration);

#[derive(clap::Args)]
pub struct Args {
    /// Take every Nth corpus file
    #[arg(long, default_value_t = 12)]
    every: usize,
    /// The time that each solver gets for one
    #[arg(long, default_value_t = 2.0)]
    seconds: f64,
    #[command(flatten)]
    spot: Spot,
}

pub fn run(args: &Args) {
    let (every, limit) = (args.every, Duration::from_secs_f64(args.seconds));
    println!("From adding a guarantee to the verdict, on one corpus file in {every}, with {limit:?} for each solver");
    let (mut pairs, mut refused) = (Vec::<[Answer; 2]>::new(), 0);
    for (path, text) in corpus().into_iter().step_by(every) {
        let Some(theirs) = ltlsynt(&args.spot, &text, limit) else {
            refused += 1;
            continue;
        };
        let pair = [after_the_edit(&text, limit), theirs];
        eprintln!("{}: ltlsp {:.1?}, ltlsynt {:.1?}", path.display(), pair[0].1, pair[1].1);
        assert!(pair[0].0.zip(pair[1].0).is_none_or(|(ours, theirs)| ours == theirs), "the verdicts differ");
        pairs.push(pair);
    }
    let neither = pairs.extract_if(.., |[ours, theirs]| ours.0.or(theirs.0).is_none()).count();
    let (quick, slow): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|[_, theirs]| theirs.1 < QUICK);
    for (name, group) in [("under", &quick), ("over", &slow)].into_iter().filter(|(_, group)| !group.is_empty()) {
        println!("  where ltlsynt needs {name} {QUICK:?}: {} files", group.len());
        for (side, tool) in ["ltlsp", "ltlsynt"].into_iter().enumerate() {
            let late = group.iter().filter(|pair| pair[side].0.is_none()).count();
            println!("    {tool:8}{}; {late} without a verdict", spread(group.iter().map(|it| it[side].1).collect()));
        }
        let logarithms = group.iter().map(|[ours, theirs]| theirs.1.div_duration_f64(ours.1).ln());
        println!("    ltlsp is {:.2}x sooner, geometric mean", (logarithms.sum::<f64>() / group.len() as f64).exp());
    }
    println!("  left out: {neither} files on which neither has a verdict, and {refused} on which ltlsynt fails");
}

/// Opens `text` with `true` for its last guarantee or invariant, waits for the verdict, and puts the entry back.
fn after_the_edit(text: &str, limit: Duration) -> Answer {
    let syntax = Snapshot::new(Language::Tlsf, text, &Context::default()).syntax;
    let owed = syntax.entries.iter().rfind(|entry| matches!(entry.section, Section::Guarantee | Section::Assert));
    let span = syntax[owed.expect("a guarantee").formula].span;
    let mut client = crate::server(json!({"verdictSeconds": limit.as_secs_f64()}));
    let uri = client.open("a.tlsf", &[&text[..span.start], "true", &text[span.end..]].concat());
    assert_ne!(client.verdict(&uri), "invalid");
    let (line, column) = place_of(text, span.start);
    let began = Instant::now();
    client.edit(&uri, (line, column), (line, column + "true".len()), &text[span.range()]);
    match &*client.verdict(&uri) {
        "unknown" => (None, limit),
        verdict => (Some(verdict == "realizable"), began.elapsed()),
    }
}

/// It gets the expanded formula, so its time leaves out the reading of TLSF. `None` if it ends with an error.
fn ltlsynt(spot: &Spot, text: &str, limit: Duration) -> Option<Answer> {
    let specification = Snapshot::new(Language::Tlsf, text, &Context::default()).specification.unwrap();
    let question = Question::new(&specification.problem).unwrap();
    let (mut command, _formula) = spot.command(&question, "--realizability").unwrap();
    let began = Instant::now();
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() && began.elapsed() < limit {
        std::thread::sleep(Duration::from_micros(200));
    }
    let took = began.elapsed();
    child.kill().unwrap();
    match child.wait().unwrap().code() {
        Some(code @ (0 | 1)) => Some((Some(code == 0), took)),
        _ => (took >= limit).then_some((None, limit)),
    }
}
