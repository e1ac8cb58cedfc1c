"""Print what pkg/interaction/cnn's tests expect of it.

In bench/: python -m cnn.expected > ../pkg/interaction/cnn/testdata/pytorch.json
"""

import json

import numpy as np
import torch

from cnn import peers

SIZE, FILTERS, STEPS = 16, (8, 16, 32), 5
INK = (0.01, 0.1, 0.3, 1)


def main() -> None:
    net = peers.network(SIZE, FILTERS)
    # The test makes the same weights and pictures by the same formulas.
    index = np.arange(sum(p.numel() for p in net.parameters()), dtype=np.float64)
    peers.fill(net, (0.25 * np.sin(index**2)).astype(np.float32))
    waves = np.abs(np.sin(np.arange(len(INK) * SIZE**2, dtype=np.float64) ** 2)).reshape(-1, 1, SIZE, SIZE)
    ink = np.reshape(INK, (-1, 1, 1, 1))
    pictures = np.where(waves < ink, 1 - waves, 0).astype(np.float32)
    before = peers.torch_logits(net)(pictures)
    peers.train(net, pictures, np.arange(len(INK), dtype=np.float32) % 2, epochs=STEPS, batch=len(INK))
    after = peers.torch_logits(net)(pictures)
    shape = {"size": SIZE, "filters": FILTERS}
    expected = {"torch": torch.__version__, "shape": shape, "ink": INK, "steps": STEPS}
    print(json.dumps(expected | {"before": before.tolist(), "after": after.tolist()}))


if __name__ == "__main__":
    main()
