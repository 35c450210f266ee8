"""Manuel de Codage to a tree."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from lark import Token, Transformer

from mdc import spans
from mdc.grammar import Grammar
from mdc.sign_list import GARDINER, SignList
from mdc.tree import NAME_CODE, Enclosure, Group, Join, Kind, Leaf, Mark, Node, Shaded, Text, marked
from mdc.writer import LINE_MODIFIER, MARK_MODIFIERS

_MODIFIER_MARKS = {modifier: mark for mark, modifier in MARK_MODIFIERS.items()} | {"\\?": Mark.UNCERTAIN}


def parse(source: str, signs: SignList = GARDINER) -> Text:
    """Raises MdCError. Mnemonics become codes; brackets, shading and red ink become marks on leaves.

    What `write` wrote reads the same whatever the project, and needs no list.
    """
    return spans.tokens_to_marks(_grammar().parse(source, signs), spans.MDC_SPANS)


def joined(join: Join) -> Callable[[Any, list[Node]], Node]:
    """A transformer method that makes a group of its rule's children."""
    return lambda _, children: Group(join, tuple(children))


def _unescaped(text: str) -> str:
    return re.sub(r"\\([-+\\])", r"\1", text)


def _bare_leaf(token: Token) -> Leaf:
    match token.type:
        case "SIGN" | "CODE":
            return Leaf(token.value)
        case "LACUNA":
            return Leaf(str(token), Kind.LACUNA)
        case "QUOTED":
            return Leaf(token[1:-1], Kind.NAME if token[1:-1] == NAME_CODE else Kind.NOTE)
        case "PROSE":
            return Leaf(_unescaped(re.sub(r"(?s)\+.((?:\\.|[^\\])*?)(?:\+s)?\Z", r"\1", token)), Kind.NOTE)
        case "LINE_NUMBER":
            return Leaf(_unescaped(token[1:]), Kind.LINE_NUMBER)
    return Leaf(token.partition("=")[0], Kind.SPACE)


def _unwrapped(node: Node) -> Text:
    """Several quadrats in parentheses. Within a quadrat they are a row, and by themselves they stay apart."""
    return node.children[1:] if isinstance(node, Group) and node.children[0] == spans.NOTHING else (node,)


class _Builder(Transformer[Token, Text]):
    stack = joined(Join.STACK)
    row = joined(Join.ROW)
    insert_before = joined(Join.INSERT_BEFORE)
    insert_after = joined(Join.INSERT_AFTER)
    ligature = joined(Join.LIGATURE)
    placed = joined(Join.PLACED)
    overlay = joined(Join.OVERLAY)

    def text(self, children: list[Node]) -> Text:
        return tuple(node for child in children for node in _unwrapped(child))

    def parenthesised(self, children: list[Text]) -> Node:
        (text,) = children
        if len(text) != 1:
            return Group(Join.ROW, (spans.NOTHING, *text))
        (node,) = text
        return replace(node, parenthesised=True) if isinstance(node, Group) else node

    def enclosure(self, children: list[Any]) -> Node:
        opening, text, closing = children
        return Enclosure(text, str(opening), str(closing))

    def shaded(self, children: list[Any]) -> Node:
        node, shading = children
        quarters = shading[1:]
        return marked(node, Mark.DAMAGED) if quarters in ("", "1234") else Shaded((node,), quarters)

    def leaf(self, children: list[Token]) -> Node:
        leaf, modifiers = _bare_leaf(children[0]), [str(token) for token in children[1:]]
        if not modifiers:
            return leaf
        if LINE_MODIFIER in modifiers and leaf.kind in (Kind.NOTE, Kind.NAME):
            modifiers.remove(LINE_MODIFIER)
            leaf = replace(leaf, kind=Kind.LINE_NUMBER)
        return replace(
            leaf,
            marks=frozenset(_MODIFIER_MARKS[m] for m in modifiers if m in _MODIFIER_MARKS),
            modifiers=tuple(m for m in modifiers if m not in _MODIFIER_MARKS),
        )


@cache
def _grammar() -> Grammar:
    return Grammar("mdc.lark", _Builder(), opens={"LPAR", "OPENING"}, closes={"RPAR", "CLOSING"})
