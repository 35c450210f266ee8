"""Boxes, and the ways a text can run."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Layout(StrEnum):
    COLUMN = "column"
    LINE = "line"

    @classmethod
    def of(cls, said: str, box: "Box") -> "Layout":
        """What a person or the machine has said or, until then, what the shape of the region suggests."""
        return cls(said) if said else cls.LINE if box.width > box.height else cls.COLUMN


class Facing(StrEnum):
    LEFT = "left"
    RIGHT = "right"


class Box(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        x1, y1, x2, y2 = zip(*boxes, strict=True)
        return cls(min(x1), min(y1), max(x2), max(y2))

    @property
    def width(self) -> float:
        return self.x2 - self.x1

    @property
    def height(self) -> float:
        return self.y2 - self.y1

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x1 + self.x2) / 2, (self.y1 + self.y2) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x1 <= x <= self.x2 and self.y1 <= y <= self.y2

    def overlap(self, other: "Box") -> float:
        """The area that the two share."""
        width = min(self.x2, other.x2) - max(self.x1, other.x1)
        height = min(self.y2, other.y2) - max(self.y1, other.y1)
        return width * height if width > 0 and height > 0 else 0.0

    def iou(self, other: "Box") -> float:
        shared = self.overlap(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x1 + dx, self.y1 + dy, self.x2 + dx, self.y2 + dy)

    def scaled(self, factor: float) -> "Box":
        return Box(self.x1 * factor, self.y1 * factor, self.x2 * factor, self.y2 * factor)

    def grown(self, margin: float) -> "Box":
        return Box(self.x1 - margin, self.y1 - margin, self.x2 + margin, self.y2 + margin)

    def clipped(self, frame: "Box") -> "Box":
        x1, x2 = (min(max(x, frame.x1), frame.x2) for x in (self.x1, self.x2))
        y1, y2 = (min(max(y, frame.y1), frame.y2) for y in (self.y1, self.y2))
        return Box(x1, y1, x2, y2)

    def mirrored(self, width: float = 0) -> "Box":
        return Box(width - self.x2, self.y1, width - self.x1, self.y2)

    def rounded(self) -> list[int]:
        return [round(edge) for edge in self]
