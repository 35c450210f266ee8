"""Marks that a text writes as an opening and a closing token around a run of signs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from mdc.tree import Kind, Leaf, Mark, Node, Text, leaves, map_leaves

Spans = Mapping[Mark, tuple[str, str]]

MDC_BRACKETS: Spans = {
    Mark.RESTORED: ("[[", "]]"),
    Mark.UNCERTAIN: ("[?", "?]"),
    Mark.ADDED: ("[&", "&]"),
    Mark.SUPERFLUOUS: ("[{", "}]"),
    Mark.VANISHED: ('["', '"]'),
    Mark.ERASED: ("['", "']"),
}
MDC_SPANS: Spans = {Mark.RED: ("$r", "$b"), Mark.DAMAGED: ("#b", "#e"), **MDC_BRACKETS}
PRINTED_BRACKETS: Spans = {
    Mark.RESTORED: ("[", "]"),
    Mark.UNCERTAIN: ("⸢", "⸣"),
    Mark.ADDED: ("⟨", "⟩"),
    Mark.SUPERFLUOUS: ("{", "}"),
    Mark.VANISHED: ("⸤", "⸥"),
    Mark.ERASED: ("⟦", "⟧"),
}


def token(text: str) -> Leaf:
    """A span's token, standing in a parsed tree until `tokens_to_marks` takes it out."""
    return Leaf(text, Kind.SPACE)


NOTHING = token("")  # Marks nothing, and is taken out with the rest.


def tokens_to_marks(nodes: Iterable[Node], spans: Spans) -> Text:
    """Drop the tokens, and mark the leaves between them. A span left open runs to the end."""
    opening = {token(start): mark for mark, (start, _) in spans.items()}
    closing = {token(end): mark for mark, (_, end) in spans.items()}
    active: set[Mark] = set()

    def apply(leaf: Leaf) -> Leaf | None:
        bare = token(leaf.code) if leaf.kind is Kind.SPACE else None
        if bare in opening:
            active.add(opening[bare])
        elif bare in closing:
            active.discard(closing[bare])
        elif bare != NOTHING:
            return replace(leaf, marks=leaf.marks | active) if active else leaf
        return None

    return map_leaves(nodes, apply)


def shared_marks(node: Node) -> frozenset[Mark]:
    marks = [leaf.marks for leaf in leaves([node])]
    return frozenset.intersection(*marks) if marks else frozenset()


def with_tokens(
    nodes: Iterable[Node], spans: Spans, outer: frozenset[Mark], write: Callable[[Node, frozenset[Mark]], str]
) -> Iterator[str]:
    """Each node written, with tokens around runs of nodes that carry a mark throughout.

    `outer` holds the marks whose spans are open already; `write` is told which are open for its node.
    """
    active: frozenset[Mark] = frozenset()
    for node in nodes:
        wanted = shared_marks(node).intersection(spans) - outer
        yield from (spans[mark][1] for mark in reversed(list(spans)) if mark in active - wanted)
        yield from (spans[mark][0] for mark in spans if mark in wanted - active)
        active = wanted
        yield write(node, outer | active)
    yield from (spans[mark][1] for mark in reversed(list(spans)) if mark in active)
