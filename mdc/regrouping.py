"""Changes to the order and the grouping of a text's leaves, which are named by their refs."""

from collections.abc import Container, Mapping
from dataclasses import replace

from mdc.geometry import Box, Layout
from mdc.grouping import Item, arrange
from mdc.tree import Enclosure, Group, Join, Kind, Leaf, Node, Text, leaves, map_leaves

ALONGSIDE = 0.4  # The share of its length for which a box lies beside another, if the two are in one quadrat.
_BINDING = list(Join)


def swapped(text: Text, first: int, second: int) -> Text:
    """The two leaves in each other's places."""
    found = {leaf.ref: leaf for leaf in leaves(text)}
    others = {first: found[second], second: found[first]}
    return map_leaves(text, lambda leaf: others.get(leaf.ref or 0, leaf))


def rejoined(text: Text, ref: int, join: Join | None) -> Text:
    """With `join` between the leaf and what follows it; None starts a new quadrat there."""
    index = next(index for index, node in enumerate(text) if any(leaf.ref == ref for leaf in leaves([node])))
    before, node, after = text[:index], text[index], text[index + 1 :]
    refs = [leaf.ref for leaf in leaves([node])]
    if isinstance(node, Enclosure) and refs[-1] != ref:
        return (*before, replace(node, children=rejoined(node.children, ref, join)), *after)
    if refs[-1] != ref:
        places = iter(range(2 * len(refs)))  # Counts through the leaves twice: once for each half.
        (left,) = map_leaves([node], lambda leaf: leaf if next(places) <= refs.index(ref) else None)
        (right,) = map_leaves([node], lambda leaf: leaf if next(places) > len(refs) + refs.index(ref) else None)
        node, after = left, (right, *after)
    if join is None or not after:
        return (*before, node, *after)
    return (*before, _joined(node, after[0], join), *after[1:])


def inserted_after(text: Text, ref: int | None, new: Leaf) -> Text:
    """As a quadrat of its own after the one that holds the leaf; with None, at the start."""
    for index, node in enumerate(text):
        refs = [leaf.ref for leaf in leaves([node])]
        if ref is not None and ref in refs:
            if isinstance(node, Enclosure) and refs[-1] != ref:
                return (
                    *text[:index],
                    replace(node, children=inserted_after(node.children, ref, new)),
                    *text[index + 1 :],
                )
            return (*text[: index + 1], new, *text[index + 1 :])
    return (new, *text)


def placed(text: Text, new: Leaf, boxes: Mapping[int, Box], layout: Layout, earlier: Container[int] = ()) -> Text:
    """The text with a new leaf where its box lies among the others: in a quadrat that it stands beside, or between two.

    `boxes` are by ref, mirrored if need be so that the text starts at the top left. Leaves of `earlier` come before it.
    """
    axis, own = int(layout is Layout.COLUMN), boxes[new.ref or 0]

    def is_alongside(item: Item) -> bool:
        (start, end), (own_start, own_end) = item.box[axis::2], own[axis::2]
        return min(end, own_end) - max(start, own_start) > ALONGSIDE * min(end - start, own_end - own_start)

    for index, node in enumerate(text):
        members = list(leaves([node]))
        items = [
            Item(leaf, boxes[leaf.ref or 0]) for leaf in members if leaf.ref in boxes and leaf.kind is not Kind.NOTE
        ]
        if len(items) == len(members) and not isinstance(node, Enclosure) and any(map(is_alongside, items)):
            return text[:index] + arrange([*items, Item(new, own)], layout) + text[index + 1 :]
    refs = [leaf.ref for leaf in leaves(text) if leaf.ref is not None]
    before = [ref for ref in refs if ref in earlier or (ref in boxes and boxes[ref].centre[axis] < own.centre[axis])]
    return inserted_after(text, before[-1] if before else None, new)


def _joined(left: Node, right: Node, join: Join) -> Node:
    """As typing the operator between them would: it takes in only what binds tighter than itself."""
    loosest = min([join, *(node.join for node in (left, right) if isinstance(node, Group))], key=_BINDING.index)
    lefts, rights = (
        node.children if isinstance(node, Group) and node.join is loosest else (node,) for node in (left, right)
    )
    if loosest is join:
        return Group(join, lefts + rights)
    return Group(loosest, (*lefts[:-1], _joined(lefts[-1], rights[0], join), *rights[1:]))
