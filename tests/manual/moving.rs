//! The page on moving from other tools, against the programs that it describes.

use crate::pages::{User, command_with, text};
use crate::support::{required, run};

const PAGE: &str = "docs/moving.md";

/// Fails unless `help` has each flag of the table's column under `heading`.
fn expect_flags(heading: &str, help: &str) {
    let page = text(PAGE);
    let mut rows = page.lines().map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
    let column = rows.find_map(|cells| cells.iter().position(|&cell| cell == heading)).unwrap();
    let cells = rows.skip(1).map_while(|cells| cells.get(column).copied());
    let words = cells.flat_map(|cell| cell.split(['`', ' ', '=']));
    let flags: Vec<_> = words.filter(|word| word.starts_with('-') && word.len() > 1).collect();
    assert!(flags.len() > 5, "{flags:?}");
    for flag in flags {
        assert!(help.split([' ', ',', '=', '[', '\n']).any(|word| word == flag), "{heading} has no {flag}");
    }
}

fn with_ltlsynt() -> User {
    let user = User::with_ltlsp();
    user.add_program(&required("LTLSP_TEST_SPOT").join("bin/ltlsynt"));
    user
}

#[test]
fn ltlsp_has_the_flags_of_the_tables() {
    let user = User::with_ltlsp();
    expect_flags("`ltlsp synth`", &user.types("ltlsp synth --help").stdout);
    expect_flags("`ltlsp`", &user.types("ltlsp check --help && ltlsp convert --help").stdout);
}

#[test]
#[ignore = "needs Spot"]
fn ltlsynt_prints_what_the_page_shows_and_has_its_flags() {
    let user = with_ltlsynt();
    user.follows(&command_with(PAGE, "ltlsynt "));
    expect_flags("`ltlsynt`", &user.types("ltlsynt --help").stdout);
}

#[test]
#[ignore = "needs Spot"]
fn the_two_differ_on_a_file_of_formulas_as_the_page_says() {
    let user = with_ltlsynt();
    user.types(r"printf 'G (a <-> b)\nG (b <-> X a)\n' > two.ltl; printf '.inputs a\n.outputs b\n' > two.part");
    let theirs = run(&mut user.shell("ltlsynt -F two.ltl --part-file two.part --aiger"), "");
    assert!(theirs.stdout.starts_with("REALIZABLE\n") && theirs.stdout.ends_with("\nUNREALIZABLE\n"), "{theirs:?}");
    let ours = run(&mut user.shell("ltlsp synth two.ltl"), "");
    assert!(ours.stdout.starts_with("UNREALIZABLE\naag "), "{ours:?}");
    assert_eq!([theirs.code, ours.code], [Some(1); 2]);
}
