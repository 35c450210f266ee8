"""What a reading returns. Boxes are in pixels of the upright image."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mdc.geometry import Box, Facing, Layout
from mdc.tree import Kind, Mark, Text, map_leaves
from mdc.writer import write
from recognition.engine.contract import Floats


class Candidate(NamedTuple):
    code: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Glyph:
    """`candidates` are the likeliest readings of a sign, best first; other kinds have none."""

    kind: Kind
    code: str
    box: Box
    confidence: float
    candidates: tuple[Candidate, ...] = ()
    marks: frozenset[Mark] = frozenset()
    typicality: float = 0.0  # How like its sign's prototype it is, which still tells signs apart when all are sure.
    embedding: Floats | None = field(default=None, compare=False, repr=False)

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "code": self.code,
            "box": self.box.rounded(),
            "confidence": round(self.confidence, 4),
            "alternatives": [{"code": c.code, "confidence": round(c.confidence, 4)} for c in self.candidates[1:]],
            "marks": sorted(self.marks),
        }


@dataclass(frozen=True)
class Region:
    """`glyphs` are in reading order, and the `ref` of each leaf of `text` is an index into them."""

    box: Box
    layout: Layout
    faces: Facing
    glyphs: tuple[Glyph, ...] = ()
    text: Text = ()
    quadrat: float = 0.0

    @property
    def mdc(self) -> str:
        return write(self.text)

    def mapped(self, factor: float, dx: float, dy: float) -> "Region":
        """With every box scaled, then moved."""
        glyphs = tuple(replace(glyph, box=glyph.box.scaled(factor).moved(dx, dy)) for glyph in self.glyphs)
        return replace(self, box=self.box.scaled(factor).moved(dx, dy), glyphs=glyphs, quadrat=self.quadrat * factor)

    def followed_by(self, other: "Region") -> "Region":
        more = map_leaves(other.text, lambda leaf: replace(leaf, ref=len(self.glyphs) + (leaf.ref or 0)))
        return replace(
            self, box=Box.around([self.box, other.box]), glyphs=self.glyphs + other.glyphs, text=self.text + more
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "box": self.box.rounded(),
            "layout": self.layout,
            "faces": self.faces,
            "mdc": self.mdc,
            "signs": [glyph.as_json() for glyph in self.glyphs],
        }
