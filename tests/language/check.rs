//! `ltlsp check`.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{ltlsp, repository, required, run};
use crate::{folder, json, ltlsp_in};

fn verdicts(report: &serde_json::Value) -> Vec<String> {
    let line = |file: &serde_json::Value| format!("{} {}", file["path"], file["verdict"]).replace('"', "");
    report.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn the_examples_get_their_verdicts() {
    let run = ltlsp_in(&repository("examples"), "check . --format json --timeout 120", "");
    let found = verdicts(&json(&run));
    assert!(found.len() >= 6);
    for line in found {
        assert!(line.ends_with(if line.contains("impatient") { " unrealizable" } else { " realizable" }), "{line}");
    }
    assert_eq!(run.code, Some(1));
}

#[test]
fn a_wrong_status_comment_is_only_a_warning() {
    let text = std::fs::read_to_string(repository("examples/arbiter.tlsf")).unwrap() + "//STATUS : unrealizable\n";
    let run = ltlsp_in(&repository(""), "check - --param n=3 --timeout 120", &text);
    assert!(
        run.stdout.starts_with("warning[stale-status]") && run.stdout.ends_with("<stdin>: realizable\n"),
        "{run:?}"
    );
    assert_eq!(run.code, Some(0));
}

#[test]
fn an_unknown_verdict_exits_with_3_unless_another_file_fails() {
    let check =
        |rest| ltlsp_in(&repository("examples"), &format!("check arbiter.tlsf --param n=60 --timeout 0{rest}"), "G (");
    let run = check("");
    assert_eq!((run.code, run.stdout.as_str()), (Some(3), "arbiter.tlsf: unknown (out of time)\n"));
    for (rest, expected) in
        [(" --format json", 3), (" --format sarif", 3), (" --no-solve", 0), (" -", 1), (" absent", 2)]
    {
        assert_eq!(check(rest).code, Some(expected), "{rest}");
    }
}

#[test]
fn a_folder_is_searched_for_specifications_only() {
    let folder = folder(&[
        ("a/split.ltl", "G (r -> F g)"),
        ("a/split.part", ".inputs: r\r\n.outputs: g"),
        ("broken.json", r#"{"inputs": [], "guarantees": ["#),
        ("package.json", r#"{"inputs": ["guarantees"]}"#),
        (".hidden/x.tlsf", "?"),
        ("notes/x.txt", "?"),
    ]);
    let run = ltlsp_in(folder.path(), "check . --no-solve --format json", "");
    assert_eq!(
        (run.code, verdicts(&json(&run))),
        (Some(1), vec!["./a/split.ltl valid".into(), "./broken.json invalid".into()])
    );
    for missing in ["notes", "absent.tlsf"] {
        let run = ltlsp_in(folder.path(), &format!("check {missing} a --no-solve"), "");
        assert_eq!((run.code, run.stdout.as_str()), (Some(2), "a/split.ltl: valid\n"));
        assert!(run.stderr.contains(missing));
    }
}

#[test]
fn a_faulty_part_file_is_named() {
    let folder = folder(&[("x.ltl", "a"), ("x.part", ".inputs a\noutputs b")]);
    let run = ltlsp_in(folder.path(), "check x.ltl", "");
    assert!(
        run.code == Some(1) && run.stdout.contains("x.part: line 2: write `.inputs` or `.outputs` first"),
        "{run:?}"
    );
}

#[test]
fn every_format_gives_the_same_place() {
    let folder = folder(&[("my #1.ltl", "\u{feff}.inputs é\r\n.outputs ok\r\né -> oK\r\n")]);
    let region = json!({"startLine": 3, "startColumn": 6, "endLine": 3, "endColumn": 8});
    let text = ltlsp_in(folder.path(), "check .", "").stdout;
    assert!(text.contains("my #1.ltl:3:6\n") && text.contains("3 | é -> oK\n  |      ^^\n"), "{text}");

    let mut found = json(&ltlsp_in(folder.path(), "check . --format json", ""));
    let expected = json!([{
        "code": "unknown-name", "severity": "error", "message": "`oK` is not declared",
        "advice": "did you mean `ok`?", "region": region, "related": [],
    }]);
    let fixes = found[0]["diagnostics"][0].as_object_mut().unwrap().remove("fixes").unwrap();
    assert_eq!(found[0]["diagnostics"], expected);
    assert_eq!(fixes[0], json!({"title": "Change to `ok`", "edits": [{"region": region, "text": "ok"}]}));

    let sarif = json(&ltlsp_in(folder.path(), "check . --format sarif", ""));
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("unknown-name"), &json!("error")));
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "my%20%231.ltl"}, "region": region})
    );
    let replacement = json!([{"deletedRegion": region, "insertedContent": {"text": "ok"}}]);
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"], replacement);
}

#[test]
fn long_lines_are_cut_and_control_characters_are_not_passed_on() {
    let chain = "a & ".repeat(20_000);
    let run =
        ltlsp_in(&repository(""), "check -", &format!(".inputs a\n.outputs\n{chain}typo & {chain}a\n\"\u{1b}[2J\""));
    assert!(
        run.stdout.len() < 1000 && run.stdout.contains("<stdin>:3:80001") && run.stdout.contains("& typo &"),
        "{run:?}"
    );
    assert!(!run.stdout.contains('\u{1b}'));
}

fn codes(file: &serde_json::Value) -> Vec<&str> {
    file["diagnostics"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap()).collect()
}

#[test]
fn lints_can_be_turned_off_and_never_fail_a_run() {
    let check = |flags: &str| ltlsp_in(&repository(""), &format!("check -{flags}"), ".inputs r spare\nr -> g\n");
    let all = check(" --format json");
    assert_eq!((all.code, codes(&json(&all)[0])), (Some(0), vec!["unused-signal", "initial-only"]));
    assert!(check(" --no-solve").stdout.contains("= fix: Owe it at every step"));
    assert_eq!(check(" --disable unused-signal,initial-only").stdout, "<stdin>: realizable\n");
    for (code, message) in [("unused-signals", "did you mean `unused-signal`?"), ("syntax", "cannot be turned off")] {
        let run = check(&format!(" --disable {code}"));
        assert!(run.code == Some(2) && run.stderr.contains(message), "{run:?}");
    }
}

#[test]
fn files_checked_side_by_side_keep_their_order() {
    let names: Vec<_> = (10..40).map(|number| format!("{number}.ltl")).collect();
    let texts = [".inputs r\nG (r -> F g)", ".inputs r\nG (g <-> X r)", "G ("];
    let folder = folder(&names.iter().map(String::as_str).zip(texts.into_iter().cycle()).collect::<Vec<_>>());
    let words = ["realizable", "unrealizable", "invalid"].into_iter().cycle();
    let expected: Vec<_> = names.iter().zip(words).map(|(name, word)| format!("./{name} {word}")).collect();
    let run = ltlsp_in(folder.path(), "check . --jobs 8 --no-explain --timeout 120 --format json", "");
    assert_eq!((run.code, verdicts(&json(&run))), (Some(1), expected));
    assert_eq!(codes(&json(&run)[1]), ["unrealizable"]);
}

#[test]
fn every_format_has_the_conflict_the_play_and_the_repairs() {
    let text = ".inputs r stop\n.outputs g\nG (r -> F g)\nG (stop -> !g)\n";
    let check = |format| ltlsp_in(&repository(""), &format!("check - --timeout 120 --format {format}"), text);
    let report = json(&check("json"));
    assert_eq!(codes(&report[0]), ["unrealizable", "unrealizable-core", "unrealizable-core"]);
    let members = &report[0]["diagnostics"].as_array().unwrap()[1..];
    let index = members.iter().position(|member| member["advice"].to_string().contains("this play")).unwrap();
    let member = &members[index];
    assert_eq!(member["related"][0]["region"], members[1 - index]["region"]);
    let (play, repair) = (member["advice"].as_str().unwrap(), member["fixes"][0]["title"].as_str().unwrap());
    let row = play.lines().find(|row| row.trim_start().starts_with("stop")).unwrap();

    let printed = check("text");
    assert_eq!(printed.code, Some(1));
    for (wanted, count) in
        [("error[unrealizable-core]", 2), (row, 1), ("each fix is proved", 1), (&format!("fix: {repair}\n"), 1)]
    {
        assert_eq!(printed.stdout.matches(wanted).count(), count, "{wanted} in {}", printed.stdout);
    }
    let result = &json(&check("sarif"))["runs"][0]["results"][1 + index];
    assert!(result["message"]["text"].as_str().unwrap().contains(row));
    assert_eq!(result["fixes"][0]["description"]["text"], repair);
}

#[test]
fn a_hollow_win_is_reported_and_passes() {
    for (lines, code, level) in [
        ("assume G r\nassume F !r\nG (g <-> X r)", "contradictory-assumptions", "warning"),
        ("assume GF g\nG (g <-> X r)", "breakable-assumption", "warning"),
        ("assume G !r\nG (r -> X g)", "dead-trigger", "warning"),
        ("G (r -> g)\nG (r -> F g)", "unnecessary-guarantee", "note"),
    ] {
        let run = ltlsp_in(&repository(""), "check - --timeout 120 --format sarif", &format!(".inputs r\n{lines}"));
        let results = json(&run)["runs"][0]["results"].take();
        assert!(results.as_array().unwrap().iter().any(|it| it["ruleId"] == code && it["level"] == level), "{results}");
        assert_eq!(run.code, Some(0));
    }
}

/// Each `.part` file is a pipe, and none is written until all have a reader.
#[test]
#[cfg(unix)]
fn a_folder_is_checked_on_all_cores_at_once() {
    use std::io::Write;
    let (folder, cores) = (folder(&[]), std::thread::available_parallelism().unwrap().get());
    let pipes: Vec<_> = (0..cores).map(|core| folder.path().join(format!("{core}.part"))).collect();
    pipes.iter().for_each(|pipe| std::fs::write(pipe.with_extension("ltl"), "G (r -> F g)").unwrap());
    assert!(Command::new("mkfifo").args(&pipes).status().unwrap().success());
    let mut check =
        ltlsp().arg("check").arg(folder.path()).args(["--timeout", "120"]).stdout(Stdio::null()).spawn().unwrap();
    let (sender, opened) = std::sync::mpsc::channel();
    let open = |pipe| std::fs::File::options().write(true).open(pipe).unwrap();
    std::thread::spawn(move || sender.send(Vec::from_iter(pipes.into_iter().map(open))));
    let writers = opened.recv_timeout(std::time::Duration::from_secs(120)).inspect_err(|_| _ = check.kill());
    writers.unwrap().into_iter().for_each(|mut writer| writer.write_all(b".inputs r").unwrap());
    assert!(check.wait().unwrap().success());
}

#[test]
fn a_file_that_outgrows_its_share_of_the_memory_gets_the_whole() {
    let folder = folder(&[("large.ltl", ".inputs r\nG (r <-> X[300] g)")]);
    let check = |rest: &str| ltlsp_in(folder.path(), &format!("check large.ltl --timeout 120 {rest}"), "");
    assert_eq!(check("--no-explain --memory 1").stdout, "large.ltl: unknown (out of memory)\n");
    // A share is 1 of the 64 megabytes, because files that are missing count too.
    let run = check(&format!("--no-explain --memory 64 --jobs 256{}", " absent.ltl".repeat(255)));
    assert_eq!(run.stdout, "large.ltl: realizable\n");
}

#[test]
#[ignore = "needs check-jsonschema, and the SARIF schema in LTLSP_TEST_SARIF_SCHEMA"]
fn sarif_fits_its_schema() {
    let folder = folder(&[
        ("conflict é.ltl", ".inputs r stop spare\n.outputs g\nG (r -> F g)\nG (stop -> !g)\nG (r -> F g)\nr -> g\n"),
        ("hollow.ltl", ".inputs r\nassume G !r\nG (r -> X g)\nG (r -> F g)"),
        ("typos.ltl", ".inputs a a\n.outputs a ok\noK & (\n"),
        ("empty.tlsf", ""),
    ]);
    let report = run(ltlsp().args(["check", "--format", "sarif", "--timeout", "120"]).arg(folder.path()), "");
    assert!(json(&report)["runs"][0]["results"].as_array().unwrap().len() > 8);
    let validate = |report: &str| {
        let schema = required("LTLSP_TEST_SARIF_SCHEMA");
        run(
            Command::new("check-jsonschema").args(["--regex-variant", "python", "--schemafile"]).arg(schema).arg("-"),
            report,
        )
    };
    let [sound, spoilt] = [&report.stdout, &report.stdout.replace("\"warning\"", "\"hint\"")].map(|it| validate(it));
    assert_eq!((sound.code, spoilt.code), (Some(0), Some(1)), "{sound:?}");
}

#[test]
fn every_sarif_rule_has_its_own_description_and_help() {
    let report = json(&ltlsp_in(&repository("examples"), "check arbiter.tlsf --no-solve --format sarif", ""));
    let rules = report["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert_eq!(rules.len(), ltlsp_syntax::Code::ALL.len());
    for rule in rules {
        let [short, full, help] =
            ["shortDescription", "fullDescription", "help"].map(|key| rule[key]["text"].as_str().unwrap());
        assert!(short != full && full != help && help != short, "add its texts to check/rules.rs: {rule}");
    }
}
