"""The training mix, and the scheduler that keeps a run of `ltlsp-lab generate` on each core."""

import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from processes import Command, start_process

NICENESS = 19
RUN_SECONDS = 150
"""The estimated duration of a run that has not ended."""
MAX_FAILURES = 5
"""A stream is dropped once its failed runs outnumber its successful ones by this many."""


@dataclass(frozen=True)
class Stream:
    core_share: float
    """Its share of the cores, relative to those of the other streams."""
    shard_count: int
    """The shards of one run. Each run has its own seed and synthetic input."""
    shard_pairs: int
    generate_options: str
    synthetic_options: str = ""
    reads_corpus: bool = False
    """Whether it excerpts the benchmarks. Otherwise it excerpts the synthetic files, if there are any."""


NEW_PATTERNS, MORE_EXCERPTS = "--patterns=6000", "--double=excerpt,excerpt,excerpt,excerpt"
STREAMS = {
    "designs": Stream(4, 20, 500, "--source=subset --effort=12 --unrealizable=25", "--designs=3000"),
    "variants": Stream(4, 20, 2000, "--effort=4 --unrealizable=35 --grouped=5", NEW_PATTERNS),
    "mined": Stream(3, 20, 2000, "--effort=4 --unrealizable=35 --double=breed"),
    "hard": Stream(2, 10, 1500, "--effort=8 --unrealizable=30 --min-gates=2", NEW_PATTERNS),
    "real": Stream(1, 30, 1500, "--effort=5 --unrealizable=35 --double=excerpt,excerpt,excerpt", reads_corpus=True),
    "grouped": Stream(
        1, 15, 2000, f"--grouped=100 --unrealizable=35 {MORE_EXCERPTS}", f"{NEW_PATTERNS} --grouped=2000"
    ),
}


@dataclass(frozen=True)
class Generator:
    """The options that all runs share."""

    work: Path
    lab: str
    corpus: Path | None
    excluded_sets: list[Path]
    seed: int

    def get_input_directory(self, name: str) -> Path:
        return self.work / "synthetic" / name

    def build_commands(self, stream: Stream, name: str) -> list[Command]:
        """Returns the commands that write the shards of the run `name` to that subdirectory of `work`."""
        seed, directory = random.Random(f"{self.seed}/{name}").getrandbits(63), self.get_input_directory(name)
        synthesize = [sys.executable, "-m", "synthetic", directory, f"--seed={seed}", *stream.synthetic_options.split()]
        generate = [self.lab, "generate", f"--out={self.work / name}", f"--seed={seed}", "--jobs=1"]
        generate += [f"--shards=0..{stream.shard_count}", f"--pairs={stream.shard_pairs}"]
        generate += [f"--patterns={directory / 'patterns.tsv'}", *stream.generate_options.split()]
        generate += [f"--exclude={path}" for path in self.excluded_sets]
        if stream.reads_corpus and self.corpus:
            generate.append(f"--corpus={self.corpus}")
        elif "--grouped" in stream.synthetic_options or "--designs" in stream.synthetic_options:
            generate.append(f"--corpus={directory / 'corpus'}")
        return [synthesize, generate]


@dataclass
class Run:
    stream_name: str
    name: str
    pending_commands: list[Command]
    process: subprocess.Popen[bytes] | None = None
    cleanup: ExitStack = field(default_factory=ExitStack)
    start_time: float = field(default_factory=time.monotonic)


class Scheduler:
    def __init__(self, generator: Generator, streams: dict[str, Stream], job_count: int, log: IO[str]) -> None:
        self.generator, self.streams, self.job_count, self.log = generator, streams, job_count, log
        self.runs: list[Run] = []
        self.used_seconds, self.failure_counts = dict.fromkeys(streams, 0.0), Counter[str]()
        for name in streams:
            self.get_directory(name).mkdir(parents=True, exist_ok=True)

    def get_directory(self, stream_name: str) -> Path:
        return self.generator.work / "pairs" / stream_name

    def list_directories(self) -> list[Path]:
        """Returns the arguments of `ltlsp-lab batches` for these streams."""
        return [self.get_directory(name) for name in self.streams]

    def format_report(self) -> str:
        counts = {
            name: stream.shard_pairs * len(list(self.get_directory(name).glob("*/*.pairs")))
            for name, stream in self.streams.items()
        }
        return (
            f"{sum(counts.values())} pairs generated: {', '.join(f'{count} {name}' for name, count in counts.items())}"
        )

    def poll(self) -> None:
        """Starts runs on idle cores, and the next command of each run whose last one has ended."""
        while len(self.runs) < self.job_count and (stream_name := self.choose_stream()):
            index = len(list(self.get_directory(stream_name).iterdir()))
            (self.get_directory(stream_name) / str(index)).mkdir()
            name = f"pairs/{stream_name}/{index}"
            self.runs.append(Run(stream_name, name, self.generator.build_commands(self.streams[stream_name], name)))
        for run in list(self.runs):
            status = run.process.poll() if run.process else 0
            if status == 0 and run.pending_commands:
                run.process = run.cleanup.enter_context(start_process(run.pending_commands.pop(0), self.log, NICENESS))
            elif status is not None:
                self.finish_run(run, status)

    def choose_stream(self) -> str | None:
        """Returns the stream that is furthest below its share of the cores."""

        def compute_usage(name: str) -> float:
            run_count = sum(run.stream_name == name for run in self.runs)
            return (self.used_seconds[name] + RUN_SECONDS * (run_count + 0.5)) / self.streams[name].core_share

        names = [name for name in self.streams if self.failure_counts[name] < MAX_FAILURES]
        return min(names, key=compute_usage, default=None)

    def finish_run(self, run: Run, status: int) -> None:
        run.cleanup.close()
        self.runs.remove(run)
        self.used_seconds[run.stream_name] += time.monotonic() - run.start_time
        self.failure_counts[run.stream_name] += 1 if status else -1
        shutil.rmtree(self.generator.get_input_directory(run.name), ignore_errors=True)
        if status:
            print(f"warning: the run {run.name} exited with status {status}; see {self.log.name}", flush=True)

    def close(self) -> None:
        for run in self.runs:
            run.cleanup.close()
