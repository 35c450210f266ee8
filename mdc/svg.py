"""Draws a text as SVG that needs no font or style sheet, and takes its colour from the page."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from html import escape

from mdc.font import Outline
from mdc.geometry import Box, Facing, Layout
from mdc.layout import Placed, Size, Typesetter
from mdc.spans import PRINTED_BRACKETS
from mdc.tree import Enclosure, Kind, Leaf, Mark, Node, Shaded, sign_codes

UNIT = 1000  # SVG units to a quadrat.
MARGIN = 0.12
RED = "#c0392b"
HATCH_STEP = 0.16
_BLANK_SIZES = {"//": (1, 1), "h/": (1, 0.5), "v/": (0.5, 1), "/": (0.5, 0.5), "..": (1, 1), ".": (0.5, 0.5)}
_LABEL_HEIGHTS = {Kind.NAME: 0.8, Kind.SIGN: 0.42, Kind.NOTE: 0.34, Kind.LINE_NUMBER: 0.34}
_LETTER_WIDTH = 0.62  # Of its height.


@dataclass(frozen=True, slots=True)
class Picture:
    """A JPEG that stands for a sign, with its size in quadrats."""

    width: float
    height: float
    content: bytes
    turns: bool = True  # It faces left, and is mirrored in a text that faces right.

    @property
    def id(self) -> str:
        """Made of its content, so that two drawings on one page cannot mix their pictures up."""
        return "picture-" + sha256(self.content).hexdigest()[:16]


Drawing = Outline | Picture
Drawings = Callable[[str], Drawing | None]  # By code. A `Font` is one.


def render(
    text: Iterable[Node],
    draw: Drawings,
    *,
    layout: Layout = Layout.LINE,
    facing: Facing = Facing.LEFT,
    retrograde: bool = False,
    quadrat_px: int = 40,
) -> str:
    """A leaf that has a `ref` is a `<g data-ref>`. Retrograde text runs the way that its signs face."""
    block = Typesetter(lambda leaf: natural_size(leaf, draw), layout).set(text)
    flipped = facing is Facing.RIGHT
    leftwards = flipped != retrograde
    items = [Placed(item.node, item.box.mirrored(block.width)) if leftwards else item for item in block.items]
    shapes = [*_pictures(items, draw), *_shapes(items, draw, layout, flipped, leftwards), *_brackets(items, leftwards)]
    view = Box(0, 0, block.width, block.height).grown(MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{_numbers(view.x1, view.y1, view.width, view.height)}" '
        f'width="{view.width * quadrat_px:.0f}" height="{view.height * quadrat_px:.0f}" '
        f'fill="currentColor" font-family="serif" text-anchor="middle">{"".join(shapes)}</svg>'
    )


def natural_size(leaf: Leaf, draw: Drawings) -> Size:
    if leaf.kind in (Kind.LACUNA, Kind.SPACE):
        return _BLANK_SIZES.get(leaf.code, (0.25, 0.25))
    drawing = draw(leaf.code) if leaf.kind is Kind.SIGN else None
    if drawing is None:
        height = _LABEL_HEIGHTS[leaf.kind]
        return height * _LETTER_WIDTH * max(len(leaf.code), 1), height
    percent = next((int(m[1:]) for m in leaf.modifiers if re.fullmatch(r"\\[1-9]\d{0,2}", m)), 100)
    size = drawing.width * percent / 100, drawing.height * percent / 100
    return size[::-1] if rotation(leaf) % 180 == 90 else size


def rotation(leaf: Leaf) -> int:
    r"""Degrees clockwise: `\R30` gives them, and `\r1` counts quarter turns the other way."""
    for modifier in leaf.modifiers:
        if match := re.fullmatch(r"\\([Rr])(-?\d{1,3})", modifier):
            return (int(match[2]) if match[1] == "R" else -90 * int(match[2])) % 360
    return 0


def quarter(box: Box, number: str) -> Box:
    row, column = divmod(int(number) - 1, 2)
    return Box(box.x1, box.y1, *box.centre).moved(column * box.width / 2, row * box.height / 2)


def _numbers(*values: float) -> str:
    return " ".join(str(round(value * UNIT)) for value in values)


def _stroke(path: str, width: int) -> str:
    return f'<path d="{path}" fill="none" stroke="currentColor" stroke-width="{width}"/>'


def _rect(box: Box, attributes: str) -> str:
    x, y, width, height = _numbers(box.x1, box.y1, box.width, box.height).split()
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="none" {attributes}/>'


def _pictures(items: list[Placed], draw: Drawings) -> Iterator[str]:
    """Each once, however often its sign comes. They are embedded, as an SVG shown as an image may load nothing."""
    for picture in dict.fromkeys(draw(code) for code in sign_codes(i.node for i in items if isinstance(i.node, Leaf))):
        if isinstance(picture, Picture):
            width, height = _numbers(picture.width, picture.height).split()
            address = f"data:image/jpeg;base64,{b64encode(picture.content).decode()}"
            yield f'<defs><image id="{picture.id}" width="{width}" height="{height}" href="{address}"/></defs>'


def _shapes(items: list[Placed], draw: Drawings, layout: Layout, flipped: bool, leftwards: bool) -> Iterator[str]:
    for item in items:
        match item.node:
            case Leaf() as leaf:
                yield _leaf(leaf, item.box, draw, flipped)
            case Enclosure() as enclosure:
                yield _enclosure(enclosure, item.box, layout, leftwards)
            case Shaded() as shaded:
                for number in shaded.quarters:
                    part = quarter(item.box, number)
                    yield _hatching(part.mirrored(item.box.x1 + item.box.x2) if leftwards else part)


def _leaf(leaf: Leaf, box: Box, draw: Drawings, flipped: bool) -> str:
    shapes = [] if leaf.kind in (Kind.LACUNA, Kind.SPACE) else [_picture(leaf, box, draw, flipped)]
    if leaf.kind is Kind.LACUNA or Mark.DAMAGED in leaf.marks:
        shapes.append(_hatching(box))
    attributes = f' color="{RED}" fill="{RED}"' if Mark.RED in leaf.marks else ""
    if leaf.ref is not None:
        attributes += f' data-ref="{leaf.ref}"'
        shapes.insert(0, _rect(box.grown(0.04), 'pointer-events="all"'))
    return f"<g{attributes}>{''.join(shapes)}</g>"


def _picture(leaf: Leaf, box: Box, draw: Drawings, flipped: bool) -> str:
    drawing = draw(leaf.code) if leaf.kind is Kind.SIGN else None
    if drawing is None:
        return _label(leaf.code, box)
    turn = rotation(leaf)
    scale = box.height / (drawing.width if turn % 180 == 90 else drawing.height)
    if isinstance(drawing, Picture):
        flipped, shape = flipped and drawing.turns, f'use href="#{drawing.id}"'
    else:
        shape = f'path d="{drawing.path}"'
    across = -scale if flipped != ("\\" in leaf.modifiers) else scale
    return (
        f'<{shape} transform="translate({_numbers(*box.centre)}) scale({across:.3f} {scale:.3f}) rotate({turn}) '
        f'translate({_numbers(-drawing.width / 2, -drawing.height / 2)})"/>'
    )


def _label(text: str, box: Box) -> str:
    x, y, size = _numbers(box.centre[0], box.y2 - box.height * 0.16, box.height).split()
    printable = "".join(char if char.isprintable() else " " for char in text)
    return f'<text x="{x}" y="{y}" font-size="{size}">{escape(printable)}</text>'


def _hatching(box: Box) -> str:
    """Parallel strokes that rise to the right, cut off at the box."""
    strokes = []
    for step in range(1, int((box.width + box.height) / HATCH_STEP) + 1):
        reach = step * HATCH_STEP
        start = box.x1 + max(reach - box.height, 0), box.y1 + min(reach, box.height)
        end = box.x1 + min(reach, box.width), box.y1 + max(reach - box.width, 0)
        strokes.append(f"M{_numbers(*start, *end)}")
    return _stroke("".join(strokes), 14)


def _enclosure(enclosure: Enclosure, box: Box, layout: Layout, leftwards: bool) -> str:
    if enclosure.opening[1:2].upper() in ("S", "H", "F"):
        dashes = ' stroke-dasharray="90 50"' if enclosure.opening[1:2].upper() == "F" else ""
        return _rect(box, f'stroke="currentColor" stroke-width="28"{dashes}')
    x = box.x1 if leftwards else box.x2
    tie = (box.x1, box.y2, box.x2, box.y2) if layout is Layout.COLUMN else (x, box.y1, x, box.y2)
    oval = _rect(box, f'rx="{_numbers(min(box.width, box.height) * 0.4)}" stroke="currentColor" stroke-width="28"')
    return oval + _stroke(f"M{_numbers(*tie)}", 36)


def _brackets(items: list[Placed], leftwards: bool) -> Iterator[str]:
    """A bracket beside the first and the last leaf of each marked run."""
    placed = [(item.node.marks, item.box) for item in items if isinstance(item.node, Leaf)]
    for index, (marks, box) in enumerate(placed):
        for mark in sorted(marks.intersection(PRINTED_BRACKETS)):
            for closing, neighbour in ((False, index - 1), (True, index + 1)):
                if not (0 <= neighbour < len(placed) and mark in placed[neighbour][0]):
                    on_right = closing != leftwards
                    x, y = box.x2 + 0.05 if on_right else box.x1 - 0.05, box.centre[1]
                    yield _label(PRINTED_BRACKETS[mark][on_right], Box(x, y - 0.3, x, y + 0.3))
