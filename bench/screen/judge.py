"""What the peers of `screen` and of the pipeline share: predictors for tenders of any size, and our model."""

import math
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from forest.nodes import NODE
from frame import DisagreementError, agree, bidscreen, program
from screens import port
from screens.port import Floats, jit

PREDICTORS, LEARNED_FROM = 81, 77  # the default model leaves out the last four
BUDGET = 0.05


@jit
def predictors(amounts: Floats, starts: NDArray[np.int64], kept: Floats, out: Floats) -> None:
    """Fill a row of out for the amounts from each start to the next. Kept is scratch, as for port.predictors."""
    room, values, state = np.empty(200), np.empty((9, 2 * port.BLOCK + 8)), np.empty((9, 8))
    for t in range(len(starts) - 1):
        n, row = starts[t + 1] - starts[t], out[t]
        row[:] = math.nan
        if n == 1:
            row[77], row[80] = amounts[starts[t]], 1
        if not 2 <= n <= len(room):
            continue
        port.sort_into(room[:n], amounts[starts[t] : starts[t + 1]])
        port.whole(room[:n], row)
        for size in range(3, min(n, 4) + 1):
            port.subgroups(room[:n], size, values, kept, state, row)


def scratch() -> Floats:
    return np.empty((9, 1_000_008))


@jit
def round_into(full: Floats, rows: NDArray[np.float32]) -> None:
    """Keep 20 bits, as screens.Round does."""
    bits, rounded = full.view(np.uint64), np.empty(1)
    rounded_bits = rounded.view(np.uint64)
    for t in range(rows.shape[0]):
        for i in range(rows.shape[1]):
            rounded_bits[0] = (bits[t, i] + np.uint64(1 << 32)) >> np.uint64(33) << np.uint64(33)
            rows[t, i] = np.rint(full[t, i] * 2.0**30) * 2.0**-30 if abs(full[t, i]) < 2.0**-10 else rounded[0]


def forest_rows(full: Floats) -> NDArray[np.float32]:
    rows = np.empty((len(full), LEARNED_FROM), np.float32)
    round_into(full, rows)
    return rows


def train(folder: Path) -> None:
    """Train a model with the default settings on a simulated market, and unpack it in the folder."""
    labelled = folder / "labelled.csv"
    bidscreen("simulate", "--tenders", 5_000, "--cartels", 12, "--seed", 2, "--labels", out=labelled)
    # The peers compute the screens and judge no prices, so the forest is grown without those.
    bidscreen("train", labelled, "--predictors", "M4", "--out", folder / "model")
    subprocess.run([program("bench/screen"), folder], check=True)


class Model:
    """The model that train left in a folder."""

    def __init__(self, folder: Path) -> None:
        self.nodes = np.fromfile(folder / "nodes", NODE)
        self.competitive, held_back = np.fromfile(folder / "competitive"), np.fromfile(folder / "held_back")
        self.edges = np.concatenate([[0], self.competitive, [1]])
        self.threshold = float(self.scores(held_back[-int((len(held_back) + 1) * BUDGET)]))

    def scores(self, votes: ArrayLike) -> Floats:
        """The share of competitive tenders below each vote."""
        below = np.searchsorted(self.competitive, np.clip(votes, 0, 1))
        low, high = self.edges[below], self.edges[below + 1]
        return np.asarray((below + (votes - low) / np.maximum(high - low, 1e-300)) / (len(self.competitive) + 1))

    def check(self, ours: Floats, thresholds: Floats, peer: Floats) -> None:
        """Compare the scores of all tenders but the few that our model leaves to its starter, which the peers lack."""
        compared = np.isnan(ours) | (np.abs(thresholds - self.threshold) < 1e-9)
        if compared.mean() < 0.99:
            raise DisagreementError(f"the forest scored only {compared.mean():.1%} of the tenders")
        agree("scores", ours[compared], peer[compared], 0.01)
        differ = (ours[compared] > self.threshold) != (peer[compared] > self.threshold)
        agree("the share of tenders that only one side flags", 0, differ.mean(), 1e-4)
