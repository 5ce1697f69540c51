//! Definition, references, highlights and rename.

use serde_json::{Value, json};

use super::{ARBITER, File, guaranteeing};
use crate::client::{apply, path_of, range};

impl File {
    /// The places where the ranges of a list start.
    #[track_caller]
    fn finds(&mut self, feature: &str, marked: &str, expected: &[&str]) {
        let found = self.at(feature, marked);
        let found = found.as_array().cloned().unwrap_or_else(|| vec![found]);
        let starts: Vec<_> = found.iter().map(|it| it["range"]["start"].clone()).collect();
        let places = expected.iter().map(|marked| range(self.place(marked), (0, 0))["start"].take());
        assert_eq!(starts, places.collect::<Vec<_>>(), "{feature} at {marked}");
    }

    /// The edits of a rename by their URI, or the reason for its refusal.
    fn rename(&mut self, marked: &str, name: &str) -> Result<Value, String> {
        let position = range(self.place(marked), (0, 0))["start"].take();
        let params = json!({"textDocument": {"uri": self.uri}, "position": position, "newName": name});
        let id = self.client.ask("textDocument/rename", params);
        let mut response = self.client.response(id);
        response["error"]["message"].as_str().map(String::from).map_or(Ok(response["result"]["changes"].take()), Err)
    }

    #[track_caller]
    fn renamed(&mut self, marked: &str, name: &str) -> String {
        let changes = self.rename(marked, name).unwrap();
        apply(&self.text, &changes[&self.uri])
    }
}

#[test]
fn definitions_and_references_follow_scopes() {
    let mut file = File::open("a.tlsf", &guaranteeing("&&[0 <= n < n] r[n] || café || lever == Fast;"));
    file.finds("definition", "|| ‸café", &["*/ ‸café"]);
    file.finds("definition", "== ‸Fast", &["‸Fast: 11"]);
    file.finds("definition", "‸Gear lever", &["enum ‸Gear"]);
    file.finds("definition", "‸mutex(g", &["‸mutex(bus"]);
    file.finds("references", "g[‸i]", &["<= ‸i < n", "(r[‸i]", "g[‸i]"]);
    file.finds("references", "r[‸n] ||", &["<= ‸n <", "r[‸n] ||"]);
    let uses = ["‸n = 2", "= ‸n + 1", ".. ‸n}", "r[‸n];", "(g, ‸n)", "i < ‸n]", "n < ‸n]"];
    file.finds("references", "‸n = 2", &uses);
    file.finds("documentHighlight", "(g, ‸n)", &uses);
    let kinds = file.at("documentHighlight", "(‸r[i]");
    assert_eq!(json!([kinds[0]["kind"], kinds[1]["kind"]]), json!([3, 2]));
    let at = file.place("‸r[n];");
    let uses = file.client.at("references", &file.uri, at, json!({"context": {"includeDeclaration": false}}));
    assert_eq!(uses.as_array().unwrap().len(), 2);
    assert_eq!(file.at("definition", "‸ASSERT"), Value::Null);
}

#[test]
fn names_in_half_typed_entries_and_definitions_are_found_and_renamed() {
    let text = guaranteeing("&&[0 <= m < ] (r[m] -> ;").replace("bus[j]);", "bus[j] && n >").replace("g[2];", "g[n;");
    let mut file = File::open("a.tlsf", &text);
    file.finds("definition", "r[‸m]", &["<= ‸m"]);
    file.finds("definition", "‸bus[j]", &["(‸bus, k"]);
    file.finds("definition", "(‸r[m]", &["‸r[n];"]);
    let renamed = file.renamed("‸n = 2", "size");
    assert!(renamed.contains("&& size >") && renamed.contains("g[size;"), "{renamed}");
}

#[test]
fn a_rename_changes_one_name_and_nothing_else() {
    let mut file = File::open("a.tlsf", ARBITER);
    let prepared = file.at("prepareRename", "café‸ U");
    assert_eq!((file.under(&prepared["range"]), &prepared["placeholder"]), ("café".into(), &json!("café")));
    assert_eq!(file.at("prepareRename", "‸GUARANTEE"), Value::Null);
    assert_eq!(file.renamed("café‸ U", "thé'"), ARBITER.replace("café", "thé'"));
    assert_eq!(file.renamed("enum ‸Gear", "Mode"), ARBITER.replace("Gear", "Mode"));
    let inner = ARBITER.replace("i < n] (r[i] -> F g[i])", "k < n] (r[k] -> F g[k])");
    assert_eq!(file.renamed("g[‸i]", "k"), inner);
    file.replace(&ARBITER.replace("stop;", "stpo;"));
    assert_eq!(file.renamed("‸stpo", "stop"), ARBITER);
}

#[test]
fn a_rename_that_would_break_the_file_or_change_its_meaning_is_refused() {
    let mut file = File::open("a.tlsf", &ARBITER.replace("stop;", "stop; ack_1;"));
    for (marked, name, reason) in [
        ("‸stop;", "G", "reserved"),
        ("‸stop;", "two words", "not a name"),
        ("‸stop;", "", "not a name"),
        ("‸stop;", "Park", "already declared"),
        ("‸stop;", "r_0", "`r_0` is declared twice after flattening"),
        ("‸g[2]", "ack", "`ack_1` is declared twice after flattening"),
        ("‸stop;", "__SigAlive__", "finite word"),
        ("(bus, ‸k", "bus", "would shadow"),
        ("i < ‸j", "i", "would shadow"),
        ("g[‸i]", "r", "would shadow"),
        ("‸r[n];", "i", "would shadow"),
        // These would change no meaning yet, since `stop` is not used under a binder or in a definition.
        ("‸stop;", "j", "`j` is already declared in line"),
        ("‸stop;", "bus", "would shadow"),
        ("g[‸i]", "stop", "would shadow"),
        ("‸MAIN", "a", "no declared name"),
    ] {
        let refusal = file.rename(marked, name).unwrap_err();
        assert!(refusal.contains(reason), "{marked} to {name}: {refusal}");
    }
}

#[test]
fn a_rename_in_ltl_keeps_operators_apart_and_quotes_where_it_must() {
    let mut file = File::open("a.ltl", ".inputs a Fb\nGFa -> \"a\" U c | Fb\n");
    assert_eq!(file.renamed("GF‸a", "req"), ".inputs req Fb\nGFreq -> req U c | Fb\n");
    assert_eq!(file.renamed("GF‸a", "a b"), ".inputs \"a b\" Fb\nGF\"a b\" -> \"a b\" U c | Fb\n");
    assert_eq!(file.renamed("U ‸c", "Grant"), ".inputs a Fb\nGFa -> \"a\" U \"Grant\" | Fb\n");
    assert_eq!(file.renamed("U ‸c", "xor"), ".inputs a Fb\nGFa -> \"a\" U \"xor\" | Fb\n");
    assert!(file.rename("U ‸c", "a").unwrap_err().contains("already declared"));
    // `GFb` would be `G Fb`.
    assert_eq!(file.renamed("GF‸a", "b"), ".inputs \"b\" Fb\nGF\"b\" -> \"b\" U c | Fb\n");
    // `GFa` would be `G Fa`.
    assert!(file.rename("| ‸Fb", "Fa").unwrap_err().contains("change what a formula means"));
    file.finds("definition", "U ‸c", &["U ‸c"]);
}

#[test]
fn the_part_file_is_searched_and_edited_too() {
    let mut file = File::open("a.ltl", "");
    let (part, lists) = (file.client.path("a.part"), ".inputs é a\r\n.outputs\r\n  b\r\n");
    std::fs::write(&part, format!("\u{feff}{lists}")).unwrap();
    file.replace("G (a -> F b)\n");
    let found = file.at("definition", "(‸a");
    assert_eq!((path_of(&found["uri"]), &found["range"]), (part, &range((0, 10), (0, 11))));
    assert_eq!(file.at("references", "(‸a").as_array().unwrap().len(), 2);
    let changes = file.rename("(‸a", "req").unwrap();
    assert_eq!(apply(&file.text, &changes[&file.uri]), "G (req -> F b)\n");
    assert_eq!(apply(lists, &changes[found["uri"].as_str().unwrap()]), lists.replace(" a", " req"));
    assert_eq!(file.at("definition", "F ‸b")["range"], range((2, 2), (2, 3)));
    assert!(file.rename("(‸a", "é").unwrap_err().contains("already declared"));
}
