"""Our commands and services on topics of their own."""

import os
import time
import uuid
from pathlib import Path

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

from frame import bidscreen, program
from pipeline.feeder import PARTITIONS
from process import Process, Usage

INPUTS = {"featurizer": "tenders.opened", "scorer": "features", "markets": "scores"}


def committed(group: Consumer, partitions: list[TopicPartition]) -> list[int] | None:
    """A group's offsets, or None while a new broker is still setting up their topic."""
    try:
        return [max(0, p.offset) for p in group.committed(partitions)]
    except KafkaException as error:
        if error.args[0].code() in (KafkaError.NOT_COORDINATOR, KafkaError.COORDINATOR_LOAD_IN_PROGRESS):
            return None
        raise


class Deployment:
    def __init__(self, brokers: str) -> None:
        self.brokers, self.prefix = brokers, f"bench-{uuid.uuid4().hex[:8]}."
        self.options = "--brokers", brokers, "--prefix", self.prefix, "--log-level", "warn"

    def command(self, *args: object, out: Path = Path(os.devnull)) -> Usage:
        return bidscreen(*args, *self.options, out=out)

    def pin(self, model: Path) -> None:
        self.command("models", "pin", "--file", model, "--all-markets")

    def start(self, *args: object) -> Process:
        return Process(program("cmd/bidscreen"), "run", *args, *self.options)

    def wait_for(self, service: str, workers: list[Process]) -> int:
        """Wait until a service has committed all that is on its input topic, and count those events."""
        group = Consumer({"bootstrap.servers": self.brokers, "group.id": self.prefix + service})
        partitions = [TopicPartition(self.prefix + INPUTS[service], p) for p in range(PARTITIONS)]
        ends = [group.get_watermark_offsets(p)[1] for p in partitions]
        while committed(group, partitions) != ends:
            if any(worker.parent.poll() is not None for worker in workers):
                raise ChildProcessError(f"a worker of {service} has ended")
            time.sleep(0.05)
        group.close()
        return sum(ends)

    def rewind(self, service: str) -> None:
        """Have a stopped service deal with its whole input again."""
        group = Consumer({"bootstrap.servers": self.brokers, "group.id": self.prefix + service})
        starts = [TopicPartition(self.prefix + INPUTS[service], p, 0) for p in range(PARTITIONS)]
        group.commit(offsets=starts, asynchronous=False)
        group.close()

    def drain(self, service: str) -> Usage:
        """Run one worker until it has dealt with its backlog."""
        with self.start(service) as worker:
            self.wait_for(service, [worker])
            return worker.stop()
