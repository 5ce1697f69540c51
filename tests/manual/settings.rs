//! The settings that VS Code offers, against the manual's tables.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::pages::text;

#[test]
fn vs_code_offers_the_documented_settings_with_their_defaults() {
    let tables = text("docs/server.md") + &text("docs/editors.md");
    let sections = tables.split("\n## ").filter(|section| section.starts_with("Settings"));
    let rows = sections.flat_map(str::lines).filter(|line| line.starts_with("| `ltlsp."));
    let cells = rows.map(|row| row.split('`').collect::<Vec<_>>());
    let documented: BTreeMap<_, Value> = cells.map(|it| (it[1], serde_json::from_str(it[3]).unwrap())).collect();

    let manifest: Value = serde_json::from_str(&text("editors/vscode/package.json")).unwrap();
    let settings = manifest["contributes"]["configuration"]["properties"].as_object().unwrap();
    assert_eq!(documented, settings.iter().map(|(name, it)| (&**name, it["default"].clone())).collect());
}
