"""A bids file to a file of scores with Polars, the Numba port and ONNX Runtime.

It reads only the two columns that the forest needs, and gives no reasons and no priorities.
"""

from pathlib import Path

import numpy as np
import polars as pl

from forest.nodes import Nodes
from forest.runtime import onnx_runtime
from screen import judge
from screens.port import Floats

BATCH = 4_096


class Forest:
    """Our trees in ONNX Runtime, whose walk is a fifth quicker where every undefined value goes right.

    So a split that sends them left reads a second copy of the predictors, in which they are minus infinity.
    """

    def __init__(self, nodes: Nodes) -> None:
        nodes = nodes.copy()
        nodes["predictor"][(nodes["left"] >= 0) & (nodes["undefined_left"] != 0)] += judge.LEARNED_FROM
        self.rows = np.zeros((BATCH, 2 * judge.LEARNED_FROM), np.float32)
        self.session = onnx_runtime(nodes, self.rows)

    def votes(self, full: Floats) -> Floats:
        rows = self.rows[: len(full)]
        first, second = np.hsplit(rows, 2)
        judge.round_into(full, first)
        np.fmax(first, -np.inf, out=second)
        return np.ravel(self.session(rows)).astype(float)


class Screen:
    def __init__(self, model: judge.Model) -> None:
        self.model, self.forest = model, Forest(model.nodes)

    def __call__(self, bids: Path, out: Path) -> None:
        rows = pl.scan_csv(bids, schema_overrides={"tender_id": pl.String, "amount": pl.Float64})
        tenders = rows.group_by("tender_id", maintain_order=True).agg("amount").collect()
        amounts, counts = tenders["amount"].explode().to_numpy(), tenders["amount"].list.len().to_numpy()
        starts = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        votes, full, kept = np.empty(len(counts)), np.empty((BATCH, judge.PREDICTORS)), judge.scratch()
        for first in range(0, len(counts), BATCH):
            part = starts[first : first + BATCH + 1]
            judge.predictors(amounts, part, kept, full)
            votes[first : first + BATCH] = self.forest.votes(full[: len(part) - 1])
        scores = pl.Series("score", np.where(counts > 1, self.model.scores(votes), np.nan), nan_to_null=True)
        assessed = pl.when(scores > self.model.threshold).then(pl.lit("flagged")).otherwise(pl.lit("clear"))
        status = pl.when(scores.is_null()).then(pl.lit("not-assessable")).otherwise(assessed)
        tenders.select("tender_id", status.alias("status"), scores).write_csv(out)
