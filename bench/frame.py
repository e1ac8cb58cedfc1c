"""What a job needs to time bidscreen beside a peer.

A job is a folder with a job.py, whose `run(bench: Bench) -> Iterator[Row]` gives both sides the same
input, calls `agree` on their results and yields a row for each paired run of a comparison. The table gives the median
ratio of the rows with the same names, and repeats the job until each comparison has RUNS of them. A job that is costly
to set up yields them all at once, as `paired` does.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from process import Process, Usage

ROOT = Path(__file__).resolve().parent.parent
CORES = os.sched_getaffinity(0) if sys.platform == "linux" else set()  # before any pinning
RUNS = 3  # the fewest that have a median apart from their range


class MissingDataError(Exception):
    """The public data is absent, so the rest of the job is skipped."""


class DisagreementError(Exception):
    """The two sides gave different results, so their times cannot be compared."""


@dataclass(frozen=True)
class Row:
    """One paired run. The times are seconds for the same work, and the target is the least peer / ours."""

    job: str
    ours: float
    peer: float
    peer_name: str
    target: float


@dataclass(frozen=True)
class Bench:
    """A job's name, and an empty folder for the files that the two sides exchange."""

    job: str
    scratch: Path

    def ours(self, *args: object) -> dict[str, Any]:
        """Run the job's Go main on one thread, and return the JSON object that it prints."""
        command = [str(program(f"bench/{self.job}")), *map(str, args)]
        done = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=os.environ | {"GOMAXPROCS": "1"})
        return dict(json.loads(done.stdout))


@contextmanager
def cores(count: int) -> Iterator[None]:
    """On Linux, hold this process and those that it starts to so many cores."""
    if sys.platform != "linux":
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(CORES)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


@cache
def program(package: str) -> Path:
    """Build a Go main, such as cmd/bidscreen."""
    path = ROOT / ".cache" / package
    with cores(len(CORES)):
        subprocess.run(["go", "build", "-o", path, f"./{package}"], cwd=ROOT, check=True)
    return path


def bidscreen(*args: object, out: Path = Path(os.devnull)) -> Usage:
    """Run the command as a user would, with its output going to a file."""
    with Process(program("cmd/bidscreen"), *args, out=out) as process:
        return process.wait()


def shared(name: str) -> Path:
    """The place of a public file such as data/bids/swiss.csv."""
    path = Path(os.environ.get("BIDSCREEN_SHARED") or ROOT.parent / "shared") / name
    if not path.exists():
        raise MissingDataError(f"{path} is absent; set BIDSCREEN_SHARED to the folder of public data")
    return path


def seconds(work: Callable[[], object]) -> float:
    """The fastest of as many runs as start within half a second. Warm up a peer that compiles before this."""
    best, deadline = float("inf"), time.perf_counter() + 0.5
    while (start := time.perf_counter()) < deadline:
        work()
        best = min(best, time.perf_counter() - start)
    return best


def paired[T](ours: Callable[[], T], peer: Callable[[], T]) -> Iterator[tuple[T, T]]:
    """Our result and the peer's, RUNS times. They take turns to go first, so a drifting machine favours neither."""
    for run in range(RUNS):
        if run % 2:
            theirs = peer()
            yield ours(), theirs
        else:
            yield ours(), peer()


def agree(what: str, ours: ArrayLike, peer: ArrayLike, tolerance: float = 1e-6) -> None:
    """Raise unless the values match to the tolerance, relative or absolute, with NaN in the same places."""
    a, b = np.atleast_1d(np.asarray(ours, float)), np.atleast_1d(np.asarray(peer, float))
    if a.shape != b.shape or not a.size:
        raise DisagreementError(f"{what}: ours has the shape {a.shape}, and the peer's {b.shape}")
    same = (np.abs(a - b) <= tolerance * np.maximum(1, np.minimum(np.abs(a), np.abs(b)))) | (np.isnan(a) & np.isnan(b))
    if not same.all():
        at = tuple(map(int, np.argwhere(~same)[0]))
        raise DisagreementError(f"{what}: {(~same).sum()} values differ; at {at} ours is {a[at]}, the peer's {b[at]}")
