"""A trained model: a folder of two ONNX networks and a table of signs. None of it can run code."""

import hashlib
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from recognition.engine.contract import Floats

SHIPPED = Path(__file__).with_name("shipped")
FILES = DETECTOR_FILE, EMBEDDER_FILE, TABLE_FILE = "detector.onnx", "embedder.onnx", "signs.npz"


@dataclass(frozen=True)
class SignTable:
    codes: NDArray[np.str_]
    prototypes: Floats  # Unit vectors, by rank and then class: a class that has fewer repeats its first.
    log_frequencies: Floats
    affinities: Floats  # [a, b]: the log of how much likelier b is after a than anywhere.
    sharpness: Floats  # One number, which turns cosines into calibrated log-odds.

    @classmethod
    def load(cls, path: Path) -> "SignTable":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["codes"], *(arrays[field.name].astype(np.float32) for field in fields(cls)[1:]))

    def save(self, path: Path) -> None:
        numbers = {field.name: np.asarray(getattr(self, field.name), np.float16) for field in fields(self)[1:]}
        np.savez_compressed(path, allow_pickle=False, codes=self.codes, **numbers)

    @cached_property
    def index(self) -> dict[str, int]:
        return {code: index for index, code in enumerate(self.codes.tolist())}


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
        options.enable_mem_pattern = False  # It would keep a block of memory for every size of input.
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def __call__(self, images: NDArray[np.uint8]) -> Floats:
        """`images` is a batch of ink images."""
        batch = np.multiply(images[:, None], 1 / 255, dtype=np.float32)
        return np.asarray(self._session.run(None, {"input": batch})[0])


class Model:
    """Each part loads on first use, since ONNX Runtime must not be carried across a fork."""

    def __init__(self, folder: Path = SHIPPED, threads: int = 1) -> None:
        self.folder, self._threads = folder, threads

    def exists(self) -> bool:
        return all((self.folder / name).is_file() for name in FILES)

    @cached_property
    def detector(self) -> Network:
        return Network(self.folder / DETECTOR_FILE, self._threads)

    @cached_property
    def embedder(self) -> Network:
        return Network(self.folder / EMBEDDER_FILE, self._threads)

    @cached_property
    def table(self) -> SignTable:
        return SignTable.load(self.folder / TABLE_FILE)

    @cached_property
    def version(self) -> str:
        """Made from the files' contents, so that two models never share one."""
        contents = b"".join((self.folder / name).read_bytes() for name in FILES)
        return hashlib.sha256(contents).hexdigest()[:12]
