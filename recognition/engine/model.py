"""A trained model: a folder of ONNX networks and a table of signs. None of it can run code."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recognition.engine import components, detector
from recognition.engine.contract import JUNK, Bytes, Floats, Source
from recognition.engine.detector import Segmenter
from recognition.engine.folders import DETECTOR_FILE, EMBEDDER_FILE, SHIPPED, TABLE_FILE, shipped_folder, source_of
from recognition.engine.ink import ink_of
from recognition.engine.masks import Masker
from recognition.engine.network import Network
from recognition.engine.relief import relief_of

INK_OF = {Source.FACSIMILE: ink_of, Source.PHOTO: relief_of}


@dataclass(frozen=True)
class SignTable:
    codes: NDArray[np.str_]
    prototypes: Floats  # By rank and then class: a class that has fewer repeats its first.
    log_frequencies: Floats
    affinities: Floats  # [a, b]: the log of how much likelier b is after a than anywhere.
    sharpness: Floats  # One number, which turns cosines into calibrated log-odds.

    @classmethod
    def load(cls, path: Path) -> "SignTable":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["codes"], *(arrays[field.name].astype(np.float32) for field in fields(cls)[1:]))

    @classmethod
    def without_priors(cls, codes: Sequence[str], prototypes: Floats, sharpness: float = 1) -> "SignTable":
        """One prototype for each class, and no sign or pair likelier than another."""
        even = np.zeros((len(codes),) * 2, np.float32)
        return cls(np.array(codes), prototypes[None], even[0], even, np.array(sharpness, np.float32))

    def save(self, path: Path) -> None:
        numbers = {field.name: np.asarray(getattr(self, field.name), np.float16) for field in fields(self)[1:]}
        np.savez_compressed(path, allow_pickle=False, codes=self.codes, **numbers)

    @property
    def knows_junk(self) -> bool:
        """Whether it can tell that a box holds no one sign. The paper's methods cannot."""
        return JUNK in self.index

    @cached_property
    def index(self) -> dict[str, int]:
        return {code: index for index, code in enumerate(self.codes.tolist())}


class Model:
    """Each part loads on first use, since ONNX Runtime must not be carried across a fork."""

    def __init__(self, folder: Path = SHIPPED, threads: int = 1) -> None:
        self.folder, self._threads = folder, threads

    @classmethod
    def shipped(cls, source: str = Source.FACSIMILE, threads: int = 1) -> "Model":
        return cls(shipped_folder(Source(source)), threads)

    @cached_property
    def source(self) -> Source:
        return Source(source_of(self.folder))

    def ink_of(self, scan: Bytes, quadrat: float) -> Bytes:
        """What its networks see of a grey image."""
        return INK_OF[self.source](scan, quadrat)

    def exists(self) -> bool:
        return all((self.folder / name).is_file() for name in (EMBEDDER_FILE, TABLE_FILE))

    @cached_property
    def segmenter(self) -> Segmenter:
        """A model with no detector segments as the OCR-PT-CT paper does."""
        path = self.folder / DETECTOR_FILE
        return partial(detector.survey, Network(path, self._threads)) if path.exists() else components.survey

    @cached_property
    def embedder(self) -> Network:
        return Network(self.folder / EMBEDDER_FILE, self._threads)

    @cached_property
    def masker(self) -> Masker | None:
        """For an embedder that has learnt signs without their background."""
        return Masker.load(self.folder, self._threads)

    @cached_property
    def table(self) -> SignTable:
        return SignTable.load(self.folder / TABLE_FILE)

    @cached_property
    def version(self) -> str:
        """Made from the files' contents, so that two models never share one."""
        paths = (self.folder / name for name in (DETECTOR_FILE, EMBEDDER_FILE, TABLE_FILE))
        return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.exists())).hexdigest()[:12]
