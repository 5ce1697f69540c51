//! Completion.

use serde_json::{Value, json};

use crate::client::{Client, apply, editor, place, range};

fn client(takes_snippets: bool) -> Client {
    let mut initialize = editor(json!({}));
    let item = json!({"snippetSupport": takes_snippets, "labelDetailsSupport": takes_snippets});
    initialize["capabilities"]["textDocument"]["completion"] = json!({"completionItem": item});
    Client::start(crate::support::ltlsp(), initialize)
}

/// Opens a text and asks at its `‸`. Returns the URI, the text and the items.
fn complete(client: &mut Client, name: &str, marked: &str, more: Value) -> (String, String, Vec<Value>) {
    let text = marked.replace('‸', "");
    let uri = client.open(name, &text);
    let list = client.at("completion", &uri, place(marked, "‸"), more);
    assert_eq!(list["isIncomplete"], true);
    (uri, text, list["items"].as_array().unwrap().clone())
}

#[test]
fn a_half_typed_guarantee_gets_its_usual_ending_as_a_snippet() {
    let marked = include_str!("../../examples/arbiter.tlsf").replace("-> F grant[i]);", "->‸");
    let trigger = json!({"context": {"triggerKind": 2, "triggerCharacter": ">"}});
    let (.., items) = complete(&mut client(true), "arbiter.tlsf", &marked, trigger);
    assert_eq!(items[0]["textEdit"]["newText"], " F ${1:grant[i]});");
    assert_eq!(
        (&items[0]["insertTextFormat"], &items[0]["labelDetails"]["description"]),
        (&json!(2), &json!("response"))
    );
    let documentation = items[0]["documentation"].as_str().unwrap();
    assert!(documentation.starts_with("Whenever request[i] is high") && documentation.contains("SYNTCOMP uses it"));
    assert!(items.is_sorted_by_key(|item| item["sortText"].as_str().unwrap()));
}

#[test]
fn a_client_without_snippets_gets_plain_text_that_makes_the_file_valid() {
    let mut client = client(false);
    for (name, marked) in [("new.tlsf", "‸"), ("lines.ltl", ".inputs a\r\n.outputs \"🙂\" b\r\nG (\"🙂\" -> resp‸")]
    {
        let (uri, text, items) = complete(&mut client, name, marked, json!({}));
        assert!(items.iter().all(|item| item["insertTextFormat"] == 1 && item["labelDetails"].is_null()));
        client.replace(&uri, &apply(&text, &json!([items[0]["textEdit"]])));
        assert_eq!(client.verdict(&uri), "realizable");
    }
}

#[test]
fn a_name_finds_a_pattern_and_signals_stay_text_in_its_snippet() {
    let (.., items) = complete(&mut client(true), "a.ltl", ".inputs r\n.outputs \"${2:x}\" b\nmutex‸", json!({}));
    assert_eq!(items[0]["filterText"], "mutex");
    let edit = json!({"range": range((2, 0), (2, 5)), "newText": r#"G !(${1:"\${2:x\}"} && ${2:b})"#});
    assert_eq!(items[0]["textEdit"], edit);
}

#[test]
fn the_signals_of_a_part_file_are_offered() {
    let mut client = client(true);
    std::fs::write(client.path("pump.part"), ".inputs level\n.outputs pump\n").unwrap();
    let (.., items) = complete(&mut client, "pump.ltl", "G (lev‸", json!({}));
    assert_eq!((&items[0]["label"], &items[0]["detail"]), (&json!("level"), &json!("input")));
}

#[test]
fn an_ordinary_space_opens_no_list() {
    let trigger = json!({"context": {"triggerKind": 2, "triggerCharacter": " "}});
    let (.., items) = complete(&mut client(true), "a.ltl", ".inputs a\n.outputs b\nG ‸", trigger);
    assert_eq!(items, [] as [Value; 0]);
}

#[test]
fn an_open_list_follows_a_word_and_closes_at_the_end_of_the_property() {
    let (mut client, again) = (client(true), json!({"context": {"triggerKind": 3}}));
    let text = include_str!("../../examples/arbiter.tlsf");
    for (index, (ending, is_open)) in
        [("gr‸ant[i]);", true), ("grant[i])‸;", false), ("grant[i]);‸", false)].iter().enumerate()
    {
        let marked = text.replace("F grant[i]);", &format!("F {ending}"));
        let (.., items) = complete(&mut client, &format!("{index}.tlsf"), &marked, again.clone());
        assert_eq!(!items.is_empty(), *is_open, "{ending}");
    }
}

#[test]
fn a_pattern_inside_auto_closed_parentheses_ends_the_entry() {
    let text = include_str!("../../examples/arbiter.tlsf");
    let (.., unfinished, items) =
        complete(&mut client(false), "a.tlsf", &text.replace("F grant[i]);", "‸)"), json!({}));
    assert_eq!(apply(&unfinished, &json!([items[0]["textEdit"]])), text);
    assert_eq!(items[0]["data"], json!({"suffixLength": 1}));
}
