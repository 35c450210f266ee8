"""The MdC tree as it is stored: JSON in which a glyph is its id, and the glyph's row holds the rest."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from mdc.tree import Enclosure, Group, Join, Kind, Leaf, Mark, Node, Shaded, Text


class HasLeaf(Protocol):
    """A glyph, or a lighter row that stands for one."""

    @property
    def leaf(self) -> Leaf: ...


def dump(nodes: Iterable[Node]) -> list[Any]:
    return [_dumped(node) for node in nodes]


def load(stored: Iterable[Any], glyphs: Mapping[int, HasLeaf]) -> Text:
    return tuple(glyphs[item].leaf if isinstance(item, int) else _loaded(item, glyphs) for item in stored)


def _dumped(node: Node) -> Any:
    match node:
        case Leaf(kind=Kind.SPACE):
            return {"space": node.code, "marks": sorted(node.marks), "modifiers": list(node.modifiers)}
        case Leaf():
            return node.ref
        case Group():
            return {"join": node.join.value, "of": dump(node.children)} | (
                {"parenthesised": True} if node.parenthesised else {}
            )
        case Enclosure():
            return {"enclosure": [node.opening, node.closing], "of": dump(node.children)}
        case Shaded():
            return {"shaded": node.quarters, "of": dump(node.children)}


def _loaded(item: dict[str, Any], glyphs: Mapping[int, HasLeaf]) -> Node:
    if "space" in item:
        return Leaf(item["space"], Kind.SPACE, frozenset(map(Mark, item["marks"])), tuple(item["modifiers"]))
    children = load(item["of"], glyphs)
    if "join" in item:
        return Group(Join(item["join"]), children, item.get("parenthesised", False))
    return Enclosure(children, *item["enclosure"]) if "enclosure" in item else Shaded((children[0],), item["shaded"])
