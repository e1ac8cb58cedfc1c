"""What a tender costs each service and topic on Apache Kafka, and two workers against one. There is no peer."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

from frame import Bench, Row, bidscreen, cores, paired
from pipeline.deployment import INPUTS, Deployment
from pipeline.feeder import kafka
from process import Usage
from screen import judge

TENDERS = 200_000


def tell(what: str, used: Usage) -> None:
    figures = f"{1e6 * used.cpu / TENDERS:.1f} µs of CPU a tender, {used.peak / 1e6:.0f} MB at the peak"
    print(f"sizing: {what}: {figures}", file=sys.stderr)


def stored(data: Path, topic: str) -> int:
    return sum(segment.stat().st_size for segment in data.glob(f"{topic}-*/*.log"))


def seconds_with(count: int, service: str, where: Deployment) -> float:
    """The seconds an event, where so many workers of one thread each start and deal with the whole input again."""
    where.rewind(service)
    with patch.dict(os.environ, GOMAXPROCS="1"), ExitStack() as stack:
        start = time.perf_counter()
        events = where.wait_for(service, [stack.enter_context(where.start(service)) for _ in range(count)])
        return (time.perf_counter() - start) / events


def run(bench: Bench) -> Iterator[Row]:
    with cores(2), kafka(bench.scratch / "kafka") as brokers:
        where, bids = Deployment(brokers), bench.scratch / "bids.csv"
        judge.train(bench.scratch)
        where.pin(bench.scratch / "model")
        bidscreen("simulate", "--tenders", TENDERS, "--cartels", 12, out=bids)
        tell("publish", where.command("publish", bids))
        for service in INPUTS:
            tell(service, where.drain(service))
        for topic in (*INPUTS.values(), "flags", "profiles"):
            size = stored(bench.scratch / "kafka" / "data", where.prefix + topic) / TENDERS
            print(f"sizing: {topic}: {size:.0f} bytes a tender", file=sys.stderr)
        with where.start("trainer") as trainer:
            where.command("retrain")
            tell("trainer", trainer.stop())
        for service in ("scorer", "featurizer"):
            for two, one in paired(partial(seconds_with, 2, service, where), partial(seconds_with, 1, service, where)):
                yield Row(f"Two workers of the {service}, an event", two, one, "one worker", 1)
