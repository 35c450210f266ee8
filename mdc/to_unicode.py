"""A tree to Unicode, with format controls.

Unicode has no notes, line numbers, red ink or free placement, so those are left out. The name is
`N`, and a sign that has no character is its code between guillemets: `‹W22VARA›`.
The controls are for Egyptian alone, so another script is its signs in reading order, with their brackets.
"""

from collections.abc import Iterable
from dataclasses import replace

from mdc import controls
from mdc.insertions import Zone, insertion
from mdc.layout import Typesetter
from mdc.sign_list import GARDINER, SignList
from mdc.spans import PRINTED_BRACKETS, shared_marks, with_tokens
from mdc.svg import quarter, rotation
from mdc.tree import NAME_CODE, Enclosure, Group, Join, Kind, Leaf, Mark, Node, Shaded, Text, group, leaves, map_leaves

_QUADRAT, _STACK, _ROW, _INSERTION, _OVERLAY = range(5)
_QUARTERS = "#"  # Starts a private modifier that holds the quarters in which a leaf is damaged.
_CHARACTER = "="  # Starts another, always the first, that holds its character.

Marks = frozenset[Mark]


def to_unicode(text: Iterable[Node], signs: SignList = GARDINER) -> str:
    def spelt(leaf: Leaf) -> Leaf | None:
        character = _character(leaf, signs)
        return replace(leaf, modifiers=(_CHARACTER + character, *leaf.modifiers)) if character else None

    nodes = map_leaves(text, spelt)
    if signs.is_egyptian:
        return _sequence(nodes, frozenset())
    return "".join(with_tokens(leaves(nodes), PRINTED_BRACKETS, frozenset(), lambda leaf, _: _spelling(leaf)))


def _spelling(leaf: Node) -> str:
    assert isinstance(leaf, Leaf)
    return leaf.modifiers[0].removeprefix(_CHARACTER)


def _character(leaf: Leaf, signs: SignList) -> str:
    match leaf.kind:
        case Kind.SIGN:
            return signs.character(leaf.code) or f"‹{leaf.code}›"
        case Kind.NAME:
            return NAME_CODE
        case Kind.LACUNA if not signs.is_egyptian:
            return "…"
        case Kind.LACUNA | Kind.SPACE if signs.is_egyptian:
            return controls.BLANKS.get(leaf.code, "")
    return ""


def _sequence(nodes: Text, outer: Marks) -> str:
    return "".join(with_tokens(nodes, PRINTED_BRACKETS, outer, lambda node, marks: _part(node, marks, _QUADRAT)))


def _part(node: Node, outer: Marks, within: int) -> str:
    if shared_marks(node).intersection(PRINTED_BRACKETS) - outer:
        bracketed = "".join(with_tokens([node], PRINTED_BRACKETS, outer, lambda n, marks: _part(n, marks, within)))
        return bracketed if within <= _ROW else _segment(bracketed)
    match node:
        case Leaf():
            return _leaf(node)
        case Shaded():
            return _part(_shade_leaves(node), outer, within)
        case Enclosure():
            begin, end = controls.ENCLOSURES.get(node.opening[1:2].upper(), controls.ENCLOSURES[""])
            return begin + _sequence(node.children, outer) + end
        case Group(join=Join.STACK):
            return _joined(node, controls.VERTICAL, outer, _STACK, within)
        case Group(join=Join.ROW | Join.PLACED):
            return _joined(node, controls.HORIZONTAL, outer, _ROW, within)
        case Group(join=Join.OVERLAY):
            return _joined(node, controls.OVERLAY, outer, _OVERLAY, within)
        case Group():
            parts = insertion(node)
            written = _part(parts.host, outer, _INSERTION)
            for zone, nodes in ((Zone.BOTTOM_START, parts.before), (parts.after_zone, parts.after)):
                if nodes:
                    written += controls.INSERT[zone] + _part(group(Join.STACK, nodes), outer, _INSERTION)
            return _segment(written) if within >= _INSERTION else written


def _joined(node: Group, control: str, outer: Marks, binding: int, within: int) -> str:
    written = control.join(_part(child, outer, binding) for child in node.children)
    # Unicode has no stack directly within a stack, nor row within a row: they merge.
    return _segment(written) if within > binding else written


def _segment(text: str) -> str:
    return controls.BEGIN_SEGMENT + text + controls.END_SEGMENT


def _leaf(leaf: Leaf) -> str:
    quarters = "".join(m[1:] for m in leaf.modifiers if m.startswith(_QUARTERS))
    return (
        _spelling(leaf)
        + controls.ROTATIONS.get(rotation(leaf), "")
        + (controls.MIRROR if "\\" in leaf.modifiers else "")
        + controls.damage("1234" if Mark.DAMAGED in leaf.marks else quarters)
    )


def _shade_leaves(shaded: Shaded) -> Node:
    """MdC shades quarters of a quadrat and Unicode quarters of a sign: find which lie under which."""
    *placed, whole = Typesetter(lambda _: (1, 1), gap=0).quadrat(shaded).items
    hatched = [quarter(whole.box, number) for number in shaded.quarters]
    boxes = (item.box for item in placed if isinstance(item.node, Leaf))

    def shade(leaf: Leaf) -> Leaf:
        box = next(boxes)
        quarters = "".join(n for n in "1234" if any(part.holds(*quarter(box, n).centre) for part in hatched))
        return replace(leaf, modifiers=(*leaf.modifiers, _QUARTERS + quarters))

    return map_leaves(shaded.children, shade)[0]
