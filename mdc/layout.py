"""Sets a text in a line or a column. The screen and the generated training pages both use it.

Lengths are in quadrats. Signs face left and the text starts at the top left; callers mirror the result.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mdc.geometry import Box, Layout
from mdc.insertions import Zone, insertion
from mdc.tree import Enclosure, Group, Join, Leaf, Node, Shaded, group

Size = tuple[float, float]
ENCLOSURE_END, ENCLOSURE_SIDE = 0.22, 0.1
_POSITION = re.compile(r"\{\{(-?\d+),(-?\d+),(\d+)\}\}")


@dataclass(frozen=True, slots=True)
class Placed:
    """A leaf, an enclosure's frame or a partly shaded quadrat, with its place."""

    node: Leaf | Enclosure | Shaded
    box: Box


@dataclass(frozen=True, slots=True)
class Block:
    width: float
    height: float
    items: tuple[Placed, ...] = ()

    def moved(self, dx: float, dy: float) -> tuple[Placed, ...]:
        return tuple(Placed(item.node, item.box.moved(dx, dy)) for item in self.items)

    def scaled(self, factor: float) -> "Block":
        items = tuple(Placed(item.node, item.box.scaled(factor)) for item in self.items)
        return Block(self.width * factor, self.height * factor, items)

    def shrunk_to(self, width: float, height: float) -> "Block":
        factor = min(width / max(self.width, 1e-6), height / max(self.height, 1e-6))
        return self.scaled(factor) if factor < 1 else self


@dataclass(frozen=True, slots=True)
class Typesetter:
    size_of: Callable[[Leaf], Size]
    layout: Layout = Layout.LINE
    gap: float = 0.1
    breadth: float = 1.0  # The height of a line, or the width of a column.

    def set(self, text: Iterable[Node]) -> Block:
        return self._run([self.quadrat(node) for node in text], self.breadth)

    def quadrat(self, node: Node) -> Block:
        block = self._block(node)
        if self.layout is Layout.COLUMN:
            return block.shrunk_to(self.breadth, float("inf"))
        return block.shrunk_to(float("inf"), self.breadth)

    def _run(self, blocks: Sequence[Block], breadth: float) -> Block:
        return (_stacked if self.layout is Layout.COLUMN else _side_by_side)(blocks, self.gap * 1.2, breadth)

    def _block(self, node: Node) -> Block:
        match node:
            case Leaf():
                width, height = self.size_of(node)
                return Block(width, height, (Placed(node, Box(0, 0, width, height)),))
            case Shaded():
                block = self._block(node.children[0])
                return Block(block.width, block.height, (*block.items, Placed(node, _frame(block))))
            case Enclosure():
                return self._enclosure(node)
            case Group(join=Join.STACK):
                blocks = [self._block(child).shrunk_to(self.breadth * 1.15, float("inf")) for child in node.children]
                return _stacked(blocks, self.gap)
            case Group(join=Join.ROW):
                return _side_by_side(
                    [self._block(child).shrunk_to(float("inf"), 1) for child in node.children], self.gap
                )
            case Group(join=Join.OVERLAY):
                return _overlaid([self._block(child) for child in node.children])
            case Group(join=Join.PLACED):
                return _normalised(item for child in node.children for item in self._positioned(child))
            case Group():
                return self._insertion(node)

    def _enclosure(self, node: Enclosure) -> Block:
        inner = self.set(node.children).scaled(1 - 2 * ENCLOSURE_SIDE)
        side = ENCLOSURE_SIDE * self.breadth
        dx, dy = (side, ENCLOSURE_END) if self.layout is Layout.COLUMN else (ENCLOSURE_END, side)
        frame = Box(0, 0, inner.width + 2 * dx, inner.height + 2 * dy)
        return Block(frame.width, frame.height, (Placed(node, frame), *inner.moved(dx, dy)))

    def _positioned(self, node: Node) -> tuple[Placed, ...]:
        """JSesh's `{{x,y,scale}}`: thousandths of a quadrat, and percent."""
        match = _POSITION.search("".join(node.modifiers)) if isinstance(node, Leaf) else None
        x, y, scale = map(int, match.groups()) if match else (0, 0, 100)
        return self._block(node).scaled(scale / 100).moved(x / 1000, y / 1000)

    def _insertion(self, node: Group) -> Block:
        parts = insertion(node)
        host = self._block(parts.host)

        def inserted(nodes: Sequence[Node], zone: Zone) -> tuple[Placed, ...]:
            if not nodes:
                return ()
            x1, y1, x2, y2 = zone.value
            # A flat host, such as the tongue, lets what it holds hang below it.
            depth = max(host.height, 0.85) if zone is Zone.UNDER_ARM else host.height
            room = Box(x1 * host.width, y1 * host.height, x2 * host.width, y2 * depth)
            block = self._block(group(Join.STACK, nodes)).shrunk_to(room.width, room.height)
            return block.moved(room.centre[0] - block.width / 2, room.centre[1] - block.height / 2)

        before, after = inserted(parts.before, Zone.BOTTOM_START), inserted(parts.after, parts.after_zone)
        return _normalised([*before, *host.items, *after])


def _frame(block: Block) -> Box:
    return Box(0, 0, block.width, block.height)


def _normalised(items: Iterable[Placed]) -> Block:
    placed = tuple(items)
    box = Box.around(item.box for item in placed)
    return Block(box.width, box.height, Block(0, 0, placed).moved(-box.x1, -box.y1))


def _stacked(blocks: Sequence[Block], gap: float, width: float = 0) -> Block:
    width = max([width, *(block.width for block in blocks)])
    items: list[Placed] = []
    y = 0.0
    for block in blocks:
        items += block.moved((width - block.width) / 2, y)
        y += block.height + gap
    return Block(width, max(y - gap, 0), tuple(items))


def _side_by_side(blocks: Sequence[Block], gap: float, height: float = 0) -> Block:
    height = max([height, *(block.height for block in blocks)])
    items: list[Placed] = []
    x = 0.0
    for block in blocks:
        items += block.moved(x, (height - block.height) / 2)
        x += block.width + gap
    return Block(max(x - gap, 0), height, tuple(items))


def _overlaid(blocks: Sequence[Block]) -> Block:
    return _normalised(item for block in blocks for item in block.moved(-block.width / 2, -block.height / 2))
