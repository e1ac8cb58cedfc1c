"""The check command on 300,000 simulated tenders, beside Polars reading every column and grouping the rows."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from frame import CORES, Bench, DisagreementError, Row, agree, bidscreen, cores, paired

TENDERS = 300_000
SUMMARY = re.compile(r"rows read: (\d+).*?([\d,]+) tenders, of which ([\d,]+) can be assessed", re.DOTALL)


class Result(NamedTuple):
    seconds: float
    counts: list[int]  # of rows, tenders and assessable tenders


def ours(bids: Path) -> Result:
    out = bids.with_suffix(".txt")
    used = bidscreen("check", bids, out=out)
    if not (summary := SUMMARY.search(out.read_text(encoding="utf-8"))):
        raise DisagreementError("check gives no counts")
    return Result(used.seconds, [int(count.replace(",", "")) for count in summary.groups()])


def peer(bids: Path, threads: int) -> Result:
    """Its time leaves out the start of Python and the import of Polars."""
    command = [sys.executable, str(Path(__file__).with_name("peer.py")), str(bids)]
    return Result(**json.loads(subprocess.check_output(command, env=os.environ | {"POLARS_MAX_THREADS": str(threads)})))


def run(bench: Bench) -> Iterator[Row]:
    bids = bench.scratch / "bids.csv"
    bidscreen("simulate", "--tenders", TENDERS, out=bids)
    for count, words in ((1, "one core"), (2, "two cores"))[: max(len(CORES), 1)]:
        with cores(count):
            runs = list(paired(partial(ours, bids), partial(peer, bids, count)))
        for a, b in runs:
            agree("rows, tenders and assessable tenders", a.counts, b.counts, 0)
            yield Row(f"check, {TENDERS:,} tenders, on {words}", a.seconds, b.seconds, "Polars", 0.5)
