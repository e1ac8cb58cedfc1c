"""Openings to flags on Apache Kafka, beside confluent-kafka, fastavro, the Numba port and ONNX Runtime."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from frame import RUNS, Bench, Row, agree, cores
from pipeline.deployment import Deployment
from pipeline.events import SCORE, read_features
from pipeline.feeder import kafka, records
from pipeline.sides import FUSED, OURS, WORKERS, Market, deployed
from screen import judge
from screens.port import Floats

BACKLOG, RATE = 100_000, 500
WARM_UP, PACED = 2_000, 5_000  # tenders of the second market
SIDES = (WORKERS, OURS, FUSED)  # each peer runs next to ours, before it and after it by turns
# The broker's compiler takes a core for its first minute of work, which would count against the sides that come first.
WARMING = (OURS, FUSED, OURS, OURS)
TARGETS = {WORKERS: (4, 2), FUSED: (2, 1)}  # for throughput and for p99


class Trial:
    """One side's results on the first tenders, its latencies on the next, and its seconds for a backlog."""

    def __init__(self, side: str, brokers: str, folder: Path, small: Market, large: Market) -> None:
        where, first, rest = Deployment(brokers), small.openings[:WARM_UP], small.openings[WARM_UP:]
        with deployed(side, where, folder) as feeder:
            feeder.backlog(first[: WARM_UP // 2], small.flagged)
            feeder.paced(first[WARM_UP // 2 :], small.flagged, RATE)
            self.predictors, self.scores, self.thresholds = results(brokers, where.prefix)
            self.latencies = feeder.paced(rest, small.flagged, RATE)
            self.seconds = feeder.backlog(large.openings, large.flagged)


def results(brokers: str, prefix: str) -> tuple[Floats, Floats, Floats]:
    features = records(brokers, prefix + "features", WARM_UP)
    scores = [SCORE.decode(value) for _, value in records(brokers, prefix + "scores", WARM_UP)]
    predictors = np.array([np.frombuffer(read_features(value)[1]) for _, value in features])
    return predictors, np.array([s["score"] for s in scores], float), np.array([s["threshold"] for s in scores], float)


def compare(trials: dict[str, Trial], folder: Path) -> Iterator[Row]:
    for side, trial in trials.items():
        p50, p99 = 1e3 * np.quantile(trial.latencies, [0.5, 0.99])
        figures = f"p50 {p50:.1f} ms and p99 {p99:.1f} ms of {len(trial.latencies):,} flags"
        print(f"pipeline: {side}: {BACKLOG / trial.seconds:,.0f} tenders a second; {figures}", file=sys.stderr)
    ours = trials[OURS]
    for side, (throughput, latency) in TARGETS.items():
        peer = trials[side]
        agree("predictors", ours.predictors, peer.predictors)
        judge.Model(folder).check(ours.scores, ours.thresholds, peer.scores)
        our_seconds, peer_seconds = ours.seconds / BACKLOG, peer.seconds / BACKLOG
        yield Row("Openings to flags, a tender of a backlog", our_seconds, peer_seconds, side, throughput)
        our_p99, peer_p99 = (float(np.quantile(trial.latencies, 0.99)) for trial in (ours, peer))
        yield Row(f"Openings to flags, p99 at {RATE} a second", our_p99, peer_p99, side, latency)


def run(bench: Bench) -> Iterator[Row]:
    folder = bench.scratch
    with cores(2), kafka(folder / "kafka") as brokers:
        judge.train(folder)
        # The forest scores only the market that it was trained on, and the default one.
        small = Market(brokers, folder, "default", WARM_UP + PACED, 20)
        large = Market(brokers, folder, "simulated", BACKLOG, 12)
        for side in WARMING:
            Trial(side, brokers, folder, small, large)
        for turn in range(RUNS):
            order = SIDES[::-1] if turn % 2 else SIDES
            yield from compare({side: Trial(side, brokers, folder, small, large) for side in order}, folder)
