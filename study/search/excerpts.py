"""A match in its context."""

from dataclasses import dataclass
from itertools import count

from mdc.tree import Kind, Leaf, Text, leaves, map_leaves


@dataclass(frozen=True)
class Excerpt:
    before: Text
    found: Text
    after: Text


def excerpt(text: Text, places: range, context: int = 0) -> Excerpt:
    """The signs at those places and so many on either side, each part grouped as it is in the text."""
    return Excerpt(
        _cut(text, places.start - context - 0.5, places.start - 0.25),
        _cut(text, places.start, places.stop - 1),
        _cut(text, places.stop - 0.75, places.stop + context - 0.5),
    )


def _cut(text: Text, first: float, last: float) -> Text:
    """Signs are numbered from 0, and a lacuna or a line number stands half way between two."""
    numbers, place = count(), -0.5

    def kept(leaf: Leaf) -> Leaf | None:
        nonlocal place
        place = next(numbers) if leaf.kind in (Kind.SIGN, Kind.NAME) else place // 1 + 0.5
        return leaf if first <= place <= last and leaf.kind not in (Kind.NOTE, Kind.SPACE) else None

    return tuple(node for node in map_leaves(text, kept) if any(leaves([node])))
