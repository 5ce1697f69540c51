//! Replays `docs/tutorial.md`: types its blocks, picks its bold words, and waits for its quoted lines.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Client, apply, eventually, path_of};
use crate::support::{ltlsp, repository, run};

/// Someone who follows the page.
struct Reader {
    client: Client,
    /// The file in front, and its text.
    uri: String,
    text: String,
    specification: String,
}

impl Reader {
    fn write(&mut self, text: String) {
        self.client.unread.clear();
        self.client.replace(&self.uri, &text);
        self.client.settled(&self.uri);
        self.specification.clone_from(&text);
        self.text = text;
    }

    fn follow_block(&mut self, language: &str, block: &str) {
        match language {
            "tlsf" => self.write(block.into()),
            "diff" => {
                let side = |left_out| {
                    block
                        .lines()
                        .filter(|it| !it.starts_with(left_out))
                        .map(|it| &it[1..])
                        .collect::<Vec<_>>()
                        .join("\n")
                };
                assert_eq!(self.text.matches(&side('+')).count(), 1, "{block}");
                self.write(self.text.replace(&side('+'), &side('-')));
            }
            "verilog" => {
                let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                assert!(words(&self.text).contains(&words(block)), "{}", self.text);
            }
            other => panic!("the page has a block of {other}"),
        }
    }

    fn pick(&mut self, title: &str) {
        if self.text.is_empty() {
            let list = self.client.at("completion", &self.uri, (0, 0), json!({}));
            return assert!(list["items"].as_array().unwrap().iter().any(|item| item["label"] == title), "{list}");
        }
        let mut action = None;
        eventually(&format!("{title:?} is offered"), || {
            action = self.client.feature("codeAction", &self.uri).into_iter().find(|action| action["title"] == title);
            action.is_some()
        });
        let action = action.unwrap();
        if title.starts_with("Assume ") {
            let actions = self.client.feature("codeAction", &self.uri);
            let first_repair =
                actions.iter().filter_map(|it| it["title"].as_str()).find(|it| it.starts_with("Assume "));
            assert_eq!(first_repair, Some(title), "the page says that the simplest repair comes first");
        }
        if action["edit"].is_object() {
            return self.write(apply(&self.text, &action["edit"]["changes"][&self.uri]));
        }
        self.client.unread.clear();
        let result = self.client.request("workspace/executeCommand", action["command"].clone());
        if result["uri"].is_string() {
            let path = path_of(&self.client.expect("window/showDocument", |_| true)["uri"]);
            self.text = fs::read_to_string(&path).unwrap();
            self.uri = self.client.open(path, &self.text);
        }
    }

    /// Waits until `words` are the hint, or part of a diagnostic or a message.
    fn see(&mut self, words: &str) {
        eventually(&format!("the editor says {words:?}"), || {
            let hints = self.client.feature("inlayHint", &self.uri);
            let said = ["window/showMessage", "textDocument/publishDiagnostics"].map(|method| self.client.seen(method));
            match words.contains("realizable") {
                true => hints.iter().any(|hint| hint["label"] == words),
                false => said.concat().into_iter().map(Value::to_string).any(|said| said.contains(words)),
            }
        });
    }
}

#[test]
fn the_tutorial_leads_from_an_empty_file_to_verilog() {
    let mut client = Client::with(json!({"verdictSeconds": 600, "explainSeconds": 600, "engine": "symbolic"}));
    let uri = client.open("arbiter.tlsf", "");
    let mut reader = Reader { client, uri, text: String::new(), specification: String::new() };
    let page = fs::read_to_string(repository("docs/tutorial.md")).unwrap();
    for (index, part) in page.split("```").enumerate() {
        if index % 2 == 1 {
            let (language, block) = part.split_once('\n').unwrap();
            reader.follow_block(language, block);
            continue;
        }
        for line in part.lines() {
            line.strip_prefix("> ").into_iter().for_each(|words| reader.see(words));
            line.split("**").skip(1).step_by(2).for_each(|title| reader.pick(title));
        }
    }
    assert!(reader.uri.ends_with("/arbiter.v") && reader.specification.contains("G F !busy"));
    let verified = run(ltlsp().args(["verify", "-"]).arg(reader.client.path("arbiter.aag")), &reader.specification);
    assert_eq!(verified.code, Some(0), "{verified:?}");
}
