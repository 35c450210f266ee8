"""Turns a network's hidden layers into 8-bit arithmetic, which a recent CPU runs several times faster."""

from collections.abc import Iterator
from pathlib import Path

import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from onnxruntime.quantization.shape_inference import quant_pre_process

from recognition.engine.contract import Floats


class _Examples(CalibrationDataReader):
    def __init__(self, batches: Iterator[Floats]) -> None:
        self._inputs = ({"input": batch} for batch in batches)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._inputs, None)


def quantise(exact: Path, examples: Iterator[Floats], path: Path) -> None:
    quant_pre_process(exact, path, skip_symbolic_shape=True)
    *_, last = (node.name for node in onnx.load(path).graph.node if node.op_type == "Gemm")
    quantize_static(
        path, path, _Examples(examples), op_types_to_quantize=["Conv", "Add", "Relu", "Gemm", "Reshape"],
        nodes_to_exclude=[last], activation_type=QuantType.QUInt8, per_channel=True,
        reduce_range=True,  # Weights of 7 bits, since CPUs without VNNI overflow on 8.
    )  # fmt: skip
