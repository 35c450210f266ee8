"""Unicode with format controls to a tree."""

from dataclasses import replace
from functools import cache
from typing import Any

from lark import Token, Transformer

from mdc import controls, spans
from mdc.grammar import Grammar
from mdc.insertions import WRAPPING, Zone
from mdc.parser import joined
from mdc.sign_list import GARDINER, SignList
from mdc.tree import NAME_CODE, Enclosure, Group, Join, Kind, Leaf, Mark, Node, Shaded, Text, group, marked

_BLANKS = {char: code for code, char in controls.BLANKS.items()}
_ROTATIONS = {char: degrees for degrees, char in controls.ROTATIONS.items()}
_AT_START = {controls.INSERT[Zone.TOP_START], controls.INSERT[Zone.BOTTOM_START]}


def from_unicode(source: str, signs: SignList = GARDINER) -> Text:
    """Raises MdCError."""
    return spans.tokens_to_marks(_grammar().parse(source, signs), spans.PRINTED_BRACKETS)


def _bare_leaf(token: Token) -> Leaf:
    if token.type == "NAME":
        return Leaf(NAME_CODE, Kind.NAME)
    if token.type == "BLANK":
        return Leaf(_BLANKS[token], Kind.LACUNA if "/" in _BLANKS[token] else Kind.SPACE)
    return Leaf(token.value)


class _Builder(Transformer[Token, Text]):
    stack = joined(Join.STACK)
    row = joined(Join.ROW)
    overlay = joined(Join.OVERLAY)

    def text(self, children: list[Node]) -> Text:
        return tuple(children)

    def bracketed(self, children: list[Any]) -> Node:
        return Group(Join.ROW, tuple(spans.token(str(c)) if isinstance(c, Token) else c for c in children))

    def inserting(self, children: list[Any]) -> Node:
        host = children[0]
        wraps = isinstance(host, Leaf) and host.code in WRAPPING
        before: list[Node] = []
        after: list[Node] = []
        for control, node in zip(children[1::2], children[2::2], strict=True):
            (before if control in _AT_START and not wraps else after).append(node)
        if wraps:
            return Group(Join.LIGATURE, (host, *after))
        return group(Join.INSERT_BEFORE, [*before, group(Join.INSERT_AFTER, [host, *after])])

    def enclosure(self, children: list[Any]) -> Node:
        _, text, end = children
        letter = next((letter for letter, (_, ending) in controls.ENCLOSURES.items() if ending == end), None)
        return Enclosure(text, "<" + ("H" if letter is None else letter))

    def leaf(self, children: list[Token]) -> Node:
        found = {token.type: str(token) for token in children[1:]}
        modifiers = [f"\\R{_ROTATIONS[found['ROTATION']]}"] if "ROTATION" in found else []
        leaf = replace(_bare_leaf(children[0]), modifiers=(*modifiers, *(["\\"] if "MIRROR" in found else [])))
        if "DAMAGE" not in found:
            return leaf
        quarters = controls.damaged_quarters(found["DAMAGE"])
        return marked(leaf, Mark.DAMAGED) if quarters == "1234" else Shaded((leaf,), quarters)


@cache
def _grammar() -> Grammar:
    opens, closes = {"_BEGIN_SEGMENT", "BEGIN_ENCLOSURE"}, {"_END_SEGMENT", "END_ENCLOSURE"}
    return Grammar("unicode.lark", _Builder(), opens, closes)
