"""Loads an exported network's weights back into torch, so that training can go on from a shipped model."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn

from recognition.training.networks import Conv

ROW_LENGTH = 2.0  # About what training leaves. Under batch norm it changes nothing but the size of a step.


def thaw(network: nn.Module, path: Path, examples: Tensor) -> None:
    """Make a Detector or an Embedder compute what the file does, whether that is quantised or not.

    Exporting folds batch norm into the weights. It is unfolded again on `examples`, a batch like those to be learnt.
    """
    layers = _layers(path, examples[:1])
    pending: list[Tensor] = []  # The scale and shift that the next batch norm has to give.

    def unfold(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        assert isinstance(norm, nn.BatchNorm1d | nn.BatchNorm2d)
        scale, shift = pending.pop(0)
        variance, mean = torch.var_mean(inputs[0].transpose(0, 1).flatten(1), dim=1)
        state = {"weight": scale * (variance + norm.eps).sqrt(), "bias": scale * mean + shift}
        norm.load_state_dict(norm.state_dict() | state | {"running_mean": mean, "running_var": variance})

    with torch.no_grad():
        own = [module for module in network.modules() if isinstance(module, Conv | nn.Linear | nn.Conv2d)]
        for module, (weight, bias) in zip(own, layers, strict=True):
            if isinstance(module, nn.Conv2d):
                module.load_state_dict({"weight": weight, "bias": bias})
                continue
            rows = weight.movedim(1, -1).flatten(1)
            scale = rows.norm(dim=1).clamp(min=1e-8) / ROW_LENGTH
            (module.matrix if isinstance(module, Conv) else module.weight).copy_(rows / scale[:, None])
            pending.append(torch.stack([scale, bias]))
        norms = [module for module in network.modules() if isinstance(module, nn.BatchNorm1d | nn.BatchNorm2d)]
        hooks = [norm.register_forward_pre_hook(unfold) for norm in norms]
        network.eval()(examples)
    for hook in hooks:
        hook.remove()


def _layers(path: Path, examples: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Each layer's weight and bias. ONNX Runtime works them out, as the file may hold them scaled or reshaped."""
    model = onnx.load(path)
    nodes = [node for node in model.graph.node if node.op_type in ("Conv", "Gemm", "BatchNormalization")]
    names = list(dict.fromkeys(name for node in nodes for name in node.input[1:]))
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    arrays = session.run(names, {"input": np.ascontiguousarray(examples.numpy())})
    values = dict(zip(names, map(torch.from_numpy, arrays), strict=True))
    for node, following in zip(nodes, [*nodes[1:], None], strict=True):
        if following is not None and following.op_type == "BatchNormalization":
            gain, shift, mean, variance = (values[name] for name in following.input[1:])
            scale = gain / (variance + 1e-5).sqrt()
            yield values[node.input[1]] * scale.view(-1, 1, 1, 1), shift - mean * scale
        elif node.op_type != "BatchNormalization":
            yield values[node.input[1]], values[node.input[2]]
