"""Makes a model in a given time: generates pairs while it trains, exports the result, and scores it.

The work directory keeps the pairs and the checkpoint, so a second call trains on from there.
"""

import argparse
import os
import signal
import sys
import time
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from processes import Command, run_process, start_process
from streams import NEW_PATTERNS, STREAMS, Generator, Scheduler, Stream

MODELS = Path(__file__).parent
TRAINING_MODES = [[], ["--dense"], ["--eager"]]
"""The options of train.py for the first attempt, and for each fallback."""
DECAY_SHARE = 0.75
"""The last share of the time, over which the rate falls to 0."""
STALL_SECONDS = 240
"""A trainer that saves no checkpoint for this long is killed. Compiling must take less."""
OVERTIME_SECONDS = 20
"""A trainer that runs this long past its deadline is killed."""
POLL_SECONDS, REPORT_SECONDS = 0.1, 30
BATCH_THREADS = "4"

STARTUP = Stream(0, 1, 40, "--effort=1")
"""A shard that takes under a second, so that the trainer can compile while the streams start."""
VALIDATION = Stream(0, 5, 100, "--effort=6 --unrealizable=25 --min-gates=4", f"{NEW_PATTERNS} --without-mined")


@dataclass(frozen=True)
class PipelineConfig:
    streams: dict[str, Stream]
    validation: Stream
    training_options: str
    export_seconds: float
    """Training ends this long before the deadline."""


H100 = PipelineConfig(STREAMS, VALIDATION, "--rate=1.2e-3 --warm-up=1000", export_seconds=12)
TOY_SIZE = "--width=32 --heads=2 --local-layers=1 --global-layers=1 --decoder-layers=1"
RECIPES = {
    "h100": H100,
    "h100-flat": replace(H100, training_options=f"{H100.training_options} --local-layers=0 --global-layers=8"),
    "toy": PipelineConfig(
        streams={"variants": Stream(1, 2, 40, "--effort=1", "--patterns=60")},
        validation=Stream(0, 1, 40, "", "--patterns=300 --without-mined"),
        training_options=f"--steps=80 --rows=2 --rate=0.01 {TOY_SIZE}",
        export_seconds=0,
    ),
}


def generate_once(generator: Generator, stream: Stream, name: str, log: IO[str]) -> Path:
    """Runs `stream` to its end unless its file exists, and returns that file with all its shards."""
    if not (path := generator.work / f"{name}.pairs").exists():
        for command in generator.build_commands(stream, name):
            run_process(command, log)
        shards = sorted((generator.work / name).glob("*.pairs"))
        (partial := path.with_suffix(".partial")).write_text("".join(shard.read_text() for shard in shards))
        partial.replace(path)
    return path


def supervise_trainer(command: Command, scheduler: Scheduler, checkpoint: Path, deadline: float) -> str | None:
    """Runs `command` while the streams generate. Returns why it failed, or `None` if it succeeded."""
    start_time = report_time = time.time()
    with start_process(command, RAYON_NUM_THREADS=BATCH_THREADS) as trainer:
        while (status := trainer.poll()) is None:
            scheduler.poll()
            time.sleep(POLL_SECONDS)
            now = time.time()
            if now > max(start_time, checkpoint.stat().st_mtime if checkpoint.exists() else 0) + STALL_SECONDS:
                return f"saved no checkpoint for {STALL_SECONDS} s"
            if now > deadline + OVERTIME_SECONDS:
                return "missed the deadline"
            if now > report_time + REPORT_SECONDS:
                print(f"[{deadline - now:.0f} s left] {scheduler.format_report()}", flush=True)
                report_time = now
    return f"exited with status {status}" if status else None


def train_with_fallbacks(command: Command, scheduler: Scheduler, checkpoint: Path, deadline: float) -> bool:
    """Returns whether one of the modes trained to the end. Each resumes from `checkpoint`."""
    for mode in TRAINING_MODES:
        if time.time() >= deadline:
            break
        print(f"[{deadline - time.time():.0f} s left] starting", "train.py", *mode, flush=True)
        if (failure := supervise_trainer([*command, *mode], scheduler, checkpoint, deadline)) is None:
            return True
        print(f"warning: train.py {failure}", flush=True)
    return False


def run_pipeline(config: PipelineConfig, arguments: argparse.Namespace) -> None:
    deadline, work = time.time() + 60 * arguments.minutes - config.export_seconds, arguments.work.resolve()
    checkpoint, network = work / "checkpoint.safetensors", work / "network"
    work.mkdir(parents=True, exist_ok=True)
    generator = Generator(work, arguments.lab, arguments.corpus, arguments.tests, arguments.seed)
    with (work / "generate.log").open("a") as log:
        validation = arguments.validation or generate_once(generator, config.validation, "validation", log)
        generator = replace(generator, excluded_sets=[*arguments.tests, validation])
        with closing(Scheduler(generator, config.streams, max(arguments.cores - 1, 1), log)) as scheduler:
            scheduler.poll()
            startup = generate_once(generator, STARTUP, "startup", log)
            command = [sys.executable, MODELS / "train.py", checkpoint, startup, *scheduler.list_directories()]
            command += [f"--lab={arguments.lab}", f"--seed={arguments.seed}", f"--deadline={deadline}"]
            command += [f"--decay-minutes={DECAY_SHARE * (deadline - time.time()) / 60}"]
            command += [f"--weights={arguments.weights}"] if arguments.weights else []
            command += [*config.training_options.split(), *arguments.train_options.split()]
            is_complete = train_with_fallbacks(command, scheduler, checkpoint, deadline)
    print(scheduler.format_report(), flush=True)
    if not checkpoint.exists():
        raise SystemExit("error: training saved no checkpoint")
    run_process([sys.executable, MODELS / "export.py", checkpoint, network])
    print(f"exported {network}", flush=True)
    if not is_complete:
        raise SystemExit("error: training did not finish; the exported model is its last checkpoint")
    if not arguments.no_score:
        for name, model in (("built-in", ""), ("new", str(network))):
            print(f"The {name} model on the validation set:", flush=True)
            run_process([arguments.lab, "evaluate", validation, "--seeds=0"], LTLSP_MODEL=model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", choices=RECIPES)
    parser.add_argument("work", type=Path, help="the directory for the pairs, the checkpoint and the exported network")
    parser.add_argument("--lab", default="ltlsp-lab", help="that program's path")
    parser.add_argument("--corpus", type=Path, help="benchmarks to excerpt")
    parser.add_argument("--tests", type=Path, nargs="+", default=[], help="sets to keep out of training")
    parser.add_argument("--validation", type=Path, help="a validation set, in place of a new WORK/validation.pairs")
    parser.add_argument("--weights", type=Path, help="a checkpoint or exported weights, in place of a new model")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--minutes", type=float, default=15, help="the time until the model is exported")
    parser.add_argument("--cores", type=int, default=os.cpu_count(), help="all but one generate pairs")
    parser.add_argument("--train-options", default="", help="for train.py, as in --train-options='--rate=1e-3'")
    parser.add_argument("--no-score", action="store_true", help="ends after the export")
    arguments = parser.parse_args()
    for path in [arguments.corpus, arguments.validation, arguments.weights, *arguments.tests]:
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    run_pipeline(RECIPES[arguments.recipe], arguments)


if __name__ == "__main__":
    main()
