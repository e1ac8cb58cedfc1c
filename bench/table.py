"""Run benchmark jobs, and print bidscreen's time beside each peer's."""

import argparse
import importlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from frame import ROOT, RUNS, Bench, DisagreementError, MissingDataError, Row, cores

LINE = "| {:<44} | {:>9} | {:<28} | {:>7} | {:>14} | {:<12} |"


def duration(seconds: float) -> str:
    scale, unit = next(
        (s, u) for s, u in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")) if seconds >= s or u == "ns"
    )
    value = seconds / scale
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f} {unit}"


def line(runs: list[Row]) -> str:
    """The median times of a comparison, and the median and range of its runs' ratios."""
    first, ratios = runs[0], [run.peer / run.ours for run in runs]
    ours, peer, ratio = median(run.ours for run in runs), median(run.peer for run in runs), median(ratios)
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    target = f"{first.target:g}x" + ("" if ratio >= first.target else ", missed")
    against = f"{duration(peer)}, {first.peer_name}"
    return LINE.format(first.job, duration(ours), against, f"{ratio:.2f}x", spread, target)


def rows(job: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, cores(1):
        try:
            yield from importlib.import_module(f"{job}.job").run(Bench(job, Path(scratch)))
        except MissingDataError as error:
            print(f"{job}: skipped the rest: {error}", file=sys.stderr)


def comparisons(job: str) -> list[list[Row]]:
    """The paired runs of each of a job's comparisons."""
    runs: dict[tuple[str, str], list[Row]] = {}
    for _ in range(RUNS):
        for row in rows(job):
            runs.setdefault((row.job, row.peer_name), []).append(row)
        if all(len(done) >= RUNS for done in runs.values()):
            break
    return list(runs.values())


def main() -> int:
    known = sorted(path.parent.name for path in (ROOT / "bench").glob("*/job.py"))
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(known)}; by default all")
    jobs = parser.parse_args().jobs or known
    if unknown := [job for job in jobs if job not in known]:
        parser.error(f"there is no job {unknown[0]!r}; choose from {', '.join(known)}")

    print(LINE.format("Job", "Ours", "Peer", "Ratio", "Range", "Target"))
    print(LINE.format("---", "--:", "---", "--:", "--:", "---"), flush=True)
    status = 0
    for job in jobs:
        try:
            for runs in comparisons(job):
                print(line(runs), flush=True)
        except DisagreementError as error:
            print(f"{job}: the results disagree: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
