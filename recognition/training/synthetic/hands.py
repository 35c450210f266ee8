"""Imaginary copyists, each with a style, a pen and habits, who draw signs on a sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random

import cv2
import numpy as np

from mdc.geometry import Box
from mdc.insertions import WRAPPING
from mdc.layout import Size
from recognition.engine.contract import NAME, Bytes, Floats
from recognition.training.synthetic.drawings import DRAWINGS
from recognition.training.synthetic.shapes import Paths, Shape, Typeface
from recognition.training.synthetic.sheet import Label, Sheet

# Filled in, these would be other signs, and so copyists leave them open.
NEVER_SOLID = frozenset(
    [
        "D21",
        "D4",
        "D5",
        "D6",
        "D12",
        "N5",
        "N9",
        "N15",
        "O6",
        "O7",
        "O8",
        "O9",
        "O10",
        "O49",
        "O50",
        "V13",
        "V14",
        "V9",
        "V10",
        "S21",
        "V1",
        "Z7",
        "V6",
        "V7",
    ]
)


class Style(StrEnum):
    TYPE = "type"
    PEN = "pen"
    SOLID = "solid"


@dataclass(frozen=True)
class Exemplar:
    """A real sign cut from its page, facing left."""

    ink: Bytes
    size: Size


@dataclass(frozen=True)
class Hand:
    rng: Random
    typefaces: Sequence[Typeface]  # The first that has a sign draws it.
    style: Style
    pen: float
    unrest: float  # 0 for type, 1 for a hurried hand.
    detail: float = 1.0  # The share of inner strokes that is drawn.
    slant: float = 0.0
    turning: float = 0.04  # The share of signs that face the wrong way.
    evenness: float = 1.0  # Sizes are raised to this power: below 1, small signs grow.
    name: str = ""  # Of the real hand whose exemplars it uses.
    exemplars: Mapping[str, Sequence[Exemplar]] = field(default_factory=dict)

    @classmethod
    def random(cls, rng: Random, typefaces: Sequence[Typeface], style: Style) -> "Hand":
        faces = rng.sample(typefaces, len(typefaces))
        if style is Style.TYPE:
            return cls(rng, faces, style, rng.choice([0, 0, 0.01, 0.02, 0.035]), rng.choice([0.05, 0.2, 0.5]))
        return cls(
            rng, faces, style, pen=rng.uniform(0.022, 0.062), unrest=rng.uniform(0.35, 1.0),
            detail=rng.choice([0, 0.2, 0.5, 1]), slant=rng.gauss(0, 0.04), evenness=rng.uniform(0.8, 1.05),
        )  # fmt: skip

    def _shape(self, code: str) -> Shape:
        return next(face for face in self.typefaces if face.has(code)).shape(code)

    def size(self, code: str) -> Size:
        if code in self.exemplars:
            width, height = self.rng.choice(self.exemplars[code]).size
        else:
            width, height = (min(side, 1.3) ** self.evenness for side in self._shape(code).size)
            if code in WRAPPING and self.style is not Style.TYPE:
                height *= self.rng.uniform(0.9, 1.35)
            elif height > 0.9 and self.style is not Style.TYPE and self.rng.random() < 0.12:
                height *= self.rng.uniform(1.1, 1.4)
            elif width > 0.7 and self.style is Style.PEN and self.rng.random() < 0.2:
                width *= self.rng.uniform(1.1, 1.45)
            elif max(width, height) < 0.7 and self.style is not Style.TYPE and self.rng.random() < 0.25:
                width, height = width * 0.72, height * 0.72
        spread = 0.11 * self.unrest * (0.5 if code in self.exemplars else 1)
        whole = self.rng.lognormvariate(-0.04 * self.unrest, spread * 0.7)
        return width * whole * self.rng.lognormvariate(0, spread), height * whole * self.rng.lognormvariate(0, spread)

    def draw(self, sheet: Sheet, code: str, box: Box, *, faces_right: bool) -> Label:
        # D54 and D55 differ in nothing but the way that they face.
        mirror = faces_right != (self.rng.random() < self.turning and code not in ("D54", "D55"))
        if code == NAME or (code in self.exemplars and self.rng.random() < 0.9):
            ink = _bent(self.rng.choice(self.exemplars[code]).ink, self.rng)
            sheet.paste(ink[:, ::-1] if mirror else ink, box)
            return Label(code, box, faces_right, self.name)
        shape = self._shape(code)
        if self.unrest > 0.3 and self.rng.random() < 0.2:
            shape = self.rng.choice([form for face in self.typefaces for form in face.variants(code)] or [shape])
        if self.style is Style.TYPE:
            self._fill(sheet, self._placed(shape.type, box, mirror, self.pen), self.pen)
        elif self.style is Style.SOLID and code not in NEVER_SOLID and self.rng.random() < 0.8:
            pen = self.rng.choice([0, 0, 0.02])
            self._fill(sheet, self._placed(shape.silhouette, box, mirror, pen), pen)
        else:
            paths = self._placed(self._strokes(code, shape), box, mirror, self.pen)
            sheet.stroke(self._hurried(paths, box), self.pen * self.rng.uniform(0.85, 1.15))
        return Label(code, box, faces_right, self.style)

    @staticmethod
    def _fill(sheet: Sheet, paths: Paths, pen: float) -> None:
        sheet.fill(paths)
        if pen:
            sheet.stroke(paths, pen, closed=True)

    def _strokes(self, code: str, shape: Shape) -> Paths:
        if code in DRAWINGS and self.rng.random() < 0.4:
            return self.rng.choice(DRAWINGS[code])
        # A broad pen cannot draw both edges of a limb. A sign that is nothing but a thin bar keeps them.
        radius = min(
            self.rng.choice([0, 0, 7, 10, 14]), 0 if min(shape.size) < 0.22 and self.rng.random() < 0.7 else 14
        )
        strokes = shape.shorthand(radius) if radius else shape.strokes
        detail = 1 if code in NEVER_SOLID else self.detail if max(shape.size) > 0.6 else max(self.detail, 0.7)
        return strokes.outer + [path for path in strokes.inner if self.rng.random() < detail]

    def _placed(self, paths: Paths, box: Box, mirror: bool, pen: float) -> Paths:
        """The paths bent, and stretched so that their ink fills the box."""
        points = _unit(np.concatenate(paths))
        gauss, uniform = self.rng.gauss, self.rng.uniform
        # Each axis is bent along itself, which moves the parts, and along the other, which curves them.
        flat = min(box.width / box.height, 1) ** 0.4, min(box.height / box.width, 1) ** 0.4
        for axis in (0, 1):
            along = 0.055 * self.unrest * gauss(0, 1) * np.sin(points[:, axis] * uniform(3, 7) + uniform(0, 6.3))
            other = points[:, 1 - axis]
            wave = 0.035 * gauss(0, 1) * np.sin(other * uniform(3, 8) + uniform(0, 6.3)) + gauss(0, 0.05) * other
            lean = self.slant * other if axis == 0 else 0
            taper = gauss(0, 0.14) * (other - 0.5) * (points[:, axis] - 0.5)
            points[:, axis] += along + (wave / flat[axis] + taper) * self.unrest + lean
        points = _unit(points)
        if mirror:
            points[:, 0] = 1 - points[:, 0]
        room = np.maximum([box.width - pen, box.height - pen], 0.005)
        points = ((points - 0.5) * room + box.centre).astype(np.float32)
        return np.split(points, np.cumsum([len(path) for path in paths[:-1]], dtype=int))

    def _hurried(self, paths: Paths, box: Box) -> Paths:
        """Curves cut to corners, and strokes that do not quite meet."""
        small = min(min(box.width, box.height) / 0.6, 1)
        tolerance = self.rng.choice([0.004, 0.01, 0.02, 0.03]) * self.unrest * small
        slip = 0.008 * self.unrest * small
        return [
            np.asarray(cv2.approxPolyDP(path, tolerance, False), np.float32).reshape(-1, 2)
            + np.array([self.rng.gauss(0, slip) for _ in "xy"], np.float32)
            for path in paths
        ]


def _unit(points: Floats) -> Floats:
    """Stretched to the unit square, but for a straight stroke, whose wobble would be all there is."""
    low, high = points.min(axis=0), points.max(axis=0)
    return np.asarray((points - (low + high) / 2) / np.maximum(high - low, 0.08) + 0.5, np.float32)


def _bent(ink: Bytes, rng: Random) -> Bytes:
    """A real sign as its copyist might have drawn it another time, or with another pen."""
    padded = np.pad(ink, 8)
    height, width = padded.shape
    shifts = np.array([rng.gauss(0, 1) for _ in range(18)], np.float32).reshape(3, 3, 2) * np.float32(
        0.6 + 0.02 * min(ink.shape)
    )
    grid = np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))
    bent = cv2.remap(
        padded, grid + cv2.resize(shifts, (width, height), interpolation=cv2.INTER_CUBIC), None, cv2.INTER_LINEAR
    )
    level = rng.uniform(85, 165)
    inked = np.clip((cv2.GaussianBlur(bent, (0, 0), 0.8).astype(np.float32) - level) * 2.5 + 128, 0, 255).astype(
        np.uint8
    )
    x, y, width, height = cv2.boundingRect((inked > 100).view(np.uint8))
    return inked[y : y + height, x : x + width] if width > 1 else ink
