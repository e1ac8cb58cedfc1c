"""The screen command on a million simulated tenders: beside Polars, Numba and ONNX Runtime, and on two cores."""

import filecmp
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from frame import CORES, Bench, DisagreementError, Row, bidscreen, cores, paired, seconds
from process import Usage
from screen import judge, peer

TENDERS = 1_000_000


def compare(model: judge.Model, ours: Path, theirs: Path) -> None:
    types = {"tender_id": pl.String, "score": pl.Float64, "threshold": pl.Float64}
    a = pl.read_csv(ours, columns=list(types), schema_overrides=types)
    b = pl.read_csv(theirs)
    if not a["tender_id"].equals(b["tender_id"]):
        raise DisagreementError("the tenders differ")
    model.check(a["score"].to_numpy(), a["threshold"].to_numpy(), b["score"].to_numpy())


def run(bench: Bench) -> Iterator[Row]:
    bids, theirs = bench.scratch / "bids.csv", bench.scratch / "peer.csv"
    outputs = {count: bench.scratch / f"ours-{count}.csv" for count in (1, 2)}
    judge.train(bench.scratch)
    bidscreen("simulate", "--tenders", TENDERS, out=bids)
    model = judge.Model(bench.scratch)
    screen = peer.Screen(model)
    screen(bench.scratch / "labelled.csv", theirs)  # compiles
    command = ["screen", bids, "--model", bench.scratch / "model", "--format", "csv"]
    used: list[Usage] = []

    def ours(count: int) -> float:
        with cores(count):
            used.append(bidscreen(*command, out=outputs[count]))
        return used[-1].seconds

    for one, peer_time in paired(partial(ours, 1), partial(seconds, partial(screen, bids, theirs))):
        compare(model, outputs[1], theirs)
        yield Row("screen, a million tenders", one, peer_time, "Polars, Numba, ONNX", 2)
        if len(CORES) > 1:
            two = ours(2)
            if not filecmp.cmp(outputs[1], outputs[2], shallow=False):
                raise DisagreementError("two cores give another file than one")
            yield Row("screen, a million tenders, on two cores", two, one, "one core", 1.7)
    print(f"screen: ours took at most {max(u.peak for u in used) / 1e6:.0f} MB; the target is 1,000", file=sys.stderr)
