//! Conflicts, repairs and hollow wins over stdio.

use serde_json::{Value, json};

use crate::client::{Client, apply, eventually, place};

const CORE: &str = "unrealizable-core";

/// A client whose explanations no load can cut short.
fn patient() -> Client {
    Client::with(json!({"explainSeconds": 3600}))
}

/// The diagnostics with `code`, once they satisfy `are_complete`.
fn marks(client: &mut Client, uri: &str, code: &str, are_complete: impl Fn(&[Value]) -> bool) -> Vec<Value> {
    loop {
        let mut marks = client.diagnostics_with(uri, code);
        marks.retain(|mark| mark["code"] == code);
        if are_complete(&marks) {
            return marks;
        }
    }
}

fn says(marks: &[Value], words: &str) -> bool {
    marks.iter().any(|mark| mark["message"].as_str().unwrap().contains(words))
}

/// `text` after the quick fix with this title, which it waits for.
fn fixed(client: &mut Client, uri: &str, text: &str, code: &str, title: &str) -> String {
    let (mark, mut found) = (marks(client, uri, code, |_| true).remove(0), None);
    eventually(title, || {
        let actions = client.feature_in("codeAction", uri, mark["range"].clone());
        found = actions.into_iter().find(|action| action["title"] == title);
        found.is_some()
    });
    let action = found.unwrap();
    assert_eq!((&action["kind"], &action["diagnostics"][0]["code"]), (&json!("quickfix"), &json!(code)));
    apply(text, &action["edit"]["changes"][uri])
}

#[test]
fn a_conflict_is_marked_linked_and_played() {
    let (mut client, text) = (patient(), include_str!("../../examples/impatient_arbiter.tlsf"));
    let uri = client.open("arbiter.tlsf", text);
    let core = marks(&mut client, &uri, CORE, |marks| says(marks, "for ever"));
    let lines: Vec<_> = core.iter().map(|mark| mark["range"]["start"]["line"].clone()).collect();
    assert_eq!(lines, [place(text, "!(grant[0]").0, place(text, "&&[0 <= i").0]);
    for (mark, other) in [(&core[0], &core[1]), (&core[1], &core[0])] {
        assert_eq!(mark["relatedInformation"][0]["location"], json!({"uri": uri, "range": other["range"]}));
    }
    assert!(says(&core[1..], "(for i = 0 and i = 1): the environment can defeat them"), "{core:#?}");
    assert!(says(&core[1..], "\n  request[1]  1"), "{core:#?}");
}

#[test]
fn a_repair_keeps_the_line_ends_and_makes_the_file_realizable() {
    let arbiter = include_str!("../../examples/impatient_arbiter.tlsf");
    let pump = include_str!("../../examples/pump.ltl").replace("assume GF !dry\n", "# 😀\n");
    for (name, text, title) in
        [("arbiter.tlsf", arbiter, "Assume G !(request[0] && request[1])"), ("pump.ltl", &pump, "Assume G F !dry")]
    {
        let (mut client, text) = (patient(), format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let uri = client.open(name, &text);
        assert_eq!(client.verdict(&uri), "unrealizable");
        let repaired = fixed(&mut client, &uri, &text, CORE, title);
        assert_eq!(repaired.matches('\n').count(), repaired.matches("\r\n").count());
        client.replace(&uri, &repaired);
        assert_eq!(client.verdict(&uri), "realizable");
    }
}

#[test]
fn marks_follow_their_text_through_a_comment() {
    let mut client = patient();
    let uri = client.open("clash.ltl", ".inputs a\n.outputs x\nG (a -> x)\nG x\nF !x\n");
    let line = |client: &mut Client| {
        marks(client, &uri, CORE, |marks| says(marks, "contradict each other"))[0]["range"]["start"]["line"].clone()
    };
    assert_eq!(line(&mut client), 3);
    client.edit(&uri, (0, 0), (0, 0), "# new\n");
    assert_eq!(line(&mut client), 4);
}

#[test]
fn a_hollow_win_gets_its_warning_after_the_verdict() {
    let mut client = patient();
    for (code, lines, line) in [
        ("contradictory-assumptions", "assume G a\nassume F !a\nG (x <-> X a)", 2),
        ("breakable-assumption", "assume G F a\nassume G F !x\nG (x <-> X a)", 3),
        ("dead-trigger", "assume G !a\nG (a -> F x)", 3),
    ] {
        let uri = client.open(format!("{code}.ltl"), &format!(".inputs a\n.outputs x\n{lines}\n"));
        assert_eq!(client.verdict(&uri), "realizable");
        let mark = marks(&mut client, &uri, code, |_| true).remove(0);
        assert_eq!((&mark["severity"], &mark["range"]["start"]["line"]), (&json!(2), &json!(line)));
    }
}

#[test]
fn an_unnecessary_guarantee_fades_and_can_be_removed() {
    const CODE: &str = "unnecessary-guarantee";
    let (mut client, needed) = (patient(), ".inputs a\n.outputs x\nG (a -> X x)\n");
    let text = format!("{needed}G (a -> F x)\n");
    let uri = client.open("first.ltl", &text);
    assert_eq!(marks(&mut client, &uri, CODE, |_| true)[0]["tags"], json!([1]));
    let uri = client.open("second.ltl", &text);
    assert_eq!(fixed(&mut client, &uri, &text, CODE, "Remove this guarantee"), needed);
}

#[test]
fn the_well_known_repair_comes_first() {
    let mut client = Client::with(json!({"engine": "symbolic", "explainSeconds": 600}));
    let uri = client.open("a.ltl", ".inputs req free\n.outputs ack\nG (req -> F ack)\nG (ack -> free)\n");
    loop {
        client.diagnostics_with(&uri, "unrealizable-core");
        let mut repairs = client.feature_in("codeAction", &uri, crate::client::range((2, 3), (2, 3)));
        repairs.retain(|action| action["kind"] == "quickfix");
        if repairs.len() == 4 {
            return assert_eq!(repairs[0]["title"], "Assume G F free");
        }
    }
}
