"""Boxes, outlines and reading directions, as other formats want them."""

from itertools import pairwise

from mdc.geometry import Facing, Layout
from transcription.evidence import Area, Polygon


def corners(box: list[int]) -> Polygon:
    x1, y1, x2, y2 = box
    return [[x1, y1], [x2, y1], [x2, y2], [x1, y2]]


def xywh(box: list[int]) -> list[int]:
    x1, y1, x2, y2 = box
    return [x1, y1, x2 - x1, y2 - y1]


def one_polygon(outline: list[Polygon]) -> Polygon:
    """A sign in several pieces is one polygon that goes out to each piece and back along the same line."""
    first, *others = outline
    return [*first, *(point for piece in others for point in (first[0], *piece, piece[0]))]


def area(outline: list[Polygon]) -> float:
    rings = (pairwise([*polygon, polygon[0]]) for polygon in outline)
    return sum(abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in ring)) for ring in rings) / 2


def svg_path(outline: list[Polygon]) -> str:
    return "".join(f"M{' '.join(f'{x},{y}' for x, y in polygon)}Z" for polygon in outline)


def direction(region: Area) -> str:
    """`ttb`, `rtl` or `ltr`. A text is read towards its signs' faces, unless it is retrograde."""
    if region.layout != Layout.LINE:
        return "ttb"
    return "rtl" if (region.faces == Facing.RIGHT) != region.retrograde else "ltr"


def centre_line(region: Area) -> Polygon:
    """In the direction of reading. Hieroglyphs have no baseline, and this stands for it."""
    x1, y1, x2, y2 = region.box
    x, y = (x1 + x2) // 2, (y1 + y2) // 2
    return {"ttb": [[x, y1], [x, y2]], "ltr": [[x1, y], [x2, y]], "rtl": [[x2, y], [x1, y]]}[direction(region)]
