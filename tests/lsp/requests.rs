//! Every request about a specification that the server answers.

use serde_json::{Value, json};

use crate::client::range;

pub const FEATURES: [&str; 19] = [
    "textDocument/hover",
    "textDocument/completion",
    "textDocument/signatureHelp",
    "textDocument/definition",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/prepareRename",
    "textDocument/rename",
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/selectionRange",
    "textDocument/semanticTokens/range",
    "textDocument/semanticTokens/full",
    "textDocument/inlayHint",
    "textDocument/codeLens",
    "textDocument/codeAction",
    "textDocument/formatting",
    "workspace/symbol",
    "ltlsp/parameters",
];

/// Parameters that suit each of the [`FEATURES`], with the cursor at `place` and a selection from there to `end`.
pub fn about(uri: &str, place: (usize, usize), end: (usize, usize)) -> Value {
    let range = range(place, end);
    json!({
        "textDocument": {"uri": uri}, "uri": uri, "position": range["start"], "positions": [range["start"]],
        "range": range, "newName": "renamed", "query": "re", "options": {"tabSize": 2, "insertSpaces": true},
        "context": {"diagnostics": [], "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false},
    })
}
