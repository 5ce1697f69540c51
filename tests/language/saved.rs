//! Files as people save them, through every command.

use std::fs;

use crate::support::{ltlsp, run};
use crate::{folder, ltlsp_in};

const TLSF: &str = "// Un arbitre à deux voies.\nINFO {\n  TITLE: \"Arbitré\"\n  DESCRIPTION: \"two\nlines\"\n  SEMANTICS: Mealy\n  \
    TARGET: Mealy\n}\nMAIN {\n  INPUTS { entrée; }\n  OUTPUTS { été; }\n  GUARANTEE {\n  G (entrée\n  -> été);\n}\n} // fin\n";
const BOSY: &str = "{\n  \"semantics\": \"mealy\",\n  \"inputs\": [\"entrée\"],\n  \"outputs\": [\"été\"],\n  \
    \"guarantees\": [\"G (entrée -> été)\"]\n}\n";
const FILES: [(&str, &str); 6] = [
    ("x.tlsf", TLSF),
    ("x.ltl", "# Un arbitre à deux voies.\n  G (entrée -> été) # fin\n"),
    ("x.part", ".inputs  entrée\n.outputs  été\n"),
    ("x.json", BOSY),
    ("right.aag", "REALIZABLE\naag 1 1 0 1 0\n2\n2\ni0  entrée\no0  été\n"),
    ("wrong.aag", "aag 1 1 0 1 0\n2\n0\ni0 entrée\no0 été\n"),
];
/// With their exit status.
const COMMANDS: [(&str, i32); 6] = [
    ("check SPEC --timeout 120", 0),
    ("convert SPEC --to basic", 0),
    ("convert SPEC --to json", 0),
    ("synth SPEC --engine symbolic", 0),
    ("verify SPEC right.aag", 0),
    ("verify SPEC wrong.aag", 1),
];

/// What each command prints for each specification, if the files are in `home` and have been through `save`.
fn results(home: &str, save: impl Fn(&str) -> String) -> Vec<String> {
    let files = FILES.map(|(name, text)| (format!("{home}/{name}"), save(text)));
    let folder = folder(&files.each_ref().map(|(name, text)| (name.as_str(), text.as_str())));
    let mut results = Vec::new();
    for specification in ["x.tlsf", "x.ltl", "x.json"] {
        for (command, status) in COMMANDS {
            let command = command.replace("SPEC", specification);
            let place = |word: &str| if word.contains('.') { format!("{home}/{word}") } else { word.to_owned() };
            let run = run(ltlsp().current_dir(folder.path()).args(command.split(' ').map(place)), "");
            assert_eq!(run.code, Some(status), "{command}: {run:?}");
            // Quotations and titles keep the accents as they are typed.
            results.push(run.stdout.replace(&format!("{home}/"), "").replace("e\u{301}", "é"));
        }
    }
    results
}

#[test]
fn every_command_reads_them_like_the_clean_files() {
    let clean = results("plain", |text| text.into());
    assert_eq!(results("mes spéc (2)", |text| text.into()), clean);
    let ways: [fn(&str) -> String; 6] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace("  ", "\t"),
        |text| text.trim_end().into(),
        |text| text.replace('é', "e\u{301}"),
    ];
    for (way, save) in ways.into_iter().enumerate() {
        assert_eq!(results("plain", save), clean, "way {way}");
    }
}

#[test]
fn a_file_that_is_not_utf8_is_called_so() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.chars().map(|latin| latin as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace(['é', 'à'], "e").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        for (name, command) in [
            ("x.tlsf", "check x.tlsf"),
            ("x.tlsf", "synth x.tlsf"),
            ("x.ltl", "fmt x.ltl"),
            ("x.ltl", "verify x.ltl right.aag"),
            ("x.part", "check x.ltl"),
            ("x.json", "convert x.json --to ltl"),
            ("right.aag", "verify x.ltl right.aag"),
        ] {
            let folder = folder(&FILES);
            let path = folder.path().join(name);
            fs::write(&path, encode(&fs::read_to_string(&path).unwrap())).unwrap();
            let run = ltlsp_in(folder.path(), command, "");
            let said = run.stdout + &run.stderr;
            assert!(run.code > Some(0) && said.contains(name) && said.contains("not UTF-8"), "{command}: {said}");
        }
    }
}

#[test]
fn other_json_in_a_folder_may_have_any_encoding() {
    let folder = folder(&[("x.json", BOSY)]);
    fs::write(folder.path().join("other.json"), b"[\"caf\xe9\"]").unwrap();
    let run = ltlsp_in(folder.path(), "check . --no-solve", "");
    assert_eq!((run.code, run.stdout.as_str()), (Some(0), "./x.json: valid\n"));
}
