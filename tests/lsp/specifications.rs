//! The texts that the tests open.

pub const REALIZABLE: &str = ".inputs req\n.outputs ack\nG (req -> F ack)\n";
pub const UNREALIZABLE: &str = ".inputs req\n.outputs ack\nG (ack <-> X req)\n";
pub const INVALID: &str = ".inputs req\n.outputs ack\nG (req ->\n";

/// A circuit whose `ack` is `req` one step later, and a specification that says so.
pub const DELAY: &str = "aag 2 1 1 1 0\n2\n4 2\n4\ni0 req\no0 ack\n";
pub const DELAYS: &str = ".inputs req\n.outputs ack\nG (req <-> X ack)\n";

/// A TLSF file whose one guarantee stands on line 9, from column 14.
pub fn tlsf(target: &str, guarantee: &str) -> String {
    format!(
        "INFO {{
  TITLE: \"Café 😀\"
  DESCRIPTION: \"One client\"
  SEMANTICS: Mealy
  TARGET: {target}
}}
MAIN {{
  INPUTS {{ req; }}
  OUTPUTS {{ ack; }}
  GUARANTEE {{ {guarantee} }}
}}
"
    )
}

/// An arbiter for `n` clients, whose parameter stands on line 2. It is realizable for n up to `most`, which is 4.
pub fn arbiter(n: usize) -> String {
    format!(
        r#"INFO {{ TITLE: "Arbiter" DESCRIPTION: "" SEMANTICS: Mealy TARGET: Mealy }}
GLOBAL {{ PARAMETERS {{
  n = {n};
  most = 4;
}} }}
MAIN {{
  INPUTS {{ req[n]; }}
  OUTPUTS {{ ack[n]; }}
  GUARANTEE {{
    G &&[0 <= i < n, i < j < n] !(ack[i] && ack[j]);
    &&[0 <= i < n] G (req[i] -> F[0:most - 1] ack[i]);
  }}
}}
"#
    )
}

/// A specification that no solver finishes: its controller has to factor an 80-bit number.
pub fn factoring() -> String {
    format_factoring(40, 712_345_678_943 * 987_654_321_989)
}

/// The outputs are two factors of `product`, `a` and `b` with `width` bits, and the sums and carries of an array multiplier.
pub fn format_factoring(width: usize, product: u128) -> String {
    let mut lines = vec![".inputs idle".to_owned()];
    let mut sum = vec!["0".to_owned(); 2 * width];
    for row in 0..width {
        let mut carry = "0".to_owned();
        for column in 0..width {
            let (x, y) = (format!("(a{row} & b{column})"), &sum[row + column]);
            lines.push(format!("G (s{row}_{column} <-> ({x} xor {y} xor {carry}))"));
            lines.push(format!("G (c{row}_{column} <-> (({x} & {y}) | ({carry} & ({x} | {y}))))"));
            (sum[row + column], carry) = (format!("s{row}_{column}"), format!("c{row}_{column}"));
        }
        sum[row + width] = carry;
    }
    lines.extend(sum.iter().enumerate().map(|(bit, wire)| format!("G ({wire} <-> {})", product >> bit & 1)));
    lines.join("\n") + "\n"
}
