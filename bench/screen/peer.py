"""A bids file to a file of scores with pandas, the Numba port and scikit-learn."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree._tree import NODE_DTYPE

from forest.nodes import Nodes, trees_of
from screen import judge

BATCH = 4_096  # small enough to stay in the cache while every tree reads it


def scikit_learn(nodes: Nodes) -> Any:  # noqa: ANN401
    """A forest of scikit-learn's that holds our trees."""
    trees = trees_of(nodes)
    forest = RandomForestClassifier(len(trees), bootstrap=False).fit(np.eye(2, judge.LEARNED_FROM), [0, 1])
    for estimator, tree in zip(forest.estimators_, trees, strict=True):
        theirs = np.zeros(len(tree), NODE_DTYPE)
        theirs["left_child"], theirs["right_child"], theirs["feature"] = tree["left"], tree["right"], tree["predictor"]
        theirs["threshold"], theirs["missing_go_to_left"] = tree["threshold"], tree["undefined_left"]
        shares = np.stack([1 - tree["share"], tree["share"]], axis=1).astype(float)[:, None]
        make, arguments, _ = estimator.tree_.__reduce__()
        estimator.tree_ = make(*arguments)  # only an empty tree makes room for the nodes that it is given
        estimator.tree_.__setstate__({"max_depth": 0, "node_count": len(tree), "nodes": theirs, "values": shares})
    return forest


class Screen:
    def __init__(self, model: judge.Model) -> None:
        self.model, self.forest = model, scikit_learn(model.nodes)

    def __call__(self, bids: Path, out: Path) -> None:
        table = pd.read_csv(bids, engine="pyarrow", usecols=["tender_id", "amount"])
        codes, ids = pd.factorize(table["tender_id"])
        amounts = table["amount"].to_numpy()[np.argsort(codes, kind="stable")]
        counts = np.bincount(codes)
        starts = np.concatenate([[0], np.cumsum(counts)])
        votes, full, kept = np.empty(len(ids)), np.empty((BATCH, judge.PREDICTORS)), judge.scratch()
        for first in range(0, len(ids), BATCH):
            part = starts[first : first + BATCH + 1]
            judge.predictors(amounts, part, kept, full)
            votes[first : first + BATCH] = self.forest.predict_proba(judge.forest_rows(full[: len(part) - 1]))[:, 1]
        scores = np.where(counts > 1, self.model.scores(votes), np.nan)
        status = pd.Categorical.from_codes(
            (scores > self.model.threshold) + 2 * (counts < 2), ["clear", "flagged", "not-assessable"]
        )
        results = pd.DataFrame({"tender_id": ids, "status": status, "score": scores})
        pyarrow.csv.write_csv(pa.Table.from_pandas(results), out)
