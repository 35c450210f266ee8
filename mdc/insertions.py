"""Where one sign has room for others. Start is the side that a sign faces."""

from dataclasses import dataclass
from enum import Enum

from mdc.geometry import Box
from mdc.tree import Group, Join, Leaf, Node


class Zone(Enum):
    """A part of the host's box, in shares of its width and height."""

    TOP_START = Box(0, 0, 0.36, 0.36)
    BOTTOM_START = Box(0, 0.58, 0.36, 0.96)
    TOP_END = Box(0.62, 0, 1.04, 0.38)
    BOTTOM_END = Box(0.62, 0.62, 1.04, 1)
    UNDER_ARM = Box(0, 0.36, 0.72, 1)
    MIDDLE = Box(0.24, 0.1, 0.76, 0.68)
    WITHIN = Box(0.12, 0.09, 0.88, 0.84)


# Signs that wrap around others, so that the two may share a centre.
WRAPPING = {
    **dict.fromkeys(["I10", "I11", "F20", "V22", "V23", "V23A", "D17", "T14", "T15"], Zone.UNDER_ARM),
    **dict.fromkeys(["D28", "D32", "F40"], Zone.MIDDLE),
    "O6": Zone.WITHIN,
}
# Birds and beasts have room before the legs and over the back.
_FIGURES = ("E", "G")


@dataclass(frozen=True, slots=True)
class Insertion:
    host: Node
    before: tuple[Node, ...]
    after: tuple[Node, ...]

    @property
    def after_zone(self) -> Zone:
        return WRAPPING.get(self.host.code, Zone.TOP_END) if isinstance(self.host, Leaf) else Zone.TOP_END


def is_host(node: Node) -> bool:
    return isinstance(node, Leaf) and (node.code in WRAPPING or node.code.startswith(_FIGURES))


def insertion(node: Group) -> Insertion:
    """What a group joined by `^^^`, `&&&` or `&` puts where."""
    parts = node.children
    if node.join is Join.INSERT_BEFORE:
        last = parts[-1]
        if isinstance(last, Group) and last.join is Join.INSERT_AFTER:
            return Insertion(last.children[0], parts[:-1], last.children[1:])
        return Insertion(last, parts[:-1], ())
    host = next((i for i, part in enumerate(parts) if is_host(part)), 0) if node.join is Join.LIGATURE else 0
    return Insertion(parts[host], parts[:host], parts[host + 1 :])
