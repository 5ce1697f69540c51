"""The training mix and its synthetic input."""

import os
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from pipeline import VALIDATION, generate_once
from streams import MAX_FAILURES, STREAMS, Generator, Run, Scheduler, Stream
from synthetic.__main__ import MINED_TABLE
from synthetic.formulas import format_formula, parse_formula

GATE_TOKENS = {"9", "10"}


def shrink_stream(stream):
    synthetic_options = re.sub(r"=\d+", "=300", stream.synthetic_options)
    return replace(stream, shard_count=1, shard_pairs=20, synthetic_options=synthetic_options)


def generate_lines(lab, work, stream):
    generator = Generator(work, lab, Path(os.environ["LTLSP_SHARED"]) / "corpus/ltl/lily", [], 0)
    with (work / "log").open("w") as log:
        return generate_once(generator, shrink_stream(stream), "run", log).read_text().splitlines()


def read_patterns(table):
    rows = [line.split("\t") for line in table.read_text().splitlines() if line.startswith(("assume", "guarantee"))]
    return {format_formula(parse_formula(row[2])) for row in rows}


@pytest.mark.parametrize("name", STREAMS)
def test_each_stream_writes_pairs_of_both_verdicts(lab, tmp_path, name):
    lines = generate_lines(lab, tmp_path, STREAMS[name])
    assert len(lines) == 20
    assert {line.split("|")[1].split()[0] for line in lines} == {"3", "4"}


def test_the_validation_set_needs_four_gates_and_has_no_mined_pattern(lab, tmp_path):
    lines = generate_lines(lab, tmp_path, VALIDATION)
    assert min(sum(token in GATE_TOKENS for token in line.split("|")[1].split()) for line in lines) >= 4
    patterns = read_patterns(tmp_path / "synthetic/run/patterns.tsv")
    assert len(patterns) > 200 and patterns.isdisjoint(read_patterns(MINED_TABLE))


def test_the_cores_are_divided_by_the_shares_of_the_streams(tmp_path):
    streams = {"small": Stream(1, 1, 20, ""), "large": Stream(3, 1, 20, "")}
    scheduler = Scheduler(Generator(tmp_path, "unused", None, [], 0), streams, 8, None)
    for _ in range(8):
        scheduler.runs.append(Run(scheduler.choose_stream(), "", []))
    assert Counter(run.stream_name for run in scheduler.runs) == {"small": 2, "large": 6}


def test_a_stream_that_keeps_failing_is_dropped(lab, tmp_path, capsys):
    with (tmp_path / "log").open("w") as log:
        scheduler = Scheduler(Generator(tmp_path, lab, None, [], 0), {"bad": Stream(1, 1, 20, "--effort=0")}, 1, log)
        while scheduler.choose_stream():
            scheduler.poll()
            for run in scheduler.runs:
                run.process.wait()
    assert capsys.readouterr().out.count("exited with status 2") == MAX_FAILURES
