"""Running programs, timing them, and printing tables."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

Command = Sequence[str | Path]
PEERS = Path(__file__).with_name("peers")


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    output: str

    def numbers(self) -> list[float]:
        return [float(word) for word in self.output.split()]


def run(command: Command, given: str = "") -> Run:
    """The elapsed time of a whole process, and what it printed."""
    start = time.perf_counter()
    done = subprocess.run(command, input=given.encode(), capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stderr.decode()}")
    return Run(seconds, done.stdout.decode())


def best(runs: int, command: Command) -> Run:
    return min(run(command) for _ in range(runs))


def with_memory(command: Command) -> tuple[float, float]:
    """Seconds, and the most memory in MB. A child of this process would count our memory too."""
    with NamedTemporaryFile("r") as report:
        seconds = run(["time", "--format=%M", f"--output={report.name}", *command]).seconds
        return seconds, int(report.read()) * 1024 / 1e6


def most_memory(process: int) -> float:
    """Of a process that is still running, in MB."""
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    assert peak
    return int(peak[1]) * 1024 / 1e6


def peer(script: str, *arguments: str | Path) -> Command:
    """Each runs in a process of its own, and so starts its threads on the cores that it is given."""
    return [sys.executable, PEERS / script, *arguments]


@contextmanager
def one_core() -> Iterator[None]:
    """For every program that is started meanwhile."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def header(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str | float) -> None:
    """Numbers get three significant digits."""

    def spelled(cell: str | float) -> str:
        if isinstance(cell, str | int):
            return str(cell)
        return f"{cell:.0f}" if cell >= 99.95 else f"{cell:#.3g}"

    print("|", " | ".join(map(spelled, cells)), "|", flush=True)
