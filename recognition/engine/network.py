"""An ONNX network that takes ink images."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from recognition.engine.contract import Floats


def session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.enable_mem_pattern = False  # It would keep a block of memory for every size of input.
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        self._session = session(path, threads)
        self.input_side: int | str = self._session.get_inputs()[0].shape[-1]  # A name, if any size will do.
        self.output_size: int = self._session.get_outputs()[0].shape[1]

    def __call__(self, images: NDArray[np.uint8]) -> Floats:
        """`images` is a batch of ink images."""
        batch = np.multiply(images[:, None], 1 / 255, dtype=np.float32)
        return np.asarray(self._session.run(None, {"input": batch})[0])
