"""Reads one column or line: its signs in order, with the lacunae and notes among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdc.geometry import Box, Facing, Layout
from mdc.grouping import Item, arrange
from mdc.tree import LACUNA_CODE, NAME_CODE, UNREAD_NOTE, Kind, Leaf, Mark, Node, Text, leaves, map_leaves
from recognition.engine import naming
from recognition.engine.bands import HALF_BREADTH, Band
from recognition.engine.contract import INK_QUADRAT, NAME, Area, Bytes, Floats, Source
from recognition.engine.detector import CELL, Survey
from recognition.engine.ink import is_red
from recognition.engine.model import Model
from recognition.engine.results import Candidate, Glyph, Region
from recognition.engine.sightings import FULL_BELIEF, Sighting, SignFinder
from recognition.engine.view import View

SHORTEST_LACUNA = 0.45  # Quadrats.
HATCHED = 0.5  # The share of a sign's box.


@dataclass(frozen=True)
class BandReader:
    model: Model
    image: Bytes
    view: View

    @property
    def _survey(self) -> Survey:
        return self.view.survey

    @cached_property
    def _finder(self) -> SignFinder:
        return SignFinder(self.model, self.view)

    @cached_property
    def _rings(self) -> list[Box]:
        return [box.grown(CELL) for box in self._survey.patches(Area.ENCLOSURE, 0.5)]

    @cached_property
    def notes(self) -> list[Box]:
        return self._survey.patches(Area.WRITING, 0.06)

    def read(
        self, band: Band, notes: list[Box], faces: Facing | None, expected: float = 0, *, retrograde: bool = False
    ) -> Region:
        """The region in the page's pixels. `expected` is the log-odds from elsewhere that it faces right."""
        faces, signs = self._finder.find(band, faces, expected)
        leftwards = (faces is Facing.RIGHT) != retrograde
        lacunae = self._lacunae(band, [sign.box for sign in signs])
        written = [sign.box for sign in signs] + lacunae
        boxes = written + notes  # A leaf's ref is its place here.

        # The order rests on a first naming, since only some signs hold others; the naming then gains by the order.
        nodes = [Leaf(str(self.model.table.codes[sign.classes[0]]), ref=ref) for ref, sign in enumerate(signs)]
        nodes += [Leaf(LACUNA_CODE, Kind.LACUNA, ref=ref) for ref in range(len(signs), len(written))]
        text = self._arranged(nodes, written, band.layout, leftwards)
        for ref in range(len(written), len(boxes)):
            text = _with_note(text, Leaf(UNREAD_NOTE, Kind.NOTE, ref=ref), boxes, band.layout, leftwards)
        named = iter(self._named([signs[leaf.ref or 0] for leaf in leaves(text) if leaf.kind is Kind.SIGN]))
        glyphs: list[Glyph] = []

        def final(leaf: Leaf) -> Leaf:
            glyph = next(named) if leaf.kind is Kind.SIGN else self._other(leaf, boxes[leaf.ref or 0])
            glyphs.append(glyph)
            return Leaf(glyph.code, glyph.kind, glyph.marks, ref=len(glyphs) - 1)

        text = map_leaves(text, final)
        rings = [ring for ring in self._rings if any(ring.holds(*box.centre) for box in written)]
        extent = Box.around(written + rings or [band.stretch(band.start, band.end, 0)]).grown(0.1 * INK_QUADRAT)
        return Region(self.view.to_page(extent), band.layout, faces, tuple(glyphs), text, self.view.quadrat)

    def _named(self, signs: list[Sighting]) -> list[Glyph]:
        if not signs:
            return []
        classes, probabilities = naming.in_context(
            self.model.table, np.stack([s.classes for s in signs]), np.stack([s.probabilities for s in signs])
        )
        return list(map(self._sign, signs, self.model.table.codes[classes].tolist(), probabilities.tolist()))

    def _sign(self, sign: Sighting, codes: list[str], probabilities: list[float]) -> Glyph:
        box, is_sign = self.view.to_page(sign.box), min(sign.belief / FULL_BELIEF, 1)
        in_red = self.model.source is Source.FACSIMILE and is_red(self.image, box)  # Stone itself may be red.
        found = {Mark.DAMAGED: self._survey.share(Area.HATCHING, sign.box) > HATCHED, Mark.RED: in_red}
        marks = frozenset(mark for mark, is_found in found.items() if is_found)
        confidences = [probability * is_sign for probability in probabilities]
        return named_glyph(box, codes, confidences, sign.typicality, sign.embedding, marks)

    def _other(self, leaf: Leaf, box: Box) -> Glyph:
        middle = box.grown(-min(box.width, box.height) / 4)
        area = Area.HATCHING if leaf.kind is Kind.LACUNA else Area.WRITING
        return Glyph(leaf.kind, leaf.code, self.view.to_page(box), self._survey.share(area, middle))

    def _lacunae(self, band: Band, signs: list[Box]) -> list[Box]:
        """Stretches of the band that are hatched and hold no sign."""
        half, down = HALF_BREADTH * INK_QUADRAT, band.layout is Layout.COLUMN
        if not self._survey.mask(Area.HATCHING, band.stretch(band.start, band.end, half)).any():
            return []
        alongs = np.arange(band.start + CELL / 2, band.end, CELL)
        middles = np.array(band.middles_at(alongs.tolist()))
        hatching = self._survey.mask(Area.HATCHING) if down else self._survey.mask(Area.HATCHING).T
        across = (
            ((middles[:, None] + np.linspace(-half, half, 5) * 0.6) / CELL).astype(int).clip(0, hatching.shape[1] - 1)
        )
        lost = hatching[(alongs / CELL).astype(int).clip(0, hatching.shape[0] - 1)[:, None], across].mean(axis=1) > 0.5
        for box in signs:
            lost &= (alongs < (box.y1 if down else box.x1)) | (alongs > (box.y2 if down else box.x2))
        runs = np.flatnonzero(np.diff(lost, prepend=False, append=False)).reshape(-1, 2) * CELL + band.start
        return [
            band.stretch(start, end, half * 0.9)
            for start, end in runs.tolist()
            if end - start > SHORTEST_LACUNA * INK_QUADRAT
        ]

    def _arranged(self, nodes: list[Leaf], boxes: list[Box], layout: Layout, leftwards: bool) -> Text:
        def from_start(box: Box) -> Box:
            return box.mirrored() if leftwards else box

        items = [Item(node, from_start(box)) for node, box in zip(nodes, boxes, strict=True)]
        return arrange(items, layout, [from_start(ring) for ring in self._rings])


def named_glyph(
    box: Box,
    codes: list[str],
    confidences: list[float],
    typicality: float,
    embedding: Floats,
    marks: frozenset[Mark] = frozenset(),
) -> Glyph:
    if codes[0] == NAME:
        return Glyph(Kind.NAME, NAME_CODE, box, confidences[0], marks=marks, embedding=embedding)
    if codes[0] == UNREAD_NOTE:  # The one class of a model that has yet to learn any sign.
        return Glyph(Kind.NOTE, UNREAD_NOTE, box, confidences[0], marks=marks, embedding=embedding)
    pairs = zip(codes, confidences, strict=True)
    candidates = tuple(Candidate(*pair) for pair in pairs if pair[0] not in (NAME, UNREAD_NOTE))
    return Glyph(Kind.SIGN, codes[0], box, confidences[0], candidates[: naming.TOP], marks, typicality, embedding)


def _with_note(text: Text, note: Leaf, boxes: list[Box], layout: Layout, leftwards: bool) -> Text:
    """The note goes before the first quadrat that ends after its middle."""
    place = boxes[note.ref or 0]

    def ends_after(node: Node) -> bool:
        box = Box.around(boxes[leaf.ref or 0] for leaf in leaves([node]))
        if layout is Layout.COLUMN:
            return box.y2 > place.centre[1]
        return box.x1 < place.centre[0] if leftwards else box.x2 > place.centre[0]

    at = next((index for index, node in enumerate(text) if ends_after(node)), len(text))
    return (*text[:at], note, *text[at:])
