"""Random `.ltlf` files must get the verdicts of ltlfsynt. Usage: ltlf_verdicts.py LTLSP"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SPOT = Path(os.environ["LTLSP_TEST_SPOT"]) / "bin"


def capture_lines(*command):
    return subprocess.run(
        command, text=True, capture_output=True, check=False
    ).stdout.splitlines()


def main(ltlsp):
    options = ["-n60", "--seed=3", "--tree-size=6..14", "--ltl-priorities=strongX=2"]
    formulas = capture_lines(SPOT / "randltl", *options, "--simplify=0", "a", "b", "c")
    with tempfile.TemporaryDirectory() as directory:
        for index, formula in enumerate(formulas):
            Path(directory, f"{index:02}.ltlf").write_text(formula)
            Path(directory, f"{index:02}.part").write_text(".inputs a\n.outputs b\nc")
        for semantics in [[], ["--semantics=Moore"]]:
            check = [
                "check",
                directory,
                "--no-explain",
                "--timeout=60",
                "--format=json",
            ]
            report = json.loads("".join(capture_lines(ltlsp, *check, *semantics)))
            solve = [SPOT / "ltlfsynt", "--realizability", "--ins=a", *semantics]
            expected = [capture_lines(*solve, "-f", line)[0] for line in formulas]
            assert set(expected) == {"REALIZABLE", "UNREALIZABLE"}
            for formula, file, verdict in zip(formulas, report, expected, strict=True):
                assert file["verdict"] == verdict.lower(), (formula, semantics, file)
    print(2 * len(formulas), "verdicts agree")


main(sys.argv[1])
