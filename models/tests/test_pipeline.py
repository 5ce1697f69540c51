"""The whole pipeline, and training by itself, at toy size."""

import os
import re
import signal
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path

import pytest

import checkpoint
from export import export
from pipeline import RECIPES
from train import compute_rate

MODELS = Path(__file__).parent.parent
TOY = RECIPES["toy"].training_options.split()


def run(*command, status=0, **variables):
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, check=False)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def wrap_lab(lab, directory, script):
    """Returns a program that runs the shell `script` before each `ltlsp-lab batches`."""
    path = directory / "lab"
    path.write_text(f'#!/bin/sh\ncd {directory}\nif [ "$1" = batches ]; then {script}; fi\nexec {lab} "$@"\n')
    path.chmod(0o755)
    return path


def build_toy_command(lab, work, *options):
    return [sys.executable, MODELS / "pipeline.py", "toy", work, "--lab", lab, "--cores=2", *options]


def test_the_toy_run_falls_back_twice_and_ends_with_a_model_that_the_product_runs(lab, tmp_path):
    failing_lab = wrap_lab(lab, tmp_path, "if mkdir first || mkdir second; then exit 3; fi")
    report = run(*build_toy_command(failing_lab, tmp_path / "work"))
    assert re.findall(r"starting train.py ?(.*)", report) == ["", "--dense", "--eager"]
    assert report.count("exited with status 3") == 2
    losses = [float(loss) for loss in re.findall(r"loss ([\d.]+)", report)]
    assert losses[-1] < 0.7 * losses[0]
    assert int(re.findall(r"(\d+) pairs generated", report)[-1]) >= 40
    assert checkpoint.load(tmp_path / "work/checkpoint.safetensors")[1] == 80
    built_in, new = (float(share) for share in re.findall(r"\| all \| 40 \| ([\d.]+)%", report))
    assert built_in > new > 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux signals the death of a parent")
def test_killing_the_pipeline_ends_its_children(lab, shard, tmp_path):
    def list_children():
        return Path(f"/proc/{pipeline.pid}/task/{pipeline.pid}/children").read_text().split()

    def is_running(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
        except (FileNotFoundError, ProcessLookupError):
            return False

    command = build_toy_command(lab, tmp_path, "--validation", shard, "--train-options=--steps=1000000")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as pipeline:
        assert any("step 20:" in line for line in pipeline.stdout)
        children = list_children()
        # A stopped child cannot end by itself, on a broken pipe or at the end of its work.
        for pid in children:
            os.kill(int(pid), signal.SIGSTOP)
        pipeline.kill()
    assert children
    wait_until(lambda: not any(map(is_running, children)))


def test_a_run_resumes_from_its_checkpoint_and_stops_at_its_deadline(lab, shard, tmp_path):
    command = [sys.executable, MODELS / "train.py", path := tmp_path / "model", shard.parent, "--lab", lab, *TOY]
    run(*command, "--until=3")
    report = run(*command, f"--deadline={time.time()}", "--decay-minutes=1")
    assert "from step 3" in report and "rate 0.0e+00" in report
    assert checkpoint.load(path)[1] == 4


@pytest.mark.parametrize(
    ("step", "remaining_seconds", "expected"), [(510, 900, 0.2), (900, 900, 2), (900, 150, 0.5), (900, -1, 0)]
)
def test_the_rate_warms_up_after_a_resume_and_decays_to_the_deadline(step, remaining_seconds, expected):
    arguments = Namespace(rate=2, warm_up=100, steps=float("inf"), decay_minutes=10)
    assert compute_rate(arguments, 500, step, remaining_seconds) == pytest.approx(expected)


def test_the_product_recalls_the_circuits_that_a_model_learnt_by_heart(lab, shard, tmp_path):
    """Fails if training and search disagree on any part of the format."""
    pairs = [line for line in shard.read_text().splitlines() if " 9 " in line.split("|")[1]]
    (few := tmp_path / "few.pairs").write_text(min(pairs, key=len) + "\n")
    weights = tmp_path / "model.safetensors"
    run(sys.executable, MODELS / "train.py", weights, few, "--lab", lab, *TOY, "--steps=300", "--rows=1")
    export(checkpoint.load(weights)[0], tmp_path / "network")
    report = run(lab, "evaluate", few, "--seeds=0,1,2", LTLSP_MODEL=str(tmp_path / "network"))
    assert "| all | 3 | 100.0%" in report


def test_a_seed_decides_a_run_and_two_workers_see_more_examples(lab, shard, tmp_path):
    def train(name, *launcher):
        command = [sys.executable, *launcher, MODELS / "train.py", tmp_path / name, shard, "--lab", lab]
        examples = re.search(r"(\d+) examples", run(*command, *TOY, "--steps=4"))
        return int(examples[1]), (tmp_path / name).read_bytes()

    once, again = train("once"), train("again")
    shared = train("shared", "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2")
    assert once == again
    assert shared[0] == 2 * once[0] and shared[1] != once[1]
