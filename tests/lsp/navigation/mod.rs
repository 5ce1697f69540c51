//! Hover, symbols and moving about.

mod hover;
mod names;
mod structure;

use serde_json::{Value, json};

use crate::client::{Client, editor, place};

const ARBITER: &str = r#"INFO {
  TITLE: "" DESCRIPTION: "" SEMANTICS: Mealy TARGET: Mealy
}
GLOBAL {
  PARAMETERS {
    n = 2;
    wait = n + 1;
  }
  DEFINITIONS {
    enum Gear = Park: 00 Fast: 11;
    all = {0, 1 .. n};
    // At most one bit of a bus
    // is high.
    mutex(bus, k) =
      &&[0 <= i < k, i < j < k] !(bus[i] && bus[j]);
  }
}
MAIN {
  INPUTS {
    r[n]; // One for each client.
    Gear lever;
    stop;
  }
  OUTPUTS {
    g[2];
    /* 😀 */ café;
  }
  ASSERT {
    mutex(g, n);
    &&[0 <= i < n] (r[i] -> F g[i]);
  }
  GUARANTEE {
    stop -> café U lever == Fast;
  }
}
"#;

/// [`ARBITER`] with `entries` in place of its guarantee.
fn guaranteeing(entries: &str) -> String {
    ARBITER.replace("stop -> café U lever == Fast;", entries)
}

/// One open file. Its solver gets no time, since no feature here may wait for it.
struct File {
    client: Client,
    uri: String,
    text: String,
}

impl File {
    fn open(name: &str, text: &str) -> Self {
        Self::open_in(initialize(json!({"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}})), name, text)
    }

    fn open_in(initialize: Value, name: &str, text: &str) -> Self {
        let mut client = Client::start(crate::support::ltlsp(), initialize);
        Self { uri: client.open(name, text), client, text: text.into() }
    }

    fn replace(&mut self, text: &str) {
        self.client.replace(&self.uri, text);
        self.text = text.into();
    }

    /// The place of the `‸` in `marked`, which without it stands in the text.
    #[track_caller]
    fn place(&self, marked: &str) -> (usize, usize) {
        place(&self.text.replacen(&marked.replace('‸', ""), marked, 1), "‸")
    }

    #[track_caller]
    fn at(&mut self, feature: &str, marked: &str) -> Value {
        let more = json!({"context": {"includeDeclaration": true, "triggerKind": 1, "isRetrigger": false}});
        self.client.at(feature, &self.uri, self.place(marked), more)
    }

    /// The text in an LSP range with UTF-16 columns.
    fn under(&self, range: &Value) -> String {
        let marked = crate::client::apply(&self.text, &json!([{"range": range, "newText": "\0"}]));
        let (before, after) = marked.split_once('\0').unwrap();
        self.text[before.len()..self.text.len() - after.len()].into()
    }
}

/// The parameters of `initialize`, with these capabilities for documents.
fn initialize(text_document: Value) -> Value {
    let mut initialize = editor(json!({"verdictSeconds": 1e-9}));
    initialize["capabilities"]["textDocument"] = text_document;
    initialize
}

#[test]
fn every_feature_is_advertised_and_answers_anywhere_in_every_prefix_of_a_file() {
    let pump = "\u{feff}.inputs \"é é\" b # c\r\n.outputs c\r\nassume GF!b\r\nGFc & X[2]\"é é\" | F[1:] b=0\r\n";
    let bosy = r#"{"semantics": "mealy", "inputs": ["a"], "outputs": ["é"], "guarantees": ["G (a \/\\ GF\u00e9)"]}"#;
    for (name, text, stride) in [("a.tlsf", ARBITER, 7), ("a.ltl", pump, 2), ("a.json", bosy, 5)] {
        let mut file = File::open(name, "");
        for (end, _) in text.char_indices().rev().step_by(stride) {
            let (before, after) = text.split_at(end);
            let at = place(&format!("{before}‸"), "‸");
            for typed in [before.into(), format!("{before}{}", after.trim_start_matches(|c| c != '\n'))] {
                file.replace(&typed);
                let position = json!({"line": at.0, "character": at.1.saturating_sub(1)});
                let more = json!({"position": position, "positions": [position]});
                for feature in ["hover", "definition", "signatureHelp", "prepareRename", "selectionRange"] {
                    file.client.at(feature, &file.uri, at, more.clone());
                }
                for feature in ["documentSymbol", "foldingRange", "semanticTokens/full", "inlayHint"] {
                    file.client.feature(feature, &file.uri);
                }
                file.client.unread.clear();
            }
        }
        let features = "hover definition references documentHighlight rename documentSymbol workspaceSymbol \
                        signatureHelp foldingRange selectionRange semanticTokens inlayHint";
        for feature in features.split(' ') {
            assert!(!file.client.initialized["capabilities"][format!("{feature}Provider")].is_null(), "{feature}");
        }
    }
}
