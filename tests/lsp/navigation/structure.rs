//! Symbols, signatures, folds, selections, colours and hints.

use serde_json::{Value, json};
use tower_lsp_server::ls_types::Uri;

use super::{ARBITER, File, guaranteeing, initialize};
use crate::client::{path_of, range};

/// `name detail { children }` for each symbol.
fn tree(symbols: &Value) -> String {
    let show = |symbol: &Value| {
        let children = Some(tree(&symbol["children"])).filter(|it| !it.is_empty()).map(|it| format!("{{ {it} }}"));
        let parts = [symbol["name"].as_str(), symbol["detail"].as_str(), children.as_deref()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    symbols.as_array().unwrap().iter().map(show).collect::<Vec<_>>().join("; ")
}

#[test]
fn the_outline_nests_and_survives_a_file_that_stops_short() {
    let mut file = File::open("a.tlsf", &ARBITER[..ARBITER.find(" F g[i]").unwrap()]);
    assert_eq!(
        tree(&file.at("documentSymbol", "‸INFO")),
        "INFO; GLOBAL { PARAMETERS { n = 2; wait = 3 }; DEFINITIONS { Gear { Park; Fast }; all; mutex (bus, k) } }; \
         MAIN { INPUTS { r input [2]; lever input [2]; stop input }; OUTPUTS { g output [2]; café output }; \
         ASSERT { mutex(g, n) guarantee; &&[0 <= i < n] (r[i] -> guarantee } }"
    );
    let mut file = File::open("a.ltl", ".inputs a\nassume GFa\nG (a -> F b)\n");
    assert_eq!(tree(&file.at("documentSymbol", "‸G")), "a input; GFa assumption; G (a -> F b) guarantee");

    let mut flat = File::open_in(initialize(json!({})), "a.tlsf", ARBITER);
    let symbols = flat.client.feature("documentSymbol", &flat.uri);
    let stop = symbols.iter().find(|symbol| symbol["name"] == "stop").unwrap();
    assert_eq!((flat.under(&stop["location"]["range"]), &stop["containerName"]), ("stop".into(), &json!("INPUTS")));
}

#[test]
fn workspace_symbols_come_from_the_editor_and_from_disk() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    };
    save("deep/b.tlsf", ARBITER);
    save(".hidden/c.ltl", ".inputs stop");
    save("a.ltl", ".inputs stop_as_saved");
    let mut initialize = initialize(json!({}));
    initialize["workspaceFolders"] = json!([{"uri": Uri::from_file_path(folder.path()), "name": "w"}]);
    let mut file =
        File::open_in(initialize, folder.path().join("a.ltl").to_str().unwrap(), ".inputs StepOption nonstop");
    let mut search = |query: &str| -> Vec<String> {
        let found = file.client.request("workspace/symbol", json!({"query": query}));
        let place = |it: &Value| path_of(&it["location"]["uri"]).file_name().unwrap().to_str().unwrap().to_owned();
        found.as_array().unwrap().iter().map(|it| format!("{} {}", it["name"].as_str().unwrap(), place(it))).collect()
    };
    assert_eq!(search("Stop"), ["stop b.tlsf", "nonstop a.ltl", "StepOption a.ltl"]);
    save("deep/b.tlsf", &ARBITER.replace("mutex", "exclusive"));
    assert_eq!(search("excl"), ["exclusive b.tlsf"]);
    std::fs::remove_dir_all(folder.path().join("deep")).unwrap();
    assert_eq!(search("excl"), [""; 0]);
}

#[test]
fn signature_help_follows_the_argument_that_is_being_typed() {
    let support = json!({"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}});
    let mut file = File::open_in(initialize(json!({"signatureHelp": support})), "a.tlsf", ARBITER);
    for (typed, active) in [
        ("G mutex(‸", json!(0)),
        ("G mutex(r,  ‸", json!(1)),
        ("G mutex(r‸, 2);", json!(0)),
        ("G mutex(r, MAX {1, (2), ‸", json!(1)),
        ("G mutex(mutex(r, 1)‸", json!(0)),
        ("G mutex(r, 2) ‸", Value::Null),
        ("G mutex(r; ‸", Value::Null),
        ("G stop(‸", Value::Null),
    ] {
        file.replace(&guaranteeing(&typed.replace('‸', "")));
        assert_eq!(file.at("signatureHelp", typed)["activeParameter"], active, "{typed}");
    }
    let signature = json!({
        "label": "mutex(bus, k)",
        "documentation": "At most one bit of a bus is high.",
        "parameters": [{"label": [6, 9]}, {"label": [11, 12]}],
    });
    assert_eq!(file.at("signatureHelp", "mutex(‸g")["signatures"], json!([signature]));
}

#[test]
fn blocks_sections_long_entries_and_comments_fold() {
    let mut file = File::open("a.tlsf", &guaranteeing("stop\n -> café &&"));
    let folds = file.client.feature("foldingRange", &file.uri);
    let lines: Vec<_> = folds.iter().map(|fold| json!([fold["startLine"], fold["endLine"]])).collect();
    let expected = [
        [0, 1],
        [3, 15],
        [4, 6],
        [8, 14],
        [11, 12],
        [13, 14],
        [17, 34],
        [18, 21],
        [23, 25],
        [27, 29],
        [31, 33],
        [32, 33],
    ];
    assert_eq!(json!(lines), json!(expected));
    assert_eq!(folds.iter().position(|fold| fold["kind"] == "comment"), Some(4));
}

#[test]
fn a_selection_grows_along_the_real_grouping() {
    let grow = |file: &mut File, marked: &str| {
        let at = file.place(marked);
        let found = file.client.at("selectionRange", &file.uri, at, json!({"positions": [range(at, at)["start"]]}));
        std::iter::successors(Some(&found[0]), |it| it.get("parent"))
            .map(|it| file.under(&it["range"]))
            .collect::<Vec<_>>()
    };
    let mut file = File::open("a.tlsf", ARBITER);
    let texts = grow(&mut file, "café‸ U");
    assert_eq!(texts[..3], ["café", "stop -> café", "stop -> café U lever == Fast"]);
    assert!(texts[3].starts_with("GUARANTEE") && texts[4].starts_with("MAIN") && texts[5] == ARBITER, "{texts:?}");

    let mut file = File::open("a.ltl", &format!(".inputs a\nb{}", " & a".repeat(500)));
    assert_eq!(grow(&mut file, "‸b")[..2], ["b", "b & a"]);
}

/// `text type modifiers` for each token of a response.
fn tokens(file: &File, response: &Value) -> Vec<String> {
    let legend = &file.client.initialized["capabilities"]["semanticTokensProvider"]["legend"];
    let data: Vec<usize> = serde_json::from_value(response["data"].clone()).unwrap();
    let (mut line, mut column) = (0, 0);
    let decode = |token: &[usize]| {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let modifiers = (0..8).filter(|bit| token[4] >> bit & 1 == 1).map(|bit| &legend["tokenModifiers"][bit]);
        let names = std::iter::once(&legend["tokenTypes"][token[3]]).chain(modifiers).map(|it| it.as_str().unwrap());
        format!(
            "{} {}",
            file.under(&range((line, column), (line, column + token[2]))),
            names.collect::<Vec<_>>().join(" ")
        )
    };
    data.chunks(5).map(decode).collect()
}

#[test]
fn semantic_tokens_tell_inputs_from_outputs() {
    let mut file = File::open("a.tlsf", &guaranteeing("café /* 😀 */ U stop && lever == Fast && unknown ||"));
    let whole = file.at("semanticTokens/full", "‸INFO");
    let all = tokens(&file, &whole);
    for token in
        ["n macro declaration", "mutex function", "bus parameter", "Gear enum", "café property declaration output"]
    {
        assert!(all.iter().any(|it| it == token), "{token} is not in {all:?}");
    }
    let (start, end) = (file.place("‸café /*"), file.place("unknown‸"));
    let part = file.client.at("semanticTokens/range", &file.uri, start, json!({"range": range(start, end)}));
    let line =
        ["café property output", "stop variable readonly input", "lever variable readonly input", "Fast enumMember"];
    assert_eq!(tokens(&file, &part), line);
    assert_eq!(all[all.len() - 4..], line);

    let mut file = File::open("a.ltl", ".outputs b\r\nGFa | b");
    let whole = file.at("semanticTokens/full", "‸GFa");
    assert_eq!(tokens(&file, &whole)[1..], ["GF operator", "a variable readonly input", "b property output"]);
}

#[test]
fn computed_widths_and_parameters_get_hints_also_in_a_half_typed_file() {
    let mut file = File::open("a.tlsf", &guaranteeing("G ("));
    let hints = file.client.feature("inlayHint", &file.uri);
    let found: Vec<_> = hints.iter().map(|hint| json!([hint["position"], hint["label"]])).collect();
    let expected = [("n + 1‸", "= 3"), ("r[n‸]", "= 2"), ("lever‸;", "[2]")];
    assert_eq!(found, expected.map(|(marked, label)| json!([range(file.place(marked), (0, 0))["start"], label])));
    let inputs = range(file.place("‸INPUTS"), file.place("‸OUTPUTS"));
    assert_eq!(file.client.feature_in("inlayHint", &file.uri, inputs).len(), 2);
}
