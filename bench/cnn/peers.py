"""The network of pkg/interaction/cnn in PyTorch and in ONNX Runtime, each on one thread."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import nn

Floats = NDArray[np.float32]
HIDDEN = 32

torch.set_num_threads(1)


def network(size: int, filters: Sequence[int], dropout: float = 0) -> nn.Sequential:
    """Pooling goes before ReLU, which gives the same values for less work."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise([1, *filters]):
        layers += [nn.Conv2d(inputs, outputs, 3, padding=1, bias=False), nn.MaxPool2d(2), nn.ReLU()]
    features = (size >> len(filters)) ** 2 * filters[-1]
    layers += [nn.Flatten(), nn.Dropout(dropout), nn.Linear(features, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 1)]
    return nn.Sequential(*layers, nn.Flatten(0))


def fill(net: nn.Sequential, weights: Floats) -> None:
    """Set the weights from the order of cnn.New, in which channels come last."""
    *convolutions, dense, dense_bias, output, output_bias = net.parameters()
    sizes = [p.numel() for p in net.parameters()]
    parts = iter(torch.from_numpy(weights).split(sizes))
    with torch.no_grad():
        for p in convolutions:
            p.copy_(next(parts).view(len(p), 3, 3, -1).permute(0, 3, 1, 2))
        dense.copy_(next(parts).view(-1, len(convolutions[-1]), HIDDEN).permute(2, 1, 0).reshape(HIDDEN, -1))
        for p in dense_bias, output, output_bias:
            p.copy_(next(parts).view_as(p))


def train(net: nn.Sequential, pictures: Floats, labels: Floats, epochs: int, batch: int) -> None:
    net.to(memory_format=torch.channels_last).train()
    x, y = torch.from_numpy(pictures), torch.from_numpy(labels)
    optimiser = torch.optim.Adam(net.parameters(), fused=True)
    for _ in range(epochs):
        for rows in torch.randperm(len(x)).split(batch):
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(net(x[rows]), y[rows]).backward()
            optimiser.step()


def torch_logits(net: nn.Sequential) -> Callable[[Floats], Floats]:
    net.to(memory_format=torch.channels_last).eval()

    def logits(pictures: Floats) -> Floats:
        with torch.inference_mode():
            return np.asarray(net(torch.from_numpy(pictures)).numpy(), np.float32)

    return logits


def onnx_logits(net: nn.Sequential, size: int) -> Callable[[Floats], Floats]:
    """ReLU goes before pooling here, since ONNX Runtime fuses it into the convolution."""
    weights = [
        numpy_helper.from_array(p.detach().contiguous().numpy(), f"w{i}") for i, p in enumerate(net.parameters())
    ]
    *convolutions, dense, dense_bias, output, output_bias = (w.name for w in weights)
    nodes: list[Any] = []

    def add(operator: str, *inputs: str, **attributes: int | list[int]) -> None:
        nodes.append(helper.make_node(operator, [f"x{len(nodes)}", *inputs], [f"x{len(nodes) + 1}"], **attributes))

    for convolution in convolutions:
        add("Conv", convolution, pads=[1] * 4)
        add("Relu")
        add("MaxPool", kernel_shape=[2, 2], strides=[2, 2])
    add("Flatten")
    add("Gemm", dense, dense_bias, transB=1)
    add("Relu")
    add("Gemm", output, output_bias, transB=1)
    source = helper.make_tensor_value_info("x0", TensorProto.FLOAT, ["batch", 1, size, size])
    result = helper.make_tensor_value_info(f"x{len(nodes)}", TensorProto.FLOAT, ["batch", 1])
    graph = helper.make_graph(nodes, "cnn", [source], [result], weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return lambda pictures: np.asarray(session.run(None, {"x0": pictures})[0][:, 0], np.float32)
