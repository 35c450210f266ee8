"""Reads one column or line: which detections are signs, what they are, and what stands between them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mdc.geometry import Box, Facing, Layout
from mdc.insertions import is_host
from mdc.tree import LACUNA_CODE, NAME_CODE, UNREAD_NOTE, Kind, Leaf, Mark, Node, Text, leaves, map_leaves
from recognition.engine import naming
from recognition.engine.bands import HALF_BREADTH, Band
from recognition.engine.contract import INK_QUADRAT, NAME, Area, Bytes
from recognition.engine.detector import CELL, SLACK, Detection, Survey
from recognition.engine.grouping import Item, arrange
from recognition.engine.ink import is_red
from recognition.engine.model import Model
from recognition.engine.results import Candidate, Glyph, Region
from recognition.engine.view import View

LEAST_BELIEF = 0.3  # That a detection is a sign.
LEAST_BELIEF_WITHIN = 0.5  # The same, for one that lies within another, or around it.
CLEAR_FACING = 6.0  # Summed log-odds, beyond which the other facing is not tried.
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
    def _rings(self) -> list[Box]:
        return [box.grown(CELL) for box in self._survey.patches(Area.ENCLOSURE, 0.5)]

    @cached_property
    def notes(self) -> list[Box]:
        return self._survey.patches(Area.WRITING, 0.06)

    def read(
        self, band: Band, notes: list[Box], faces: Facing | None, expected: float = 0, *, retrograde: bool = False
    ) -> Region:
        """The region in the page's pixels. `expected` is the log-odds from elsewhere that it faces right."""
        faces, lists = self._named(band.detections, faces, expected)
        kept, beliefs = self._believed(band.detections, lists)
        boxes, lists = [band.detections[index].box for index in kept], lists.take(kept)
        codes = self.model.table.codes
        lacunae = self._lacunae(band, boxes)

        # The order rests on a first naming, since only some signs hold others; the naming then gains by the order.
        nodes = [Leaf(code, ref=index) for index, code in enumerate(codes[lists.classes[:, 0]].tolist())]
        nodes += [Leaf(LACUNA_CODE, Kind.LACUNA, ref=len(nodes) + index) for index in range(len(lacunae))]
        boxes += lacunae
        leftwards = (faces is Facing.RIGHT) != retrograde
        text = self._arranged(nodes, boxes, band.layout, leftwards)
        order = [leaf.ref or 0 for leaf in leaves(text) if leaf.kind is Kind.SIGN]
        lists = naming.in_context(self.model.table, lists.take(order))
        top = zip(
            codes[lists.classes[:, : naming.TOP]].tolist(), lists.probabilities[:, : naming.TOP].tolist(), strict=True
        )
        glyphs = {
            index: self._sign(boxes[index], beliefs[index], *best) for index, best in zip(order, top, strict=True)
        }
        glyphs |= {
            len(kept) + n: Glyph(Kind.LACUNA, LACUNA_CODE, box, self._survey.share(Area.HATCHING, box))
            for n, box in enumerate(lacunae)
        }
        for note in notes:
            glyphs[len(boxes)] = Glyph(Kind.NOTE, UNREAD_NOTE, note, self._survey.share(Area.WRITING, note))
            text = _with_note(text, Leaf(UNREAD_NOTE, Kind.NOTE, ref=len(boxes)), note, boxes, band.layout, leftwards)
            boxes.append(note)

        ordered: list[Glyph] = []

        def final(leaf: Leaf) -> Leaf:
            glyph = glyphs[leaf.ref or 0]
            ordered.append(replace(glyph, box=self.view.to_page(glyph.box)))
            return Leaf(glyph.code, glyph.kind, glyph.marks, ref=len(ordered) - 1)

        text = map_leaves(text, final)
        written = boxes[: len(boxes) - len(notes)] or [band.stretch(band.start, band.end, 0)]
        written += [ring for ring in self._rings if any(ring.holds(*box.centre) for box in written)]
        box = self.view.to_page(Box.around(written).grown(0.1 * INK_QUADRAT))
        return Region(box, band.layout, faces, tuple(ordered), text, self.view.quadrat)

    def _named(
        self, detections: list[Detection], faces: Facing | None, expected: float
    ) -> tuple[Facing, naming.Shortlists]:
        boxes, scores = [d.box for d in detections], np.array([d.score for d in detections])
        rightwards = expected + sum(d.rightwards * d.score for d in detections)
        if faces is None and abs(rightwards) > CLEAR_FACING:
            faces = Facing.RIGHT if rightwards > 0 else Facing.LEFT
        tried = {
            facing: naming.shortlists(self.model, self.view.ink, boxes, mirror=facing is Facing.RIGHT)
            for facing in ([faces] if faces else Facing)
        }
        if faces is None:
            rightwards += float((tried[Facing.RIGHT].fit - tried[Facing.LEFT].fit) @ scores)
            faces = Facing.RIGHT if rightwards > 0 else Facing.LEFT
        return faces, tried[faces]

    def _believed(self, detections: list[Detection], lists: naming.Shortlists) -> tuple[list[int], list[float]]:
        """The detections that both networks take for signs, the better of any rivals, and the belief in each."""
        beliefs = (
            np.array([d.score for d in detections]) * np.sqrt(np.maximum(1 - lists.junk - lists.writing, 0.04))
        ).tolist()
        hosts = [is_host(Leaf(code)) for code in self.model.table.codes[lists.classes[:, 0]].tolist()]
        edges = np.array([d.box.grown(SLACK) for d in detections]).reshape(-1, 4)
        sides = np.minimum(edges[:, None, 2:], edges[None, :, 2:]) - np.maximum(edges[:, None, :2], edges[None, :, :2])
        shared = np.maximum(sides, 0).prod(axis=2)
        within = shared > 0.7 * shared.diagonal()[:, None]
        rivals = (within & ~np.array(hosts, bool)[None]) | (within.T & ~np.array(hosts, bool)[:, None])
        kept: list[int] = []
        for index in np.argsort(beliefs)[::-1].tolist():
            if beliefs[index] > LEAST_BELIEF_WITHIN or (
                beliefs[index] > LEAST_BELIEF and not rivals[index, kept].any()
            ):
                kept.append(index)
        return kept, [beliefs[index] for index in kept]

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

    def _sign(self, box: Box, belief: float, codes: list[str], probabilities: list[float]) -> Glyph:
        marks = {Mark.DAMAGED} if self._survey.share(Area.HATCHING, box) > HATCHED else set()
        if is_red(self.image, self.view.to_page(box)):
            marks.add(Mark.RED)
        is_sign = min(belief / LEAST_BELIEF_WITHIN, 1)
        if codes[0] == NAME:
            return Glyph(Kind.NAME, NAME_CODE, box, probabilities[0] * is_sign, marks=frozenset(marks))
        candidates = tuple(
            Candidate(code, p * is_sign) for code, p in zip(codes, probabilities, strict=True) if code != NAME
        )
        return Glyph(Kind.SIGN, codes[0], box, candidates[0].confidence, candidates, frozenset(marks))


def _with_note(text: Text, note: Leaf, place: Box, boxes: list[Box], layout: Layout, leftwards: bool) -> Text:
    """The note goes before the first quadrat that ends after its middle."""

    def ends_after(node: Node) -> bool:
        box = Box.around(boxes[leaf.ref or 0] for leaf in leaves([node]))
        if layout is Layout.COLUMN:
            return box.y2 > place.centre[1]
        return box.x1 < place.centre[0] if leftwards else box.x2 > place.centre[0]

    at = next((index for index, node in enumerate(text) if ends_after(node)), len(text))
    return (*text[:at], note, *text[at:])
