"""How each command's time grows. There is no peer: the yardstick is twelve times its time on a tenth as much."""

import json
import socket
import sys
import time
from collections.abc import Iterator
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import polars as pl

from frame import Bench, Row, bidscreen, cores, seconds
from pipeline.deployment import Deployment
from pipeline.feeder import kafka

SIZES = 500, 5_000, 50_000  # tenders: small, usual, and ten times that
BIDS = 5, 20, 200


def on_files(folder: Path, tenders: int) -> Iterator[tuple[str, float]]:
    bids = folder / "bids.csv"
    bidscreen("simulate", "--tenders", tenders, "--cartels", max(3, tenders // 400), "--labels", out=bids)
    for command in ("features", "screen", "firms", "groups", "aliases"):
        yield command, bidscreen(command, bids, "--format", "csv").seconds
    yield "check", bidscreen("check", bids).seconds
    yield "train", bidscreen("train", bids, "--out", folder / "model").seconds
    yield "report", bidscreen("report", bids, "--out", folder / "report.html").seconds
    rows = pl.read_csv(bids, infer_schema=False)
    first, second = rows["bidder_id"].head(2)
    yield "groups --suspect", bidscreen("groups", bids, "--suspect", first, "--suspect", second).seconds
    with_one_firm_everywhere(rows).write_csv(bids)
    yield "firms, one in every tender", bidscreen("firms", bids, "--format", "csv").seconds


def with_one_firm_everywhere(rows: pl.DataFrame) -> pl.DataFrame:
    """The same firm makes each tender's last bid."""
    is_last, firm = pl.col("tender_id").is_last_distinct(), pl.lit("Everywhere 1")
    return rows.with_columns(pl.when(is_last).then(firm).otherwise(c).alias(c) for c in ("bidder_id", "bidder_name"))


def on_kafka(folder: Path, tenders: int, where: Deployment) -> Iterator[tuple[str, float]]:
    bids = folder / "bids.csv"
    bidscreen("simulate", "--tenders", tenders, out=bids)  # without labels, so that retraining is all replay
    yield "publish", where.command("publish", bids).seconds
    yield "tail", where.command("tail", "tenders.opened", "--until-end", out=folder / "openings.jsonl").seconds
    where.drain("featurizer")
    yield "audit", where.command("audit", "--market", "simulated").seconds
    with where.start("trainer"):
        where.command("retrain")  # the first also sends the history again
        yield "retrain", where.command("retrain").seconds
    yield "publications", where.command("publications").seconds
    record = folder / f"record-{tenders}"
    yield "export", where.command("export", "--out", record).seconds
    yield "import", Deployment(where.brokers).command("import", record).seconds
    yield "withdraw", where.command("withdraw", "--market", "simulated").seconds


def post(port: int, path: str, body: bytes) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    connection.close()
    if response.status != 200:
        raise ConnectionError(f"{path}: {response.status} {answer!r}")


def opening(bids: int) -> bytes:
    amounts = 1e5 * np.random.default_rng(bids).lognormal(0, 0.1, bids)
    return json.dumps({"tender_id": "1", "bids": [{"amount": amount} for amount in amounts]}).encode()


def on_gateway(openings: list[bytes], where: Deployment) -> dict[str, list[float]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with where.start("gateway", "--http", f"127.0.0.1:{port}"):
        for _ in range(100):
            try:
                post(port, "/v1/screen", opening(5))
                break
            except ConnectionError:  # it is starting
                time.sleep(0.1)
        bodies = {"/v1/openings": [b"\n".join(openings[: n // 10]) for n in SIZES], "/v1/screen": map(opening, BIDS)}
        return {f"POST {path}": [seconds(partial(post, port, path, b)) for b in bodies[path]] for path in bodies}


def run(bench: Bench) -> Iterator[Row]:
    times: dict[str, list[float]] = {}
    with cores(2), kafka(bench.scratch / "kafka") as brokers:
        for tenders in SIZES:
            for name, took in (
                *on_files(bench.scratch, tenders),
                *on_kafka(bench.scratch, tenders, Deployment(brokers)),
            ):
                times.setdefault(name, []).append(took)
        times |= on_gateway((bench.scratch / "openings.jsonl").read_bytes().splitlines(), Deployment(brokers))
    for name, (small, usual, large) in times.items():
        print(f"growth: {name}: {small:.4f} s, {usual:.4f} s and {large:.4f} s", file=sys.stderr)
        factor = 12**4 if name == "POST /v1/screen" else 12  # its job is every subgroup of four bids
        yield Row(f"{name}, ten times the usual size", large, factor * usual, f"{factor:,} x the usual", 1)
