"""Lifts signs off their background with SAM2, whose prompts are their boxes."""

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine import morphology
from recognition.engine.contract import Bytes, Floats
from recognition.engine.folders import MASKS_FILE, SAM_DECODER_FILE, SAM_ENCODER_FILE
from recognition.engine.network import session

# SAM2 is published for 1024 pixels. Half of that costs a quarter for each box, and signs need no wider context.
SIDE = 512
# Quadrats. A page is seen through overlapping windows on a fixed grid, so a sign's mask does not depend on the others.
WINDOW, STRIDE = 16 / 3, 3.5
WINDOWS_KEPT = 40  # Encoded, at 4 MB each.


class Sam(Protocol):
    def encode(self, image: Floats) -> Sequence[Floats]:
        """The features of a square of SIDE pixels, with brightness from 0 to 1."""

    def decode(self, box: Floats, features: Sequence[Floats]) -> Floats:
        """The logits of the box's best mask, over the whole square but coarser."""


class ExportedSam:
    def __init__(self, folder: Path, threads: int) -> None:
        self._encoder = session(folder / SAM_ENCODER_FILE, threads)
        self._decoder = session(folder / SAM_DECODER_FILE, threads)

    def encode(self, image: Floats) -> Sequence[Floats]:
        return list(self._encoder.run(None, {"input": image}))

    def decode(self, box: Floats, features: Sequence[Floats]) -> Floats:
        names = (given.name for given in self._decoder.get_inputs())
        return np.asarray(self._decoder.run(None, dict(zip(names, [box, *features], strict=True)))[0])


class Window(NamedTuple):
    """A square of an image, which may reach beyond it."""

    x: int
    y: int
    side: int

    @classmethod
    def around(cls, x: float, y: float, side: float) -> "Window":
        return cls(round(x - side / 2), round(y - side / 2), max(round(side), 1))

    @classmethod
    def on_grid(cls, box: Box, quadrat: float) -> "Window":
        """A box too long to be sure of fitting is seen on a grid that is twice as coarse, or four times."""
        longest = max(box.width, box.height, 1) / quadrat
        quadrat *= 2 ** max(math.ceil(math.log2(longest / (WINDOW - STRIDE))), 0)
        x, y = ((place // (STRIDE * quadrat) + 0.5) * STRIDE * quadrat for place in box.centre)
        return cls.around(x, y, WINDOW * quadrat)

    def cut_from(self, image: Bytes) -> Bytes:
        """At SIDE pixels. What lies beyond the image has its usual shade."""
        inside = image[max(self.y, 0) : max(self.y + self.side, 0), max(self.x, 0) : max(self.x + self.side, 0)]
        square = np.full((self.side, self.side), np.median(inside) if inside.size else 0, np.uint8)
        top, left = max(-self.y, 0), max(-self.x, 0)
        square[top : top + inside.shape[0], left : left + inside.shape[1]] = inside
        method = cv2.INTER_AREA if self.side > SIDE else cv2.INTER_CUBIC
        return np.asarray(cv2.resize(square, (SIDE, SIDE), interpolation=method), np.uint8)

    def place_of(self, box: Box) -> Box:
        return box.moved(-self.x, -self.y).scaled(SIDE / self.side)


class Isolated(NamedTuple):
    ink: Bytes
    box: Box  # In `ink`.
    is_masked: bool  # If not, the mask strayed, and this is the plain crop.


class Masker:
    """With `enhances`, SAM2 sees the black and white of EpigraphNet's morphology instead of the greys."""

    def __init__(self, sam: Sam, *, enhances: bool = False) -> None:
        self._sam, self._enhances = sam, enhances
        self._features = lru_cache(WINDOWS_KEPT)(self._encode)

    @classmethod
    def load(cls, folder: Path, threads: int) -> "Masker | None":
        """That of the model in the folder, if it has one."""
        if not (folder / MASKS_FILE).exists():
            return None
        settings = json.loads((folder / MASKS_FILE).read_bytes())
        return cls(ExportedSam(folder, threads), enhances=bool(settings["morphology"]))

    def _encode(self, pixels: bytes) -> Sequence[Floats]:
        square = np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE)
        seen = morphology.enhanced(square) if self._enhances else square
        return self._sam.encode(np.multiply(seen, 1 / 255, dtype=np.float32))

    def mask(self, square: Bytes, box: Box) -> Bytes:
        """1 on the sign and 0 elsewhere, for a box in a window's grey pixels."""
        logits = self._sam.decode(np.array(box, np.float32), self._features(square.tobytes()))
        return morphology.refined((cv2.resize(logits, (SIDE, SIDE)) > 0).view(np.uint8))

    def isolated(self, ink: Bytes, boxes: Sequence[Box], quadrat: float) -> list[Isolated]:
        """For each box, its patch of ink with everything but the sign set to nothing."""
        windows = [Window.on_grid(box, quadrat) for box in boxes]
        found = {}
        for index in sorted(range(len(boxes)), key=windows.__getitem__):
            window, box = windows[index], boxes[index]
            square, place = window.cut_from(ink), window.place_of(box)
            mask = self.mask(np.invert(square), place)
            x1, y1, x2, y2 = (max(edge, 0) for edge in box.grown(2).rounded())
            patch, is_masked = ink[y1:y2, x1:x2], not morphology.strays(mask, place)
            if is_masked and patch.size:
                zoom, (left, top, _, _) = SIDE / window.side, window.place_of(Box(x1, y1, x2, y2).moved(0.5, 0.5))
                to_square = np.array([[zoom, 0, left - 0.5], [0, zoom, top - 0.5]])
                on_patch = cv2.warpAffine(mask, to_square, patch.shape[::-1], flags=cv2.WARP_INVERSE_MAP)
                patch = patch * np.asarray(on_patch, np.uint8)
            found[index] = Isolated(patch, box.moved(-x1, -y1), is_masked)
        return [found[index] for index in range(len(boxes))]
