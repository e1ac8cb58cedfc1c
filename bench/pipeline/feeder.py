"""What feeds a pipeline and watches its flags, the same for every side."""

import os
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition

from frame import ROOT, DisagreementError
from pipeline.events import tender_of

PARTITIONS = 4
PATIENCE = 60  # seconds
# With a small heap the broker's collector stops it for 30 ms every few seconds, and that is every side's p99.
JVM_FLAGS = "-Xms4g -Xmx4g -Xmn3g -XX:+UseG1GC -XX:+AlwaysPreTouch"
Record = tuple[bytes, bytes]


@contextmanager
def kafka(folder: Path) -> Iterator[str]:
    """The address of a node of Apache Kafka that lasts as long as the block."""
    script, env = ROOT / ".ci" / "kafka", os.environ | {"KAFKA_JVM_FLAGS": JVM_FLAGS}
    brokers = subprocess.run([script, "start", folder], check=True, env=env, stdout=subprocess.PIPE, text=True).stdout
    try:
        yield brokers.strip()
    finally:
        subprocess.run([script, "stop", folder], check=True)


@contextmanager
def reading(brokers: str, topic: str) -> Iterator[Any]:
    consumer = Consumer({"bootstrap.servers": brokers, "group.id": "bench", "enable.auto.commit": False})
    consumer.assign([TopicPartition(topic, p, OFFSET_BEGINNING) for p in range(PARTITIONS)])
    try:
        yield consumer
    finally:
        consumer.close()


def records(brokers: str, topic: str, count: int, copies: int = 1) -> list[Record]:
    """The last record of each of count tenders, in the order of their ids, once count * copies records have come."""
    found: dict[str, Record] = {}
    with reading(brokers, topic) as consumer:
        deadline = time.monotonic() + PATIENCE
        seen = 0
        while len(found) < count or seen < count * copies:
            messages = consumer.consume(10_000, 0.1)
            seen += len(messages)
            found |= {tender_of(m.value()): (m.key(), m.value()) for m in messages}
            if time.monotonic() > deadline:
                has = f"{len(found)} tenders in {seen} records"
                raise DisagreementError(f"{topic} has {has}, and should have {count} in at least {count * copies}")
    return [found[tender] for tender in sorted(found)]


class Feeder:
    """A producer of one deployment's openings, and a consumer of its flags."""

    def __init__(self, brokers: str, prefix: str, flags: Any) -> None:  # noqa: ANN401
        self.topic, self.flags = prefix + "tenders.opened", flags
        self.settings = {"bootstrap.servers": brokers, "partitioner": "murmur2_random", "socket.nagle.disable": True}

    def arrivals(self, expected: set[bytes]) -> dict[bytes, float]:
        """When the first flag on each of these tenders came."""
        came: dict[bytes, float] = {}
        deadline = time.perf_counter() + PATIENCE
        while len(came) < len(expected):
            message, now = self.flags.poll(1), time.perf_counter()
            if message is not None and (key := message.key().removeprefix(b"tender|")) in expected:
                came.setdefault(key, now)
            if now > deadline:
                raise DisagreementError(f"{len(expected) - len(came)} of {len(expected)} flags did not come")
        return came

    def backlog(self, openings: Sequence[Record], flagged: set[bytes]) -> float:
        """Seconds from a backlog's appearing to its last flag. A transaction makes it appear at once."""
        producer = Producer(
            self.settings | {"transactional.id": self.topic, "compression.type": "lz4", "linger.ms": 50}
        )
        producer.init_transactions()
        producer.begin_transaction()
        for i, (key, value) in enumerate(openings, 1):
            producer.produce(self.topic, value, key)
            if i % 50_000 == 0:
                producer.flush()
        producer.flush()
        start = time.perf_counter()
        producer.commit_transaction()
        return max(self.arrivals(flagged & {key for key, _ in openings}).values()) - start

    def paced(self, openings: Sequence[Record], flagged: set[bytes], rate: int) -> list[float]:
        """The seconds from when each flagged tender was due to be sent until its flag came."""
        producer = Producer(self.settings | {"linger.ms": 0})
        producer.list_topics(self.topic)
        start = time.perf_counter() + 0.2
        due = {key: start + i / rate for i, (key, _) in enumerate(openings)}

        def send() -> None:
            for key, value in openings:
                time.sleep(max(0, due[key] - time.perf_counter()))
                producer.produce(self.topic, value, key)
            producer.flush()

        sender = threading.Thread(target=send)
        sender.start()
        came = self.arrivals(flagged & due.keys())
        sender.join()
        return [at - due[key] for key, at in came.items()]
