//! From a keystroke to the answer, while the solver is busy.

use std::time::{Duration, Instant};

use ltlsp_ide::Snapshot;
use ltlsp_spec::Context;
use ltlsp_syntax::Language;
use ltlsp_syntax::tree::Shape;
use serde_json::json;

use crate::client::place_of;
use crate::specifications::factoring;
use crate::{corpus, end_of_main, spread};

const FEATURES: [&str; 3] = ["diagnostics", "completion", "hover"];

pub fn run() {
    println!("From a keystroke to the answer, with the solver busy");
    let mut texts: Vec<String> = corpus().into_iter().map(|(_, text)| text).collect();
    texts.sort_by_key(String::len);
    let (smallest, largest) = (texts[..10].to_vec(), vec![texts[texts.len() - 1].clone(); 5]);
    texts.sort_by_key(|text| text.lines().count().abs_diff(1000));
    for (name, group) in [("smallest", &smallest[..]), ("nearest 1,000 lines", &texts[..4]), ("largest", &largest)] {
        let mut times = FEATURES.map(|_| Vec::new());
        group.iter().for_each(|text| type_into(text, &mut times));
        let [lines, bytes] =
            [|text: &String| text.lines().count(), String::len].map(|size| group.iter().map(size).max().unwrap());
        println!("  {name}: {} openings, of up to {lines} lines and {bytes} bytes", group.len());
        FEATURES.iter().zip(times).for_each(|(feature, times)| println!("    {feature:12}{}", spread(times)));
    }
}

/// Types a guarantee at the end of `text`, once for each feature. Every request follows its edit at once.
fn type_into(text: &str, times: &mut [Vec<Duration>; 3]) {
    let mut client = crate::server(json!({"verdictSeconds": 600}));
    let busy = client.open("busy.ltl", &factoring());
    let syntax = Snapshot::new(Language::Tlsf, text, &Context::default()).syntax;
    let (first, last) = (syntax.ports[0].name, syntax.ports[syntax.ports.len() - 1]);
    let index = if matches!(last.shape, Shape::Signal) { "" } else { "[0]" };
    let signal = format!("{}{index}", &syntax[last.name.symbol]);
    // Editors close brackets as they are opened.
    let (opening, typed) = ("GUARANTEE { G (", format!("{signal} -> F ! X ! {signal}"));

    let (start, mut text) = (end_of_main(text), text.to_owned());
    text.insert_str(start, &format!("{opening}true); }}\n"));
    let (line, column) = place_of(&text, start + opening.len());
    let uri = client.open("edited.tlsf", &text);
    assert!(client.diagnostics(&uri).iter().all(|found| found["severity"] != 1));
    let mut length = "true".len();
    for (feature, times) in FEATURES.into_iter().zip(times) {
        for end in 1..=typed.len() {
            let (began, cursor) = (Instant::now(), (line, column + end));
            let replaced = if end == 1 { column + length } else { cursor.1 - 1 };
            client.edit(&uri, (line, cursor.1 - 1), (line, replaced), &typed[end - 1..end]);
            match feature {
                "diagnostics" => drop(client.diagnostics(&uri)),
                "completion" => drop(client.at(feature, &uri, cursor, json!({}))),
                _ => assert!(client.at(feature, &uri, place_of(&text, first.span.start), json!({})).is_object()),
            }
            times.push(began.elapsed());
            if feature != "diagnostics" {
                client.diagnostics(&uri);
            }
            assert!(client.seen("ltlsp/verdict").iter().all(|params| params["uri"] != busy), "the solver is not busy");
            client.unread.clear();
            length = end;
        }
    }
}
