//! `ltlsp fmt`.

use std::fs;

use crate::support::repository;
use crate::{folder, ltlsp_in};

const UNTIDY: &str = "\u{feff}.inputs  é\r\nG(é->b)   # why";
const TIDY: &str = "\u{feff}.inputs é\r\nG (é -> b) # why\r\n";

#[test]
fn check_names_what_formatting_then_changes() {
    let folder = folder(&[("a/x.ltl", UNTIDY), ("a/y.ltl", TIDY), ("a/z.json", "{ }"), (".git/x.ltl", UNTIDY)]);
    let (read, fmt) = (
        |name| fs::read_to_string(folder.path().join(name)).unwrap(),
        |arguments| {
            let run = ltlsp_in(folder.path(), arguments, "");
            (run.code.unwrap(), run.stdout)
        },
    );
    assert_eq!((fmt("fmt . --check"), read("a/x.ltl")), ((1, "./a/x.ltl: not formatted\n".into()), UNTIDY.into()));
    assert_eq!((fmt("fmt ."), fmt("fmt . --check")), ((0, String::new()), (0, String::new())));
    assert_eq!(["a/x.ltl", "a/z.json", ".git/x.ltl"].map(read), [TIDY, "{ }", UNTIDY]);
    assert_eq!(fs::read_dir(folder.path().join("a")).unwrap().count(), 3);
}

#[test]
fn standard_input_goes_to_standard_output() {
    let run = ltlsp_in(&repository(""), "fmt - --param n=2", UNTIDY);
    assert_eq!((run.code, run.stdout.as_str()), (Some(0), TIDY));
}

#[test]
fn the_examples_are_formatted() {
    let run = ltlsp_in(&repository("examples"), "fmt . --check", "");
    assert_eq!(run.code, Some(0), "{run:?}");
}

#[test]
fn a_file_that_cannot_be_formatted_is_left_alone() {
    for (name, bytes, message) in [
        ("x.ltl", &b"a&b\nG(a->\n"[..], "x.ltl:2:"),
        ("x.ltl", b"a&b\n# caf\xe9", "line 2 is not UTF-8"),
        ("x.ltl", b"a\0&\0b\0", "zero byte"),
        ("x.json", b"{ }", "this is JSON"),
    ] {
        let folder = folder(&[("other.ltl", UNTIDY)]);
        fs::write(folder.path().join(name), bytes).unwrap();
        let run = ltlsp_in(folder.path(), &format!("fmt {name} other.ltl"), "");
        assert!(run.code == Some(2) && run.stderr.contains(message), "{run:?}");
        assert!(fs::read(folder.path().join(name)).unwrap() == bytes);
        assert_eq!(fs::read_to_string(folder.path().join("other.ltl")).unwrap(), TIDY);
    }
}

#[test]
#[cfg(unix)]
fn a_file_is_replaced_whole_and_keeps_its_link_and_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("real.ltl", UNTIDY), ("locked.ltl", UNTIDY)]);
    let [real, locked, link] = ["real.ltl", "locked.ltl", "link.ltl"].map(|name| folder.path().join(name));
    symlink("real.ltl", &link).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    fs::set_permissions(&locked, PermissionsExt::from_mode(0o444)).unwrap();
    let opened_before = fs::File::open(&real).unwrap();
    let run = ltlsp_in(folder.path(), "fmt link.ltl locked.ltl", "");
    assert!(run.code == Some(2) && run.stderr.contains("locked.ltl: it is read-only"), "{run:?}");
    assert_eq!([&real, &locked].map(|path| fs::read_to_string(path).unwrap()), [TIDY, UNTIDY]);
    assert_eq!(std::io::read_to_string(opened_before).unwrap(), UNTIDY);
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o640);
}

#[test]
fn a_file_that_is_not_a_specification_is_refused() {
    for (name, text) in [("x.py", "a&b\n"), ("x.c", "/*  x  */\n"), ("x", "G(a)\n"), ("x.part", ".inputs  a\n")] {
        let directory = folder(&[(name, text), ("x.part", ".inputs  a\n")]);
        #[cfg(unix)]
        std::os::unix::fs::symlink(name, directory.path().join("link.ltl")).unwrap();
        let through_link = cfg!(unix).then(|| "link.ltl".to_owned());
        for arguments in [name.to_owned(), format!("{name} --check")].into_iter().chain(through_link) {
            let run = ltlsp_in(directory.path(), &format!("fmt {arguments}"), "");
            assert!(run.code == Some(2) && run.stderr.contains("is not a specification"), "{arguments}: {run:?}");
            assert_eq!(fs::read_to_string(directory.path().join(name)).unwrap(), text);
        }
    }
}

#[test]
fn a_specification_with_another_extension_is_formatted() {
    let tlsf = fs::read_to_string(repository("examples/arbiter.tlsf")).unwrap();
    let directory = folder(&[("a.txt", UNTIDY), ("b", &tlsf.replace("MAIN {", "MAIN   {"))]);
    assert_eq!(ltlsp_in(directory.path(), "fmt a.txt b", "").code, Some(0));
    assert_eq!(["a.txt", "b"].map(|name| fs::read_to_string(directory.path().join(name)).unwrap()), [TIDY, &tlsf]);
}
