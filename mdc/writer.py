"""A tree to Manuel de Codage. Parsing the result gives the same tree."""

import re
from collections.abc import Iterable

from mdc.signs import is_gardiner
from mdc.spans import MDC_BRACKETS, MDC_SPANS, shared_marks, with_tokens
from mdc.tree import NAME_CODE, Enclosure, Group, Join, Kind, Leaf, Mark, Node, Shaded

# Inside a quadrat, where `$r` and `#b` cannot stand, these mark a single sign.
MARK_MODIFIERS = {Mark.RED: "\\red", Mark.DAMAGED: "\\shading1234"}
# `|108` runs to the next hyphen, so inside a quadrat a line number is `"108"\line`.
LINE_MODIFIER = "\\line"

_BINDING = {join: strength for strength, join in enumerate(Join)}

Marks = frozenset[Mark]


def write(text: Iterable[Node]) -> str:
    return _sequence(text, frozenset())


def _sequence(nodes: Iterable[Node], outer: Marks) -> str:
    return "-".join(with_tokens(nodes, MDC_SPANS, outer, _quadrat))


def _quadrat(node: Node, outer: Marks) -> str:
    if isinstance(node, Shaded):
        return f"{_part(node.children[0], outer, None)}#{node.quarters}"
    if isinstance(node, Leaf) and node.kind is Kind.LINE_NUMBER and not node.modifiers:
        return "|" + re.sub(r"[-\\]", r"\\\g<0>", node.code)
    return _part(node, outer, None)


def _part(node: Node, outer: Marks, within: Join | None) -> str:
    if shared_marks(node).intersection(MDC_BRACKETS) - outer:
        bracketed = _row([node], outer)
        return bracketed if within is Join.STACK else f"({bracketed})"
    match node:
        case Leaf():
            marks = (modifier for mark, modifier in MARK_MODIFIERS.items() if mark in node.marks - outer)
            return "".join([_atom(node), *node.modifiers, *marks])
        case Enclosure():
            return "-".join(filter(None, [node.opening, _sequence(node.children, outer), node.closing]))
        case Shaded():
            return f"({_quadrat(node, outer)})"
        case Group(join=Join.ROW):
            written = _row(node.children, outer)
        case Group():
            written = node.join.join(_part(child, outer, node.join) for child in node.children)
    needed = within is not None and _BINDING[node.join] <= _BINDING[within]
    return f"({written})" if needed or node.parenthesised else written


def _row(nodes: Iterable[Node], outer: Marks) -> str:
    return "*".join(with_tokens(nodes, MDC_BRACKETS, outer, lambda node, marks: _part(node, marks, Join.ROW)))


def _atom(leaf: Leaf) -> str:
    match leaf.kind:
        case Kind.SIGN if not is_gardiner(leaf.code):
            return f"‹{leaf.code}›"
        case Kind.NAME:
            return f'"{NAME_CODE}"'
        case Kind.NOTE:
            return _quoted(leaf.code)
        case Kind.LINE_NUMBER:
            return _quoted(leaf.code) + LINE_MODIFIER
    return leaf.code


def _quoted(text: str) -> str:
    if text == NAME_CODE or '"' in text or text.startswith("]"):
        return "+l" + re.sub(r"[+\\]", r"\\\g<0>", text) + "+s"
    return f'"{text}"'
