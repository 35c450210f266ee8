"""A hieroglyphic text as a tree: quadrats in reading order, with signs as the leaves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum


class Kind(StrEnum):
    SIGN = "sign"
    NAME = "name"  # The owner's name, which de Buck abbreviates to N.
    LACUNA = "lacuna"
    LINE_NUMBER = "line_number"
    NOTE = "note"
    SPACE = "space"  # Blanks and line breaks, which shape the text but say nothing.


class Mark(StrEnum):
    RED = "red"
    DAMAGED = "damaged"
    RESTORED = "restored"
    UNCERTAIN = "uncertain"
    ADDED = "added"
    SUPERFLUOUS = "superfluous"
    VANISHED = "vanished"
    ERASED = "erased"


class Join(StrEnum):
    """How a group holds its parts together, from the loosest binding to the tightest."""

    STACK = ":"
    ROW = "*"
    INSERT_BEFORE = "^^^"
    INSERT_AFTER = "&&&"
    LIGATURE = "&"
    PLACED = "**"
    OVERLAY = "##"


NAME_CODE = "N"
LACUNA_CODE = "//"
UNREAD_NOTE = "?"


@dataclass(frozen=True, slots=True)
class Leaf:
    code: str
    kind: Kind = Kind.SIGN
    marks: frozenset[Mark] = frozenset()
    modifiers: tuple[str, ...] = ()
    # Whatever the caller ties to this leaf, such as a glyph's id. It is no part of the text.
    ref: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Group:
    join: Join
    children: tuple["Node", ...]
    # Parentheses that the typist wrote are written back, needed or not.
    parenthesised: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A cartouche, or the serekh, mansion or wall that the letter after `<` names."""

    children: tuple["Node", ...]
    opening: str = "<"
    closing: str = ">"


@dataclass(frozen=True, slots=True)
class Shaded:
    """A quadrat that is partly hatched. Its quarters are numbered 1 2 over 3 4."""

    children: tuple["Node"]
    quarters: str


Node = Leaf | Group | Enclosure | Shaded
Text = tuple[Node, ...]


def group(join: Join, children: Iterable[Node]) -> Node:
    """The children joined; a lone child stands for itself."""
    parts = tuple(children)
    return parts[0] if len(parts) == 1 else Group(join, parts)


def leaves(nodes: Iterable[Node]) -> Iterator[Leaf]:
    for node in nodes:
        if isinstance(node, Leaf):
            yield node
        else:
            yield from leaves(node.children)


def depth(nodes: Iterable[Node]) -> int:
    return max((1 + depth(node.children) for node in nodes if not isinstance(node, Leaf)), default=0)


def sign_codes(nodes: Iterable[Node]) -> list[str]:
    return [leaf.code for leaf in leaves(nodes) if leaf.kind is Kind.SIGN]


def map_leaves(nodes: Iterable[Node], change: Callable[[Leaf], Node | None]) -> Text:
    """The text with each leaf replaced, in reading order. None drops a leaf, and then empty groups."""
    changed = (change(node) if isinstance(node, Leaf) else _map_branch(node, change) for node in nodes)
    return tuple(node for node in changed if node is not None)


def _map_branch(node: Group | Enclosure | Shaded, change: Callable[[Leaf], Node | None]) -> Node | None:
    children = map_leaves(node.children, change)
    if isinstance(node, Enclosure):
        return replace(node, children=children)
    if not children:
        return None
    if isinstance(node, Shaded):
        return replace(node, children=(children[0],))
    return children[0] if len(children) == 1 else replace(node, children=children)


def marked(node: Node, mark: Mark) -> Node:
    return map_leaves([node], lambda leaf: replace(leaf, marks=leaf.marks | {mark}))[0]
