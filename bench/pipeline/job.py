"""Openings to flags on Apache Kafka, beside confluent-kafka, fastavro, the Numba port and ONNX Runtime."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from frame import Bench, Row, agree, cores
from pipeline.deployment import Deployment
from pipeline.events import SCORE, read_features
from pipeline.feeder import kafka, records
from pipeline.sides import FUSED, OURS, WORKERS, Market, deployed
from screen import judge
from screens.port import Floats

BACKLOG, RATE = 100_000, 500
WARM_UP, PACED = 2_000, 5_000  # tenders of the second market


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


def run(bench: Bench) -> Iterator[Row]:
    with cores(2), kafka(bench.scratch / "kafka") as brokers:
        judge.train(bench.scratch)
        small, large = Market(brokers, bench.scratch, WARM_UP + PACED, 20), Market(brokers, bench.scratch, BACKLOG, 12)
        with deployed(OURS, Deployment(brokers), bench.scratch) as feeder:  # the broker's compiler needs this
            feeder.backlog(large.openings, large.flagged)
            feeder.paced(small.openings, small.flagged, 2 * RATE)
        trials = {side: Trial(side, brokers, bench.scratch, small, large) for side in (OURS, WORKERS, FUSED)}
    for side, trial in trials.items():
        p50, p99 = 1e3 * np.quantile(trial.latencies, [0.5, 0.99])
        figures = f"p50 {p50:.1f} ms and p99 {p99:.1f} ms of {len(trial.latencies):,} flags"
        print(f"pipeline: {side}: {BACKLOG / trial.seconds:,.0f} tenders a second; {figures}", file=sys.stderr)
    ours = trials.pop(OURS)
    for side, peer in trials.items():
        agree("predictors", ours.predictors, peer.predictors)
        judge.Model(bench.scratch).check(ours.scores, ours.thresholds, peer.scores)
        yield Row("Openings to flags, a tender of a backlog", ours.seconds / BACKLOG, peer.seconds / BACKLOG, side, 5)
        our_p99, peer_p99 = (float(np.quantile(trial.latencies, 0.99)) for trial in (ours, peer))
        yield Row(f"Openings to flags, p99 at {RATE} a second", our_p99, peer_p99, side, 2)
