"""Proves each expansion of the corpus equivalent to SyFCo's. Usage: expansions.py LTLSP CORPUS"""

import collections
import gzip
import json
import pathlib
import re
import subprocess
import sys

import spot

# Spot cannot be interrupted, so it is only given questions that it answers at once.
LARGEST_QUESTION = 200


def without_weak_until(formula):
    """SyFCo prints `a W b` as `(a U b) | G a`."""
    formula = formula.map(without_weak_until)
    if formula.kind() != spot.op_W:
        return formula
    return spot.formula.Or([spot.formula.U(*formula), spot.formula.G(formula[0])])


def proved(ours, theirs, finite):
    """Whether the two are equivalent because the parts in which they differ are."""
    if ours == theirs:
        return True
    if ours.kind() == theirs.kind() and ours.size() > 0:
        parts = [list(ours), list(theirs)]
        if ours.kind() in (spot.op_And, spot.op_Or):
            common = set(ours) & set(theirs)
            parts = [[part for part in side if part not in common] for side in parts]
            ours, theirs = (spot.formula.multop(ours.kind(), side) for side in parts)
        if len(parts[0]) == len(parts[1]) and all(
            proved(a, b, finite) for a, b in zip(*parts)
        ):
            return True
    if spot.length(ours) + spot.length(theirs) > LARGEST_QUESTION:
        return False
    if finite:
        ours, theirs = spot.from_ltlf(ours), spot.from_ltlf(theirs)
    return spot.are_equivalent(ours, theirs)


def method(ours, theirs, finite):
    """How the two formulas are shown to be equivalent, if they are."""
    ours, theirs = spot.formula(ours), spot.formula(theirs)
    if ours == theirs:
        return "identical"
    ours = without_weak_until(ours)
    if ours == theirs:
        return "identical once W is spelt out"
    if not finite:
        ours, theirs = (
            spot.negative_normal_form(ours),
            spot.negative_normal_form(theirs),
        )
    return "proved by Spot" if proved(ours, theirs, finite) else None


def main(ltlsp, corpus):
    assert (
        method("G(a & b) -> c W d", "G(b & !!a & (a | b)) -> (c U d | G c)", False)
        == "proved by Spot"
    )
    assert not method("G(a & b) -> c W d", "G(a & b) -> c U d", False)
    assert not method("a & G(b -> F X c)", "a & G(b -> F X[!] c)", True)

    counts = collections.Counter()
    with gzip.open(corpus / "reference.jsonl.gz") as lines:
        references = [json.loads(line) for line in lines]
    for reference in references:
        command = [ltlsp, "convert", corpus / reference["spec"], "--to", "json"]
        ours = json.loads(
            subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        )
        # The reference has its names in lower case.
        formula = re.sub(r'"[^"]*"', lambda name: name[0].lower(), ours["formula"])
        alike = all(
            sorted(map(str.lower, ours[side])) == sorted(reference[side])
            for side in ("inputs", "outputs")
        )
        alike &= all(ours[key] == reference[key] for key in ("semantics", "finite"))
        how = alike and method(formula, reference["formula"], ours["finite"])
        counts[how or "DIFFERENT"] += 1
        if not how:
            print("differs:", reference["spec"])
    print(dict(counts))
    assert counts.total() == len(list(corpus.rglob("*.tlsf"))) > 0
    assert not counts["DIFFERENT"]


sys.setrecursionlimit(20_000)
main(sys.argv[1], pathlib.Path(sys.argv[2]))
