//! Generated specifications of odd shapes, and texts just past each limit.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part")]

use ltlsp_syntax::limits::{MAX_FILE_BYTES, NESTING, SYNTAX_ERRORS, TOKENS};

const INFO: &str = "INFO { TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }\n";

/// A family of texts.
pub struct Shape {
    pub name: &'static str,
    pub extension: &'static str,
    /// The text with so many repeats.
    write: fn(usize) -> String,
}

impl Shape {
    /// The member with about so many bytes.
    pub fn text(&self, bytes: usize) -> String {
        let repeats = |guess: usize| (guess * bytes / (self.write)(guess).len()).max(1);
        (self.write)(repeats(repeats(1000).min(20_000)))
    }
}

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn tlsf(definitions: &str, inputs: &str, outputs: &str, guarantees: &str) -> String {
    let global = format!("GLOBAL {{ DEFINITIONS {{ {definitions} }} }}");
    format!(
        "{INFO}{global}\nMAIN {{ INPUTS {{ {inputs} }} OUTPUTS {{ {outputs} }}\nGUARANTEE {{\n{guarantees}\n}} }}\n"
    )
}

fn guarantees(definitions: &str, entries: &str) -> String {
    tlsf(definitions, "a; r[300];", "b; g[300];", entries)
}

/// Like the largest benchmark files: wide and shallow, with four bytes to a token.
pub const ONE_LINE: Shape = Shape {
    name: "one huge line",
    extension: "tlsf",
    write: |count| {
        let step = |n: usize| {
            format!(
                "(request_waits[{}] && !system_busy -> X (grant_given[{}] || acknowledge)) && ",
                n % 300,
                n / 300 % 300
            )
        };
        tlsf(
            "",
            "acknowledge; request_waits[300];",
            "system_busy; grant_given[300];",
            &format!("G ({}true);", each(count, step)),
        )
    },
};

pub const SHAPES: [Shape; 9] = [
    ONE_LINE,
    Shape {
        name: "many signals",
        extension: "tlsf",
        write: |count| {
            let [inputs, outputs] = ["in", "out"].map(|stem| each(count, |n| format!("{stem}{n};\n")));
            tlsf("", &inputs, &outputs, &each(count, |n| format!("G (in{n} -> F out{n});\n")))
        },
    },
    Shape { name: "tiny properties", extension: "tlsf", write: |count| guarantees("", &"G b;\n".repeat(count)) },
    Shape {
        name: "long comments",
        extension: "tlsf",
        write: |count| {
            guarantees("", &("// Une remarque détaillée, and a long one too.\n".repeat(count) + "G (a -> b);"))
        },
    },
    Shape {
        name: "deep definitions",
        extension: "tlsf",
        write: |count| {
            let chain = each(count, |n| format!("d{}(p) = X d{}(p) || a;\n", n + 1, n.saturating_sub(count / 1000)));
            guarantees(&format!("d0(p) = p;\n{chain}"), &format!("G d{count}(b);"))
        },
    },
    Shape {
        name: "deep nesting",
        extension: "tlsf",
        write: |count| guarantees("", &format!("{}b{};", "(r[17] && X ".repeat(count), ")".repeat(count))),
    },
    Shape {
        name: "many typos",
        extension: "tlsf",
        write: |count| tlsf("", &each(count, |n| format!("input{n};")), "b;", &each(count, |n| format!("G imput{n};"))),
    },
    Shape {
        name: ".ltl lines",
        extension: "ltl",
        write: |count| ".inputs a b\r\n".to_owned() + &each(count, |n| format!("G(a -> X(b U grant{n}))\r\n")),
    },
    Shape {
        name: "BoSy",
        extension: "json",
        write: |count| {
            let list = |piece: fn(usize) -> String| Vec::from_iter((0..count).map(piece));
            let (outputs, guarantees) = (list(|n| format!("grant{n}")), list(|n| format!("G (a -> F grant{n})")));
            format!(
                r#"{{"semantics": "mealy", "inputs": ["a"], "outputs": {outputs:?}, "guarantees": {guarantees:?}}}"#
            )
        },
    },
];

/// A text past one limit: what it is, its extension, its text, and what the refusal says.
pub type Excess = (&'static str, &'static str, fn() -> String, &'static str);

pub const EXCESSES: [Excess; 14] = [
    ("file size", "tlsf", || " ".repeat(MAX_FILE_BYTES + 1), "limit of 64 MiB"),
    ("tokens", "tlsf", || guarantees("", &"a;".repeat(TOKENS / 2)), "16000000 tokens"),
    ("brackets", "tlsf", || guarantees("", &"(".repeat(8 * NESTING)), "500000 levels"),
    ("prefix operators", "ltl", || "!GF ".repeat(NESTING), "500000 levels"),
    ("infix operators", "tlsf", || guarantees("", &"a && b U ".repeat(NESTING)), "500000 levels"),
    ("brackets in BoSy", "json", || format!("{{\"guarantees\": [\"{}\"]}}", "(".repeat(NESTING)), "500000 levels"),
    ("syntax errors", "tlsf", || guarantees("", &"G a\n".repeat(2 * SYNTAX_ERRORS)), "10000 syntax errors"),
    ("recursion", "tlsf", || guarantees("f(n) = X f(n + 1);", "f(0)"), "10000 calls deep"),
    ("bus width", "tlsf", || tlsf("", "a[1000000000];", "", ""), "limit of 100000"),
    ("signals", "ltl", || ".inputs".to_owned() + &each(100_001, |n| format!(" s{n}")), "limit of 100000"),
    ("bound", "ltl", || ".inputs a\nX[1000000000] a".into(), "limit of 100000"),
    ("subformulas", "tlsf", || guarantees("", "&&[0 <= i < 300] X[100000] r[i]"), "1000000 subformulas"),
    ("properties", "tlsf", || guarantees("", "&&[0 <= i < 2000, 0 <= j < 2000] a"), "10000000 steps"),
    ("steps", "tlsf", || guarantees("", "SUM[0 <= i < 3000] SUM[0 <= j < 3000] (i * j) == 0"), "10000000 steps"),
];
