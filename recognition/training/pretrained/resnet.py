"""Writes a ResNet's first stages as an ONNX graph, straight from its weights, so that no torch is needed."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

from recognition.engine.contract import Floats

IMAGENET_MEAN, IMAGENET_SPREAD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


class Graph:
    """Takes a batch of square grey images named `input`."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: ArrayLike, **attributes: Any) -> str:
        """Each input is a constant or the name of an earlier result. Returns the name of this one."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._nodes.append(helper.make_node(operator, names, [f"result{len(self._nodes)}"], **attributes))
        return self._nodes[-1].output[0]

    def _constant(self, value: ArrayLike) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value, np.float32), f"weight{len(self._constants)}"))
        return self._constants[-1].name

    def model(self, side: int, output_size: int | None = None) -> onnx.ModelProto:
        """Its output is the last result."""
        given = helper.make_tensor_value_info("input", onnx.TensorProto.FLOAT, ["batch", 1, side, side])
        result = helper.make_tensor_value_info(
            self._nodes[-1].output[0], onnx.TensorProto.FLOAT, ["batch", output_size]
        )
        graph = helper.make_graph(self._nodes, "features", [given], [result], self._constants)
        return helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 18)])


def add_resnet(graph: Graph, grey: str, weights: Mapping[str, Floats], stages: int) -> str:
    """The feature maps after `stages` of the four, for brightness from 0 to 1. Names are timm's and torchvision's."""

    def convolved(source: str, convolution: str, norm: str, stride: int) -> str:
        kernel = weights[f"{convolution}.weight"]
        result = graph.add("Conv", source, kernel, strides=[stride] * 2, pads=[kernel.shape[-1] // 2] * 4)
        statistics = (weights[f"{norm}.{name}"] for name in ("weight", "bias", "running_mean", "running_var"))
        return graph.add("BatchNormalization", result, *statistics)

    def block(source: str, name: str, stride: int) -> str:
        # The stride is on the first 3x3 convolution: the second of a bottleneck's three.
        strides = (1, stride, 1) if f"{name}.conv3.weight" in weights else (stride, 1)
        result = source
        for number, own in enumerate(strides, 1):
            result = graph.add("Relu", result) if number > 1 else result
            result = convolved(result, f"{name}.conv{number}", f"{name}.bn{number}", own)
        if f"{name}.downsample.0.weight" in weights:
            source = convolved(source, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return graph.add("Relu", graph.add("Add", source, result))

    colour = graph.add("Div", graph.add("Sub", grey, IMAGENET_MEAN[:, None, None]), IMAGENET_SPREAD[:, None, None])
    maps = graph.add("Relu", convolved(colour, "conv1", "bn1", 2))
    maps = graph.add("MaxPool", maps, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage in range(1, stages + 1):
        maps = block(maps, f"layer{stage}.0", 1 if stage == 1 else 2)
        for name in takewhile(lambda name: f"{name}.conv1.weight" in weights, (f"layer{stage}.{n}" for n in count(1))):
            maps = block(maps, name, 1)
    return maps
