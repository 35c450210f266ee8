"""What of a text is compared: its signs, the owner's name and its lacunae, each with its place in a quadrat."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from mdc.tree import LACUNA_CODE, NAME_CODE, Enclosure, Group, Join, Kind, Leaf, Mark, Node
from mdc.writer import write

# A key is a sign as MdC writes it, or one of these.
NAME, LOST, NOTHING = f'"{NAME_CODE}"', LACUNA_CODE, ""
_KEYS = {Kind.NAME: NAME, Kind.LACUNA: LOST}
_BINDING = {join: strength for strength, join in enumerate(Join)}


class Token(NamedTuple):
    key: str
    leaf: Leaf
    quadrat: str  # As MdC, without marks or notes.
    before: int  # How many of the quadrat's tokens come before this one,
    after: int  # and how many after.
    is_enclosed: bool


@lru_cache(maxsize=16384)
def key_of(code: str) -> str:
    return write([Leaf(code)])


def tokens(text: Iterable[Node], *, is_enclosed: bool = False) -> list[Token]:
    """Notes, line numbers and the signs that an editor has added are not the witness's, and are left out."""
    found: list[Token] = []
    for node in text:
        if isinstance(node, Enclosure):
            found += tokens(node.children, is_enclosed=True)
            continue
        keyed: list[tuple[str, Leaf]] = []
        quadrat, _ = _bare(node, keyed)
        for index, (key, leaf) in enumerate(keyed):
            found.append(Token(key, leaf, quadrat, index, len(keyed) - index - 1, is_enclosed))
    return found


def _bare(node: Node, keyed: list[tuple[str, Leaf]]) -> tuple[str, int]:
    """The node as MdC and how tightly that binds. Its leaves are appended to `keyed`."""
    if isinstance(node, Leaf):
        key = key_of(node.code) if node.kind is Kind.SIGN else _KEYS.get(node.kind, NOTHING)
        if not key or (node.marks and Mark.ADDED in node.marks):
            return NOTHING, len(_BINDING)
        keyed.append((key, node))
        return key, len(_BINDING)
    parts = [part for child in node.children if (part := _bare(child, keyed))[0]]
    if len(parts) < 2:
        return parts[0] if parts else (NOTHING, len(_BINDING))
    join = node.join if isinstance(node, Group) else Join.ROW
    own = _BINDING[join]
    return join.join([mdc if binding >= own else f"({mdc})" for mdc, binding in parts]), own
