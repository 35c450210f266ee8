"""A page being drawn, with the truth about everything on it. Lengths are in quadrats."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import Area, Bytes, Floats

QUADRAT = 72  # Pixels, while drawing.
AREA_QUADRAT = 12  # Pixels, in the map of areas.
SUBPIXEL_BITS = 3


@dataclass(frozen=True, slots=True)
class Label:
    code: str
    box: Box
    faces_right: bool = False
    hand: str = ""


@dataclass
class Sheet:
    width: float
    height: float
    labels: list[Label] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.ink: Bytes = np.zeros((round(self.height * QUADRAT), round(self.width * QUADRAT)), np.uint8)
        self.areas: Bytes = blank_areas(self.width, self.height)

    def stroke(self, paths: list[Floats], pen: float, *, closed: bool = False) -> None:
        cv2.polylines(self.ink, _fixed(paths), closed, 255, max(round(pen * QUADRAT), 1), cv2.LINE_8, SUBPIXEL_BITS)

    def fill(self, paths: list[Floats], ink: int = 255) -> None:
        cv2.fillPoly(self.ink, _fixed(paths), ink, cv2.LINE_8, SUBPIXEL_BITS)

    def paste(self, picture: Bytes, box: Box) -> None:
        x1, y1, x2, y2 = box.scaled(QUADRAT).rounded()
        size = max(x2 - x1, 1), max(y2 - y1, 1)
        sized = cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)[max(-y1, 0) :, max(-x1, 0) :]
        target = self.ink[max(y1, 0) : max(y1 + size[1], 0), max(x1, 0) : max(x1 + size[0], 0)]
        np.maximum(target, sized[: target.shape[0], : target.shape[1]], out=target)

    def mark(self, area: Area, box: Box) -> None:
        mark_area(self.areas, area, box)


def blank_areas(width: float, height: float) -> Bytes:
    """A map with one bit for each Area."""
    return np.zeros((round(height * AREA_QUADRAT), round(width * AREA_QUADRAT)), np.uint8)


def mark_area(areas: Bytes, area: int, box: Box) -> None:
    x1, y1, x2, y2 = (max(edge, 0) for edge in box.scaled(AREA_QUADRAT).rounded())
    areas[y1:y2, x1:x2] |= np.uint8(1 << area)


def _fixed(paths: list[Floats]) -> list[np.ndarray]:
    return [((path * QUADRAT - 0.5) * (1 << SUBPIXEL_BITS)).astype(np.int32) for path in paths]
