"""Decides which boxes in a band are signs. The detector proposes, the ink suggests more, and the embedder judges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from mdc.geometry import Box, Facing
from mdc.insertions import is_host
from mdc.tree import Leaf
from recognition.engine import naming
from recognition.engine.bands import Band
from recognition.engine.contract import INK_QUADRAT, Area, Floats, Source
from recognition.engine.detector import SLACK
from recognition.engine.model import Model
from recognition.engine.view import View

LEAST_BELIEF = 0.37  # That a detection is a sign.
FULL_BELIEF = 0.6
CLEAR_FACING = 6.0  # Summed log-odds, beyond which the other facing is not tried.
DOUBTFUL = 0.9  # The quality below which a sign's box is questioned.
BETTER_BY = 0.2
LEAST_QUALITY_UNDETECTED = 0.8
WITHIN = 0.7  # The share of a box that lies in another.
SMALLEST_BLOT, LARGEST_BLOT = 0.16, 1.8  # Quadrats.


@dataclass(frozen=True, slots=True)
class Sighting:
    box: Box
    belief: float  # That it is a sign.
    quality: float  # The embedder's own odds that it is the very sign that heads its list.
    is_host: bool
    classes: NDArray[np.intp]
    probabilities: Floats
    typicality: float
    fit: float
    embedding: Floats


@dataclass(frozen=True)
class SignFinder:
    model: Model
    view: View

    def find(self, band: Band, faces: Facing | None, expected: float) -> tuple[Facing, list[Sighting]]:
        """`expected` is the log-odds from elsewhere that the band faces right."""
        faces, seen = self._faced(band, faces, expected)
        believed = _without_rivals(seen)
        # On stone, a blot is one shadow of a sign, or a flaw.
        if self.model.source is Source.FACSIMILE and self.model.table.knows_junk and believed:
            blots = self._blots_in(band)
            believed = self._with_missed(self._with_whole_blots(believed, blots, faces), blots, faces)
        return faces, believed

    def _sight(self, boxes: Sequence[Box], scores: Sequence[float], faces: Facing) -> list[Sighting]:
        lists = naming.shortlists(self.model, self.view.ink, boxes, mirror=faces is Facing.RIGHT)
        is_sign = np.maximum(1 - lists.junk - lists.writing, 0)
        beliefs = np.array(scores) * np.sqrt(np.maximum(is_sign, 0.04))
        hosts = [is_host(Leaf(code)) for code in self.model.table.codes[lists.classes[:, 0]].tolist()]
        qualities = (is_sign * lists.probabilities[:, 0]).tolist()
        rows = zip(
            boxes,
            beliefs.tolist(),
            qualities,
            hosts,
            lists.classes,
            lists.probabilities,
            lists.typicality.tolist(),
            lists.fit.tolist(),
            lists.embeddings,
            strict=True,
        )
        return [Sighting(*row) for row in rows]

    def _faced(self, band: Band, faces: Facing | None, expected: float) -> tuple[Facing, list[Sighting]]:
        boxes, scores = [d.box for d in band.detections], [d.score for d in band.detections]
        rightwards = expected + sum(d.rightwards * d.score for d in band.detections)
        if faces is None and abs(rightwards) > CLEAR_FACING:
            faces = Facing.RIGHT if rightwards > 0 else Facing.LEFT
        if faces is not None:
            return faces, self._sight(boxes, scores, faces)
        left, right = (self._sight(boxes, scores, facing) for facing in (Facing.LEFT, Facing.RIGHT))
        rightwards += sum(score * (b.fit - a.fit) for score, a, b in zip(scores, left, right, strict=True))
        return (Facing.RIGHT, right) if rightwards > 0 else (Facing.LEFT, left)

    @cached_property
    def _blots(self) -> Floats:
        """The boxes of the connected pieces of ink that are of a sign's size."""
        stats = cv2.connectedComponentsWithStats((self.view.ink > 110).view(np.uint8))[2][1:].astype(np.float32)
        sizes = stats[:, 2:4].max(axis=1) / INK_QUADRAT
        stats = stats[(sizes > SMALLEST_BLOT) & (sizes < LARGEST_BLOT)]
        return np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])

    def _blots_in(self, band: Band) -> Floats:
        along, across = band.point(*((self._blots[:, :2] + self._blots[:, 2:]) / 2).T)
        off_axis = np.abs(across - np.array(band.middles_at(along)))  # type: ignore[arg-type]
        return self._blots[(along > band.start) & (along < band.end) & (off_axis < 0.45 * INK_QUADRAT)]

    def _with_whole_blots(self, signs: list[Sighting], blots: Floats, faces: Facing) -> list[Sighting]:
        """A doubtful box that cuts through a blot may be part of a sign: try it with the whole blot."""
        doubtful = [sign for sign in signs if sign.quality < DOUBTFUL]
        shared = _shared_areas(_edges(doubtful), blots)
        wholes = {}
        for sign, touched in zip(
            doubtful, (shared > 0.2 * _areas(blots)) | (shared > 0.6 * _areas(_edges(doubtful))[:, None]), strict=True
        ):
            if touched.any():
                whole = Box(*blots[touched, :2].min(axis=0).tolist(), *blots[touched, 2:].max(axis=0).tolist())
                if whole.iou(sign.box) < 0.85 and max(whole.width, whole.height) < LARGEST_BLOT * INK_QUADRAT:
                    wholes[whole] = sign.belief
        tried = self._sight(list(wholes), [1] * len(wholes), faces)
        for new in sorted(tried, key=lambda new: -new.quality):
            grown = new.box.grown(SLACK)
            parts = [s for s in signs if s.box.overlap(grown) > WITHIN * s.box.area or s.box.iou(grown) > 0.4]
            parts = [s for s in parts if s.quality < DOUBTFUL or not new.is_host or s.box.area > 0.4 * new.box.area]
            if parts and new.quality > max(
                0.5, float(np.average([s.quality for s in parts], weights=[s.box.area for s in parts])) + BETTER_BY
            ):
                signs = [s for s in signs if not any(s is part for part in parts)]
                signs.append(replace(new, belief=max(part.belief for part in parts)))
        return signs

    def _with_missed(self, signs: list[Sighting], blots: Floats, faces: Facing) -> list[Sighting]:
        """A blot in no sign's box, or tucked into a host's, may be a sign that was passed over."""
        edges, sizes = _edges(signs), _areas(blots)[:, None]
        has_room = np.array([sign.is_host for sign in signs]) & (sizes < 0.2 * _areas(edges))
        covered = ((_shared_areas(blots, edges) * ~has_room).sum(axis=1) > 0.4 * sizes[:, 0]).tolist()
        free = [Box(*box) for box, is_covered in zip(blots.tolist(), covered, strict=True) if not is_covered]
        others = (Area.HATCHING, Area.WRITING, Area.RULE)
        free = [box for box in free if all(self.view.survey.share(area, box) < 0.2 for area in others)]
        free = [box for box in free if not any(s.box.overlap(box) > WITHIN * s.box.area for s in signs)]
        tried = self._sight(free, [FULL_BELIEF * 0.9] * len(free), faces)
        return signs + [new for new in tried if new.quality > LEAST_QUALITY_UNDETECTED]


def _without_rivals(seen: list[Sighting]) -> list[Sighting]:
    """Of two boxes, one within the other, the less believed goes unless the outer has room for it."""
    edges = _edges(seen) + np.array([-SLACK, -SLACK, SLACK, SLACK], np.float32)
    sizes = _areas(edges)
    has_room = np.array([sign.is_host for sign in seen], bool) & (sizes[:, None] < 0.7 * sizes)
    within = (_shared_areas(edges, edges) > WITHIN * sizes[:, None]) & ~has_room
    rivals = within | within.T
    kept: list[int] = []
    for index in sorted(range(len(seen)), key=lambda index: -seen[index].belief):
        if seen[index].belief > FULL_BELIEF or (seen[index].belief > LEAST_BELIEF and not rivals[index, kept].any()):
            kept.append(index)
    return [seen[index] for index in kept]


def _edges(signs: Sequence[Sighting]) -> Floats:
    return np.array([sign.box for sign in signs], np.float32).reshape(-1, 4)


def _areas(edges: Floats) -> Floats:
    return np.asarray((edges[:, 2:] - edges[:, :2]).prod(axis=1))


def _shared_areas(first: Floats, second: Floats) -> Floats:
    sides = np.minimum(first[:, None, 2:], second[None, :, 2:]) - np.maximum(first[:, None, :2], second[None, :, :2])
    return np.asarray(np.maximum(sides, 0).prod(axis=2))
