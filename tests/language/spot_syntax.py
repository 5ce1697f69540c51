"""Random formulas, as Spot prints them and without parentheses, must read as in Spot. Usage: spot_syntax.py LTLSP"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import spot

PLAIN_NAMES = ["a", "g", "p0", "req_1"]
# Spin's syntax has no quotes, so Spot cannot read these back from it.
NAMES = [*PLAIN_NAMES, "Fin", "a b"]
STYLES = [[], ["--utf8"], ["--wring"], ["--spin"]]
INFIX = ["->", "=>", "<->", "xor", "^", "|", "||", "&", "&&", "U", "W", "R", "V", "M"]
INFIX += ["→", "⟶", "⇒", "⟹", "↔", "⇔", "⊕", "∨", "∪", "∧", "∩", "+", "*"]
POSTFIX = ["", "", "=0", "=1", "\u0305", " /* a /* b */ */"]
PREFIX = [
    "",
    "",
    "!",
    "G",
    "F ",
    "X[!]",
    "GF",
    "<>",
    "[]",
    "X[2]",
    "F[1:2]",
    "G[0..1!]",
    "F[1:$]",
    "F[1 to 3]",
    "G[1:inf]",
    "()",
    "Ⓧ",
    "⬜",
    "◻⋄",
    "♢◯",
]


def generate_formulas(names, seed, *options):
    randltl = Path(os.environ["LTLSP_TEST_SPOT"], "bin/randltl")
    shape = ["-n40", "--tree-size=3..14", "--simplify=0", "--ltl-priorities=strongX=1"]
    command = [randltl, f"--seed={seed}", *shape, *options, *names]
    return subprocess.check_output(command, encoding="utf-8").splitlines()


def convert_line(ltlsp, line):
    command = [ltlsp, "convert", "-", "--to", "json", "--finite"]
    text = f".inputs\n{line}"
    return subprocess.run(
        command, input=text, encoding="utf-8", capture_output=True, check=False
    )


def assert_equivalent(ltlsp, line, expected):
    """Compares on infinite words, and on finite ones, where `X` and `X[!]` differ."""
    result = convert_line(ltlsp, line)
    assert result.returncode == 0, result.stderr
    actual = spot.formula(json.loads(result.stdout)["formula"])
    assert spot.are_equivalent(actual, expected), f"{line} was read as {actual}"
    finite = [spot.from_ltlf(formula) for formula in (actual, expected)]
    assert spot.are_equivalent(*finite), f"{line} was read as {actual} on finite words"


def main(ltlsp):
    lines = []
    for seed, style in enumerate(STYLES):
        names = PLAIN_NAMES if style == ["--spin"] else NAMES
        for parentheses in [[], ["--full-parentheses"]]:
            lines += generate_formulas(names, seed, *style, *parentheses)
    rng = random.Random(1)
    for _ in range(300):
        a, b, c = (rng.choice(PREFIX) + name + rng.choice(POSTFIX) for name in "abc")
        lines.append(f"{a} {rng.choice(INFIX)} {b} {rng.choice(INFIX)} {c}")
    for line in lines:
        assert_equivalent(ltlsp, line, spot.formula(line))
    # Spot's infix parser refuses these styles too. LBT has no strong next, and its
    # constants `t` and `f` are names for that parser.
    for style in ["--lbt", "--latex"]:
        options = [["p0", "p1"], 9, "--ltl-priorities=strongX=0,true=0,false=0"]
        infix = generate_formulas(*options)
        for line, original in zip(generate_formulas(*options, style), infix):
            if convert_line(ltlsp, line).returncode != 2 and line[-1] not in "tf":
                assert_equivalent(ltlsp, line, spot.formula(original))
    print(len(lines), "formulas agree")


main(sys.argv[1])
