"""A worker of the peer: python -m pipeline.peer ROLE BROKERS PREFIX FOLDER.

The roles featurizer, scorer and flagger each read one topic and write the next, as our services do. The role fused
writes all three topics from the openings, and reads none of them back.
"""

import gc
import signal
import sys
import time
import zlib
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from confluent_kafka import Consumer, KafkaException, Producer

from forest.runtime import onnx_runtime
from pipeline.events import ASSESSMENT, FEATURES, FLAG, OPENING, SCORE, SCORE_END, Event, read_features, read_opening
from screen import judge
from screens.port import SPD, Floats

BATCH = 2_000
COMMIT_EVERY = 0.2
Messages = Sequence[Any]


class Worker:
    """Each step takes openings that hold their own bytes, under "bytes", and adds what it learns to them."""

    def __init__(self, brokers: str, prefix: str, folder: Path) -> None:
        self.prefix, self.model, self.kept = prefix, judge.Model(folder), judge.scratch()
        self.forest = onnx_runtime(self.model.nodes, np.full((1, judge.LEARNED_FROM), np.nan, np.float32))
        self.versions: dict[bytes, str] = {}
        self.standing: set[bytes] = set()
        self.failures: list[object] = []
        self.producer = Producer(
            {
                "bootstrap.servers": brokers,
                "acks": "all",
                "partitioner": "murmur2_random",
                "compression.type": "lz4",
                "linger.ms": 100,  # flush ends the wait
                "socket.nagle.disable": True,
                "delivery.report.only.error": True,
                "on_delivery": lambda error, _: self.failures.append(error),
            }
        )

    def featurize(self, messages: Messages) -> tuple[list[Event], Floats]:
        tenders, amounts = [], []
        for message in messages:
            value = message.value()
            stream = OPENING.open(value)
            t = read_opening(stream)
            t["added"] = stream.read()
            t["version"] = f"0-{message.offset():019}-{zlib.crc32(value):016x}-{0:012}"
            amounts.append([b["amount"] for b in t["bids"] if b["bid_status"] not in ("withdrawn", "invited")])
            t["obstacle"] = "" if len(amounts[-1]) > 1 else "too few bids"
            tenders.append(t)
        full, starts = np.empty((len(tenders), judge.PREDICTORS)), np.array([0, *accumulate(map(len, amounts))])
        judge.predictors(np.array([a for some in amounts for a in some], float), starts, self.kept, full)
        produce, topic = self.producer.produce, self.prefix + "features"
        for message, t, row in zip(messages, tenders, full, strict=True):
            produce(topic, FEATURES.write(t, t["bytes"]) + row.tobytes() + t["added"], message.key())
        return tenders, full

    def score(self, tenders: list[Event], full: Floats) -> list[Event]:
        scores = self.model.scores(np.ravel(self.forest(judge.forest_rows(full))).astype(float))
        produce, topic, threshold = self.producer.produce, self.prefix + "scores", self.model.threshold
        for t, score, spread in zip(tenders, scores.tolist(), full[:, SPD].tolist(), strict=True):
            if t["obstacle"]:
                t["status"], t["reasons"] = "not-assessable", [t["obstacle"]]
            else:
                t["status"], t["score"], t["threshold"] = "clear", score, threshold
                if score > threshold:
                    t["status"], t["reasons"] = "flagged", [f"the bids lie within {spread:.1%} of each other"]
            produce(topic, ASSESSMENT.write(t, t["bytes"]) + t["added"] + SCORE_END, t["market"])
        return tenders

    def flag(self, tenders: list[Event]) -> None:
        for t in tenders:
            key = f"tender|{t['market']}|{t['tender_id']}|{t['lot_id']}".encode()
            if t["version"] <= self.versions.get(key, ""):
                continue
            self.versions[key] = t["version"]
            if t["status"] == "flagged":
                self.standing.add(key)
            elif key in self.standing:
                self.standing.remove(key)
                t["status"] = "withdrawn"
            else:
                continue
            self.producer.produce(self.prefix + "flags", FLAG.write(t | {"kind": "tender"}), key)

    def scorer(self, messages: Messages) -> None:
        tenders, packed = zip(*(read_features(message.value()) for message in messages), strict=True)
        self.score(list(tenders), np.frombuffer(bytearray().join(packed)).reshape(len(packed), -1))

    def roles(self) -> dict[str, tuple[str, Callable[[Messages], object]]]:
        return {
            "featurizer": ("tenders.opened", self.featurize),
            "scorer": ("features", self.scorer),
            "flagger": ("scores", lambda messages: self.flag([SCORE.decode(m.value()) for m in messages])),
            "fused": ("tenders.opened", lambda messages: self.flag(self.score(*self.featurize(messages)))),
        }


def main(role: str, brokers: str, prefix: str, folder: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    worker = Worker(brokers, prefix, Path(folder))
    topic, handle = worker.roles()[role]
    consumer = Consumer(
        {
            "bootstrap.servers": brokers,
            "group.id": prefix + role,
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
            "isolation.level": "read_committed",
            "fetch.queue.backoff.ms": 10,
            "heartbeat.interval.ms": 500,
            "socket.nagle.disable": True,
        }
    )
    consumer.subscribe([prefix + topic])
    gc.disable()  # nothing here makes a cycle
    committed = time.monotonic()
    while True:
        if (first := consumer.poll(0.1)) is None:
            continue
        handle([first, *consumer.consume(BATCH, 0)])  # whatever has come, with no wait for more
        worker.producer.flush()
        if worker.failures:
            raise KafkaException(worker.failures[0])
        if time.monotonic() - committed > COMMIT_EVERY:
            consumer.commit(asynchronous=True)
            committed = time.monotonic()


if __name__ == "__main__":
    main(*sys.argv[1:])
