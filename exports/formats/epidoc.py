"""One text's signs in EpiDoc's markup."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from exports.formats.xml import XML_ID, Element, add
from exports.source import Source, Text
from mdc.parser import parse
from mdc.spans import shared_marks
from mdc.tree import Enclosure, Group, Kind, Leaf, Mark, Node, Shaded, leaves, map_leaves

# From the outside in. `unclear` may hold nothing but signs, so it goes around each of them.
SPANS: dict[Mark, tuple[str, dict[str, str]]] = {
    Mark.RED: ("seg", {"type": "rubric", "rend": "red"}),
    Mark.ERASED: ("del", {"rend": "erasure"}),
    Mark.SUPERFLUOUS: ("surplus", {}),
    Mark.DAMAGED: ("damage", {}),
    Mark.RESTORED: ("supplied", {"reason": "lost"}),
    Mark.VANISHED: ("supplied", {"reason": "lost", "evidence": "previouseditor"}),
    Mark.ADDED: ("supplied", {"reason": "omitted"}),
}
SUPPLIED = frozenset(mark for mark, (tag, _) in SPANS.items() if tag == "supplied")
ENCLOSURES = {"S": "serekh", "H": "mansion", "F": "wall"}


def tree_of(text: Text) -> tuple[Node, ...]:
    """Each leaf's `ref` is its glyph's id."""
    tree = parse(text.row["mdc"])
    if [leaf.code for leaf in leaves(tree) if leaf.kind is not Kind.SPACE] != [glyph.code for glyph in text.glyphs]:
        return tree  # Work in progress that was edited while it was being read.
    ids = (glyph.id for glyph in text.glyphs)
    return map_leaves(tree, lambda leaf: leaf if leaf.kind is Kind.SPACE else replace(leaf, ref=next(ids)))


class Markup:
    def __init__(self, source: Source, text: Text) -> None:
        self.source = source
        self.boxed = {glyph.id for _, glyphs in text.by_region() for glyph in glyphs if glyph.box}

    def add_nodes(self, parent: Element, nodes: Iterable[Node], outer: frozenset[Mark] = frozenset()) -> None:
        def outermost(node: Node) -> Mark | None:
            marks = shared_marks(node) - outer
            if marks & SUPPLIED and any(leaf.kind is Kind.LACUNA for leaf in leaves([node])):
                marks -= SUPPLIED  # EpiDoc allows no gap within what is supplied.
            return next((mark for mark in SPANS if mark in marks), None) if marks else None

        for mark, run in groupby(nodes, outermost):
            if mark:
                tag, attributes = SPANS[mark]
                self.add_nodes(add(parent, tag, **attributes), run, outer | {mark})
            else:
                for node in run:
                    self._add_node(parent, node, outer)

    def _add_node(self, parent: Element, node: Node, outer: frozenset[Mark]) -> None:
        match node:
            case Leaf():
                return self._add_leaf(parent, node)
            case Group():
                holder = add(parent, "seg", type=node.join.name.lower())
            case Enclosure():
                holder = add(parent, "seg", type=ENCLOSURES.get(node.opening[1:2].upper(), "cartouche"))
            case Shaded():
                holder = add(parent, "damage", rend=f"quarters-{node.quarters}")
        return self.add_nodes(holder, node.children, outer)

    def _add_leaf(self, parent: Element, leaf: Leaf) -> None:
        links = {XML_ID: leaf.ref and f"glyph-{leaf.ref}", "facs": f"#zone-{leaf.ref}" * (leaf.ref in self.boxed)}
        match leaf.kind:
            case Kind.SIGN | Kind.NAME:
                holder = add(parent, "unclear") if Mark.UNCERTAIN in leaf.marks else parent
                character, rend = self.source.character(leaf), " ".join(leaf.modifiers)
                add(holder, "g", character, type=leaf.kind.value, n=leaf.code, rend=rend, **links)
            case Kind.LACUNA:
                add_gap(parent, "lost", **links)
            case Kind.LINE_NUMBER:
                add(parent, "lb", n=leaf.code, **links)
            case Kind.NOTE:
                add(parent, "note", leaf.code, **links)
            case Kind.SPACE if leaf.code.startswith("."):
                add(parent, "space", extent="unknown", unit="character")


def add_gap(parent: Element, reason: str, **links: object) -> None:
    add(parent, "gap", reason=reason, extent="unknown", unit="character", **links)
