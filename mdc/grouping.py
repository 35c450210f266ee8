"""Puts boxed glyphs in reading order and groups them, as the MdC tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdc.geometry import Box, Layout
from mdc.insertions import WRAPPING, is_host
from mdc.tree import Enclosure, Group, Join, Leaf, Node, Text, group

ACROSS, DOWN = 0, 1
# Neighbours' boxes overlap in a hand copy, so a cut has to clear only the middle part of each.
# The part shrinks until some cut is found.
MIDDLE_SHARES = (0.62, 0.45, 0.25, 0.0)
MOST_PARTS, WIDEST_QUADRAT, OFF_CENTRE = 4, 1.5, 0.16  # The last two as shares of its height and its width.
WRAPPED, TUCKED = 0.45, 0.6  # The share of a sign that lies within its host's box.


class Item(NamedTuple):
    """Boxes are mirrored beforehand where need be, so that the text starts at the top left."""

    node: Node
    box: Box


def arrange(items: Sequence[Item], layout: Layout, rings: Sequence[Box] = ()) -> Text:
    """`rings` are cartouches, which take in the items whose centres they hold."""
    rest = list(items)
    for ring in rings:
        if inside := [item for item in rest if ring.holds(*item.box.centre) and isinstance(item.node, Leaf)]:
            rest = [item for item in rest if item not in inside]
            rest.append(Item(Enclosure(arrange(inside, layout)), ring))
    along = DOWN if layout is Layout.COLUMN else ACROSS
    quadrats: list[Node] = []
    rest = [item for run in _cut(rest, along, 1.0) for item in _with_insertions(run, layout)]
    parts = _cut(rest, along, MIDDLE_SHARES[0])
    for part in _with_spread_rows(parts) if layout is Layout.LINE else parts:
        node = _grouped(part, 1 - along)
        quadrats += node.children if isinstance(node, Group) and node.join is _join(along) else [node]
    return tuple(quadrats)


def _with_spread_rows(parts: list[list[Item]]) -> Iterator[list[Item]]:
    """A row can be wider than the sign above or below it, and then a cut falls inside its quadrat: undo those."""
    height = max((Box.around(item.box for item in part).height for part in parts), default=0)
    start = 0
    while start < len(parts):
        spans = range(min(start + MOST_PARTS, len(parts)), start + 1, -1)
        end = next((end for end in spans if _is_one_quadrat(parts[start:end], height)), start + 1)
        yield [item for part in parts[start:end] for item in part]
        start = end


def _is_one_quadrat(parts: list[list[Item]], line_height: float) -> bool:
    """Rows centred over one another, which would leave a sign hanging by itself if they were parted."""
    items = [item for part in parts for item in part]
    whole = Box.around(item.box for item in items)
    if whole.width > WIDEST_QUADRAT * line_height or sum(len(_cut(part, DOWN, 0.9)) > 1 for part in parts) > 1:
        return False
    rows = [Box.around(item.box for item in row) for row in _cut(items, DOWN, 0.9)]
    return len(rows) > 1 and all(abs(row.centre[0] - whole.centre[0]) < OFF_CENTRE * whole.width for row in rows)


def _join(axis: int) -> Join:
    return Join.STACK if axis == DOWN else Join.ROW


def _cut(items: Sequence[Item], axis: int, share: float) -> list[list[Item]]:
    """Part the items wherever a line clears the middle `share` of each."""
    spans = []
    for item in items:
        start, end = item.box[axis], item.box[axis + 2]
        margin = (end - start) * (1 - share) / 2
        spans.append((start + margin, end - margin, item))
    parts: list[list[Item]] = []
    reach = float("-inf")
    for start, end, item in sorted(spans, key=lambda span: span[0]):
        if start >= reach:
            parts.append([])
        parts[-1].append(item)
        reach = max(reach, end)
    return parts


def _grouped(items: Sequence[Item], preferred: int) -> Node:
    if len(items) == 1:
        return items[0].node
    cuts = ((axis, _cut(items, axis, share)) for share in MIDDLE_SHARES for axis in (preferred, 1 - preferred))
    axis, parts = next((axis, parts) for axis, parts in cuts if len(parts) > 1)
    children = (_grouped(part, 1 - axis) for part in parts)
    join = _join(axis)
    return Group(
        join, tuple(n for c in children for n in (c.children if isinstance(c, Group) and c.join is join else [c]))
    )


def _with_insertions(items: list[Item], layout: Layout) -> list[Item]:
    """With each host and the signs set into it made one item."""
    if len(items) == 1:
        return items
    for host in sorted((item for item in items if is_host(item.node)), key=lambda item: item.box.area):
        wraps = isinstance(host.node, Leaf) and host.node.code in WRAPPING
        least, largest = (WRAPPED, 0.9) if wraps else (TUCKED, 0.3)
        guests = [
            item
            for item in items
            if item.box.area < largest * host.box.area and item.box.overlap(host.box) > least * item.box.area
        ]
        if not guests or host not in items:
            continue
        if wraps:
            node: Node = Group(Join.LIGATURE, (host.node, _grouped(guests, ACROSS if layout is Layout.LINE else DOWN)))
        else:
            before = [item for item in guests if item.box.centre[0] < host.box.centre[0]]
            after = [item for item in guests if item not in before]
            node = group(Join.INSERT_AFTER, [host.node, *([_grouped(after, DOWN)] if after else [])])
            node = group(Join.INSERT_BEFORE, [*([_grouped(before, DOWN)] if before else []), node])
        items = [item for item in items if item is not host and item not in guests] + [Item(node, host.box)]
    return items
