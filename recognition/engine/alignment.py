"""Aligns a text that is already known to a region's reading, which gives its signs their boxes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from mdc.geometry import Box
from mdc.tree import Kind, Leaf, Text, leaves, map_leaves
from recognition.engine.results import Glyph, Region

# Costs are negative log-probabilities.
UNLISTED = 6.0  # A box in the sign's place that was read as something else altogether.
MISSED = 5.0  # A sign with no box.
SPURIOUS = 5.0  # A box with no sign, if the reading of it was sure.


def with_text(region: Region, text: Text) -> Region:
    """The region with the known text for its reading. Each confidence is the machine's own for the known sign.

    A sign that has no box of its own gets an empty one where the sign before it ends.
    """
    known = [leaf for leaf in leaves(text) if leaf.kind is not Kind.SPACE]
    glyphs: list[Glyph] = []
    for leaf, read in zip(known, align(known, region.glyphs), strict=True):
        corner = glyphs[-1].box[2:] if glyphs else region.box[:2]
        confidence = math.exp(-_cost(leaf, read)) if read else 0
        kind = Kind.NOTE if leaf.kind is Kind.LINE_NUMBER else leaf.kind
        glyphs.append(Glyph(kind, leaf.code, read.box if read else Box(*corner, *corner), confidence, marks=leaf.marks))
    refs = count()
    text = map_leaves(text, lambda leaf: leaf if leaf.kind is Kind.SPACE else replace(leaf, ref=next(refs)))
    return replace(region, glyphs=tuple(glyphs), text=text)


def align(known: Sequence[Leaf], read: Sequence[Glyph]) -> list[Glyph | None]:
    """For each known leaf, the glyph that stands in its place, if any does."""
    pairing = np.array([[_cost(leaf, glyph) for glyph in read] for leaf in known]).reshape(len(known), len(read))
    skipping = np.array([SPURIOUS * (0.5 + glyph.confidence / 2) * (glyph.kind is not Kind.NOTE) for glyph in read])
    skipped = np.concatenate([[0], np.cumsum(skipping)])
    costs = [skipped]
    for row in pairing:
        arriving = np.minimum(costs[-1] + MISSED, np.concatenate([[math.inf], costs[-1][:-1] + row]))
        costs.append(np.minimum.accumulate(arriving - skipped) + skipped)
    found: list[Glyph | None] = [None] * len(known)
    leaf, glyph = len(known), len(read)
    while leaf and glyph:
        if math.isclose(costs[leaf][glyph], costs[leaf - 1][glyph - 1] + pairing[leaf - 1, glyph - 1], abs_tol=1e-6):
            leaf, glyph = leaf - 1, glyph - 1
            found[leaf] = read[glyph]
        elif math.isclose(costs[leaf][glyph], costs[leaf - 1][glyph] + MISSED, abs_tol=1e-6):
            leaf -= 1
        else:
            glyph -= 1
    return found


def _cost(leaf: Leaf, glyph: Glyph) -> float:
    if leaf.kind in (Kind.SIGN, Kind.NAME) and glyph.kind in (Kind.SIGN, Kind.NAME):
        listed = dict(glyph.candidates) if glyph.candidates else {glyph.code: glyph.confidence}
        return min(-math.log(listed.get(leaf.code, 0) + 1e-9), UNLISTED)
    is_same = leaf.kind is glyph.kind or (leaf.kind is Kind.LINE_NUMBER and glyph.kind is Kind.NOTE)
    return 0.0 if is_same else MISSED + SPURIOUS + 1
