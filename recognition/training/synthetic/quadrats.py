"""Packs a flat sequence of signs into quadrats, as scribes do."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from mdc.geometry import Layout
from mdc.insertions import WRAPPING, is_host
from mdc.layout import Size
from mdc.tree import Group, Join, Leaf, Node

LOOKAHEAD = 4


def quadrats(signs: Iterator[Leaf], size_of: Callable[[Leaf], Size], layout: Layout, rng: Random) -> Iterator[Node]:
    waiting: list[Leaf] = []
    density = rng.uniform(0.5, 3)
    while waiting := waiting + list(islice(signs, LOOKAHEAD - len(waiting))):
        options = list(_options(waiting, [size_of(leaf) for leaf in waiting], layout))
        node, used, _ = rng.choices(options, [weight * (density if n > 1 else 1) for _, n, weight in options])[0]
        yield node
        waiting = waiting[used:]


def _options(signs: list[Leaf], sizes: list[Size], layout: Layout) -> Iterator[tuple[Node, int, float]]:
    """Each quadrat that could open the signs, how many of them it takes, and how likely it is."""
    yield signs[0], 1, 0.5
    if len(signs) < LOOKAHEAD:
        return
    (a, b, c, d), (wa, wb, wc, wd), (ha, hb, hc, _) = signs, *zip(*sizes, strict=True)
    wide, tall = (1.15, 1.1) if layout is Layout.COLUMN else (1.25, 1.2)

    def stack(*nodes: Node) -> Node:
        return Group(Join.STACK, nodes)

    def row(*nodes: Node) -> Node:
        return Group(Join.ROW, nodes)

    shapes = [
        (row(a, b), 2, wa + wb, max(ha, hb), 1 if layout is Layout.COLUMN else 0.2),
        (row(a, b, c), 3, wa + wb + wc + 0.1, max(ha, hb, hc), 6 if a == b == c else 0.3),
        (row(a, b, c, d), 4, wa + wb + wc + wd + 0.2, ha, 6 if a == b == c == d else 0),
        (row(a, stack(b, c)), 3, wa + max(wb, wc), max(ha, hb + hc), 0.8 if ha > 0.7 else 0),
        (row(stack(a, b), c), 3, wc + max(wa, wb), max(hc, ha + hb), 0.4 if hc > 0.7 else 0),
    ]
    if layout is Layout.LINE:
        shapes += [
            (stack(a, b), 2, min(max(wa, wb), 1), (ha + hb) * 0.88, 2),
            (stack(a, b, c), 3, min(max(wa, wb, wc), 1), ha + hb + hc + 0.1, 2),
            (stack(a, row(b, c)), 3, wb + wc, ha + max(hb, hc), 2),
            (stack(row(a, b), c), 3, wa + wb, hc + max(ha, hb), 2),
            (stack(a, row(b, c, d)), 4, wb + wc + wd, ha + hb * 0.8, 12 if b == c == d else 0),
        ]
    yield from (
        (node, used, weight) for node, used, width, height, weight in shapes if width <= wide and height <= tall
    )
    if a.code in WRAPPING and a.code != "O6":  # A mansion has to be drawn larger to hold anything.
        yield Group(Join.LIGATURE, (a, b)), 2, 3 if wb * hb < 0.4 else 0.2
        if wb * hb + wc * hc < 0.55:
            yield Group(Join.LIGATURE, (a, row(b, c) if hb > wb else stack(b, c))), 3, 1.5
    elif is_host(a) and ha > 0.7 and max(wb, hb) < 0.6:
        yield Group(Join.INSERT_AFTER, (a, b)), 2, 0.8
    elif is_host(b) and b.code not in WRAPPING and hb > 0.7 and max(wa, ha) < 0.6:
        yield Group(Join.INSERT_BEFORE, (a, b)), 2, 0.8
