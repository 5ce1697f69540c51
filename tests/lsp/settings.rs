//! Settings: how they arrive, and that they apply without a restart.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Client, editor};
use crate::specifications::{REALIZABLE, factoring};
use crate::support::{ltlsp, repository};

#[test]
fn a_changed_setting_decides_open_files_again() {
    let mut client = Client::with(json!({"ltlsp": {"verdictSeconds": 600, "engine": "symbolic"}}));
    let (hard, easy) = (client.open("hard.ltl", &factoring()), client.open("easy.ltl", REALIZABLE));
    assert_eq!(client.settled(&easy)["engine"], "symbolic");
    client.configure(json!({"verdictSeconds": 0.01, "checker": "builtin"}));
    assert_eq!(client.verdict(&hard), "unknown");
    client.configure(json!({"engine": "neural"}));
    assert_eq!(client.settled(&easy)["engine"], "neural");
}

#[test]
fn the_server_asks_a_client_that_can_answer() {
    let mut initialize = editor(json!({"logLevel": "off"}));
    initialize["capabilities"]["workspace"]["configuration"] = json!(true);
    let mut client = Client::start(ltlsp(), initialize);
    client.configuration = json!({"verdictSeconds": 0.01});
    assert_eq!(client.expect("workspace/configuration", |_| true), json!({"items": [{"section": "ltlsp"}]}));
    let uri = client.open("a.ltl", &factoring());
    assert!(client.settled(&uri)["millis"].as_u64().unwrap() < 10_000);
    assert_eq!(client.log(), "");

    client.configuration = json!({"logLevel": "info"});
    client.configure(json!({"logLevel": "error"}));
    client.expect("workspace/configuration", |_| true);
    client.wait_for_log("log_level: Info");
}

#[test]
fn each_bad_value_is_reported_once_and_the_others_apply() {
    let bad =
        json!({"engine": "fast", "device": 3, "circuitSeconds": -1, "memoryMegabytes": 1, "checkerPath": "./nuXmv"});
    let mut settings = bad.clone();
    settings["logLevel"] = json!("debug");
    settings["serverPath"] = json!("the editor's own");
    let mut client = Client::with(settings.clone());
    client.configure(settings);
    let uri = client.open("a.ltl", REALIZABLE);
    assert_eq!(client.verdict(&uri), "realizable");
    client.wait_for_log("starting a run");
    let messages: Vec<String> = bad.as_object().unwrap().keys().map(|_| client.shown(2)).collect();
    for (key, value) in bad.as_object().unwrap() {
        assert!(messages.iter().any(|it| it.starts_with(&format!("ltlsp.{key} = {value} is ignored"))), "{messages:?}");
    }
    assert!(messages.iter().any(|message| message.contains("`symbolic`")), "{messages:?}");
    assert_eq!(client.seen("window/showMessage"), [] as [&Value; 0]);
}

#[cfg(unix)]
#[test]
fn the_checker_comes_from_the_setting_then_the_variable_and_never_from_the_opened_folder() {
    let tools = tempfile::tempdir().unwrap();
    let install = |path, version| crate::checker::install(path, version, "");
    let (named, set) = (install(tools.path().join("named"), "1.0"), install(tools.path().join("set"), "2.0"));
    let checkers = |variable: &std::path::Path, setting: &str| {
        let mut command = ltlsp();
        command.env("LTLSP_CHECKER_PATH", variable).env("PATH", ".:").env("HOME", tools.path());
        let mut client = Client::start(command, editor(json!({"engine": "symbolic"})));
        install(client.path("NuSMV"), "6.6");
        client.configure(json!({"checkerPath": setting}));
        let uri = client.open("a.ltl", REALIZABLE);
        client.synthesize(&uri)["checkers"].as_array().unwrap()[1..].to_vec()
    };
    assert_eq!(checkers(&named, ""), ["NuSMV 1.0"]);
    assert_eq!(checkers(&named, set.to_str().unwrap()), ["NuSMV 2.0"]);
    assert_eq!(checkers(&named, "~/set"), ["NuSMV 2.0"]);
    assert_eq!(checkers("./NuSMV".as_ref(), "NuSMV"), [] as [&str; 0]);
}

#[test]
fn a_required_checker_that_is_missing_is_an_error_message() {
    let mut client = Client::with(json!({"checker": "nuxmv"}));
    let uri = client.open("a.ltl", REALIZABLE);
    assert_eq!(client.verdict(&uri), "realizable");
    assert_eq!(client.synthesize(&uri), Value::Null);
    assert!(client.shown(1).contains("nuXmv"));
}

#[test]
fn the_manual_names_every_setting_and_every_field_of_the_extensions() {
    let [manual, settings, extensions] =
        ["docs/server.md", "server/ltlsp/src/lsp/settings.rs", "server/ltlsp/src/lsp/extensions.rs"]
            .map(|path| fs::read_to_string(repository(path)).unwrap());
    let keys = settings.lines().filter_map(|line| line.trim().strip_prefix('"')?.split_once("\" => "));
    let fields = extensions.lines().filter_map(|line| Some(line.strip_prefix("    pub ")?.split_once(':')?.0));
    // The fields of `about` stand in its place.
    let fields = fields.filter(|&field| field != "about").map(|field| field.trim_start_matches("r#"));
    let methods = extensions.split('"').filter(|part| part.starts_with("ltlsp.") || part.starts_with("ltlsp/"));
    let names: Vec<_> =
        keys.map(|key| format!("ltlsp.{}", key.0)).chain(fields.chain(methods).map(Into::into)).collect();
    assert!(names.len() > 20 && names[0] == "ltlsp.engine", "{names:?}");
    let code = manual.split('`').skip(1).step_by(2);
    let words: Vec<_> = code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"./".contains(c))).collect();
    assert_eq!(names.iter().find(|name| !words.contains(&name.as_str())), None);
}
