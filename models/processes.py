"""Child processes that end with their parent."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

PR_SET_PDEATHSIG = 1

Command = Sequence[object]


@contextmanager
def start_process(
    command: Command, log: IO[str] | None = None, niceness: int = 0, **variables: str
) -> Iterator[subprocess.Popen[bytes]]:
    """Runs `command` until the block ends. On Linux it also ends if this process is killed.

    Every command of the pipeline writes its files atomically, so it may be killed at any time.
    """

    def prepare_child() -> None:
        os.nice(niceness)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

    environment = os.environ | variables
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.getenv("PYTHONPATH")]))
    words = list(map(str, command))
    # `preexec_fn` is safe because the pipeline has one thread.
    with subprocess.Popen(words, stdout=log, stderr=log, env=environment, preexec_fn=prepare_child) as process:  # noqa: PLW1509
        try:
            yield process
        finally:
            process.kill()


def run_process(command: Command, log: IO[str] | None = None, **variables: str) -> None:
    """Runs `command` to its end, and exits if it fails."""
    with start_process(command, log, 0, **variables) as process:
        if status := process.wait():
            location = f"; see {log.name}" if log else ""
            raise SystemExit(f"error: `{' '.join(map(str, command))}` exited with status {status}{location}")
