"""A saved recommender through the command, the stream and HTTP. There is no peer."""

import csv
import http.client
import json
import socket
import statistics
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import polars as pl

from frame import DisagreementError, bidscreen, program
from pipeline.feeder import PATIENCE, records
from process import Process

REQUESTS = 300


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def ask(connection: http.client.HTTPConnection, path: str, body: str | None = None) -> bytes:
    connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    if response.status != 200:
        raise ConnectionError(f"{path} answered {response.status}: {answer!r}")
    return answer


def await_ready(address: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(ConnectionError), closing(http.client.HTTPConnection(address)) as connection:
            ask(connection, "/readyz")
            return
        time.sleep(0.05)
    raise DisagreementError(f"nothing became ready at {address}")


def over_http(address: str, events: list[str]) -> tuple[float, list[str]]:
    """The median seconds of a request, and the companies of the lists, one list after the other."""
    times, companies = [], []
    with closing(http.client.HTTPConnection(address)) as connection:
        for event in events:
            start = time.perf_counter()
            answer = ask(connection, "/v1/recommend", event)
            times.append(time.perf_counter() - start)
            companies += [company["company_id"] for company in json.loads(answer)["companies"]]
    return statistics.median(times), companies


def serve(name: str, model: Path, notices: Path, successor: Path | None = None) -> None:
    """Print the figures of a file with a line for each notice. The command and HTTP must give the same lists.

    The worker's peak includes its change to the successor.
    """
    folder, lines = model.parent, notices.read_text(encoding="utf-8").splitlines(keepends=True)
    (folder / "one.csv").write_text("".join(lines[:2]), encoding="utf-8")
    one = bidscreen("recommend", folder / "one.csv", "--model", model)
    whole = bidscreen("recommend", notices, "--model", model, "--format", "csv", out=folder / "lists.csv")

    brokers, gateway, probes, binary = free_address(), free_address(), free_address(), program("cmd/bidscreen")
    run, at = (binary, "run", "--log-level", "warn"), ("--brokers", brokers)
    with Process(*run, "gateway", "--kafka-listen", brokers, "--http", gateway, "--data-dir", folder / name):
        await_ready(gateway)
        bidscreen("models", "pin", "--file", model, "--all-markets", *at)
        with Process(*run, "recommender", "--http", probes, *at) as worker:
            await_ready(probes)
            start = time.perf_counter()
            bidscreen("publish", notices, "--kind", "notices", *at)
            records(brokers, "bidscreen.recommendations", len(lines) - 1)
            streamed = time.perf_counter() - start
            bidscreen("tail", "tenders.announced", "--until-end", *at, out=folder / "events")
            events = [json.loads(line) for line in (folder / "events").read_bytes().splitlines()[:REQUESTS]]
            request, companies = over_http(gateway, [json.dumps(event) for event in events])
            if successor:
                bidscreen("models", "pin", "--file", successor, "--all-markets", *at)
                revised = folder / "revised.csv"  # the same file would not be stored again
                pl.read_csv(notices, infer_schema=False).with_columns(pl.col("title") + " (2)").write_csv(revised)
                bidscreen("publish", revised, "--kind", "notices", *at)
                records(brokers, "bidscreen.recommendations", len(lines) - 1, copies=2)
            peak = worker.stop().peak

    listed: dict[str, list[str]] = {}
    with (folder / "lists.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            listed.setdefault(row["tender_id"], []).append(row["company_id"])
    if not companies or companies != [company for event in events for company in listed[event["tender_id"]]]:
        raise DisagreementError(f"{name}: the command and HTTP list different companies")
    print(
        f"recommender: {name}, a model of {model.stat().st_size / 1e6:.2f} MB: the command takes",
        f"{one.seconds:.3f} s for a notice and {whole.seconds:.2f} s for {len(lines) - 1:,};",
        f"the stream {streamed:.2f} s, in a worker of {peak / 1e6:.0f} MB; a request {1e3 * request:.2f} ms",
        file=sys.stderr,
    )
