//! Generated files, each large in a different way. Every specification uses the input `req` and has a `true` to edit.

use crate::specifications::arbiter;

/// A file's label, extension and generator. The generator's argument is about the number of bytes.
pub type Shape = (&'static str, &'static str, fn(usize) -> String);

pub const SPECIFICATIONS: [Shape; 8] = [
    ("small", "tlsf", |_| arbiter(3).replace("GUARANTEE {", "GUARANTEE { true;")),
    ("lines", "tlsf", |bytes| {
        let line = |index| format!("G (req && {} -> {} ack); // règle {index} 😀\r\n", word(index), nexts(index % 3));
        tlsf("", &repeat(bytes, line))
    }),
    ("one line", "tlsf", |bytes| {
        tlsf("", &format!("G ({}ack);", repeat(bytes, |index| format!("(req && {}) || ", word(index)))))
    }),
    ("nested", "ltl", |bytes| {
        let deep = |index| format!("{}o{index}{}\n", "(req -> X (ack | ".repeat(200), "))".repeat(200));
        format!(".inputs req\ntrue\n{}", repeat(bytes, deep))
    }),
    ("signals", "ltl", |bytes| {
        format!(".inputs req\ntrue\n{}", repeat(bytes, |index| format!("G (req -> F \"valve {index}\")\n")))
    }),
    ("functions", "tlsf", |bytes| {
        let definition = |index| format!("f{index}(x, k) =\n  k <= 0 : x\n  otherwise : X f{index}(x, k - 1);\n");
        let definitions = repeat(bytes * 3 / 4, definition);
        let calls = (0..definitions.lines().count() / 3).map(|index| format!("G (req -> f{index}(ack, n));\n"));
        tlsf(&definitions, &calls.collect::<String>())
    }),
    ("errors", "tlsf", |bytes| {
        // Only every fifth line has a syntax error, which keeps 1,000 kB within their limit.
        tlsf(
            "",
            &repeat(bytes, |index| {
                format!("G (req -> F akc{index} && {});\n", if index % 5 == 0 { "" } else { "ack" })
            }),
        )
    }),
    ("comments", "ltl", |bytes| {
        format!(".inputs req\n{}true\nG (req -> F ack)\n", repeat(bytes, |index| format!("# {index} 注释\n\n")))
    }),
];

/// Pieces until they fill `bytes`.
fn repeat(bytes: usize, piece: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for index in 0.. {
        text += &piece(index);
        if text.len() >= bytes {
            break;
        }
    }
    text
}

fn nexts(count: usize) -> String {
    "X ".repeat(count)
}

/// Three bits of the bus, different for each `index`.
fn word(index: usize) -> String {
    format!("d[{}] && !d[{}] && d[{}]", index % 61, index / 61 % 61, index / 3721 % 61)
}

fn tlsf(definitions: &str, guarantees: &str) -> String {
    format!(
        "INFO {{ TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: Mealy TARGET: Mealy }}\n\
         GLOBAL {{ PARAMETERS {{ n = 2; }} DEFINITIONS {{\n{definitions}}} }}\n\
         MAIN {{ INPUTS {{ req; d[59 + n]; }} OUTPUTS {{ ack; }} GUARANTEE {{\ntrue;\n{guarantees}\n}} }}\n"
    )
}

/// A circuit whose `ack` is `req` one step later, through a chain of `gates` that all read `req`.
pub fn circuit(gates: usize) -> String {
    let gate = |variable: usize| format!("{} {} 2\n", 2 * variable, if variable == 3 { 2 } else { 2 * variable - 2 });
    let chain: String = (3..gates + 3).map(gate).collect();
    format!("aag {} 1 1 1 {gates}\n2\n4 {}\n4\n{chain}i0 req\no0 ack\n", gates + 2, 2 * (gates + 2))
}
