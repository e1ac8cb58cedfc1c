"""The pipelines that are compared, and the markets that they are given."""

import csv
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from confluent_kafka.admin import AdminClient
from confluent_kafka.cimpl import NewTopic

from frame import ROOT, bidscreen
from pipeline.deployment import Deployment
from pipeline.feeder import PARTITIONS, Feeder, reading, records
from process import Process
from screen import judge

OURS, WORKERS, FUSED = "ours", "Python, 3 workers", "Python, fused"
ROLES = {WORKERS: ("featurizer", "scorer", "flagger"), FUSED: ("fused", "fused")}


class Market:
    """Simulated tenders as events in the order of their ids, and the keys of those that the forest clearly flags."""

    def __init__(self, brokers: str, folder: Path, name: str, tenders: int, cartels: int) -> None:
        bids, scores, staging = folder / "bids.csv", folder / "scores.csv", Deployment(brokers)
        bidscreen("simulate", "--tenders", tenders, "--cartels", cartels, out=bids)
        bids.write_bytes(bids.read_bytes().replace(b"\nsimulated,", f"\n{name},".encode()))
        staging.command("publish", bids)
        self.openings = records(brokers, staging.prefix + "tenders.opened", tenders)
        bidscreen("screen", bids, "--model", folder / "model", "--format", "csv", out=scores)
        threshold = judge.Model(folder).threshold
        with scores.open(newline="", encoding="utf-8") as file:
            self.flagged = {
                f"{row['market']}|{row['tender_id']}|".encode()
                for row in csv.DictReader(file)
                if row["status"] == "flagged"
                and abs(float(row["threshold"]) - threshold) < 1e-9
                and float(row["score"]) > threshold + 0.002
            }


@contextmanager
def deployed(side: str, where: Deployment, folder: Path) -> Iterator[Feeder]:
    """One side's workers, with the model in the folder."""
    brokers, prefix = where.brokers, where.prefix
    admin = AdminClient({"bootstrap.servers": brokers})
    kept = {"retention.ms": "-1"}
    topics = [NewTopic(prefix + t, PARTITIONS, config=kept) for t in ("tenders.opened", "features", "scores", "flags")]
    for creation in admin.create_topics(topics).values():
        creation.result()
    with ExitStack() as stack:
        if side == OURS:
            where.pin(folder / "model")
            stack.enter_context(where.start("featurizer", "scorer", "markets"))
        else:
            os.environ["PYTHONPATH"] = str(ROOT / "bench")
            for role in ROLES[side]:
                stack.enter_context(Process(sys.executable, "-m", "pipeline.peer", role, brokers, prefix, folder))
        yield Feeder(brokers, prefix, stack.enter_context(reading(brokers, prefix + "flags")))
