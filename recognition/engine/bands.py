"""Finds the columns and lines of a page from the axes that the detector draws through them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from mdc.geometry import Box, Layout
from recognition.engine.contract import INK_QUADRAT, Area, Bytes
from recognition.engine.detector import CELL, SURE_SCORE, Detection, Survey, cells_of

# In quadrats.
REACH = 0.75  # From a sign's centre to its axis.
LONGEST_GAP = {Layout.COLUMN: 2.2, Layout.LINE: 3.5}
WORST_ALIGNMENT = 0.55
LEAST_ODD_LENGTH = 4  # Of a line on a page of columns, and the other way round.
LEAST_OWN_LENGTH = 3  # Of a second band in a given region.
LEAST_LONE_HATCHING = 0.5  # Squared.
HALF_BREADTH = 0.5
_AXES = {Layout.COLUMN: Area.COLUMN_AXIS, Layout.LINE: Area.LINE_AXIS}


@dataclass
class Band:
    """`axis` is the middle line, as (along, across) points in pixels of ink."""

    layout: Layout
    axis: list[tuple[float, float]]
    detections: list[Detection] = field(default_factory=list)

    def point(self, along: float, across: float) -> tuple[float, float]:
        return (across, along) if self.layout is Layout.COLUMN else (along, across)

    def middle_at(self, along: float) -> float:
        return self.middles_at([along])[0]

    def middles_at(self, alongs: Sequence[float]) -> list[float]:
        return list(np.interp(alongs, [along for along, _ in self.axis], [across for _, across in self.axis]).tolist())

    def stretch(self, start: float, end: float, half_breadth: float) -> Box:
        """The box of the part from start to end."""
        middles = self.middle_at(start), self.middle_at(end)
        return Box(*self.point(start, min(middles) - half_breadth), *self.point(end, max(middles) + half_breadth))

    @property
    def start(self) -> float:
        return self.axis[0][0]

    @property
    def end(self) -> float:
        return self.axis[-1][0]


def band_of(box: Box, layout: Layout, detections: list[Detection]) -> Band:
    x, y = box.centre
    return Band(
        layout, [(box.y1, x), (box.y2, x)] if layout is Layout.COLUMN else [(box.x1, y), (box.x2, y)], detections
    )


def usual_layout(survey: Survey, box: Box | None = None) -> Layout:
    return max(reversed(Layout), key=lambda layout: np.count_nonzero(survey.mask(_AXES[layout], box)))


def find_bands(survey: Survey, layout: Layout | None = None) -> list[Band]:
    """Bands of the given layout only, or else of both."""
    usual = layout or usual_layout(survey)
    owners = np.zeros_like(survey.areas[0], np.int32)
    bands: list[Band] = []
    for each in [usual] if layout else [*(other for other in Layout if other is not usual), usual]:
        mask = survey.mask(_AXES[each]) & (1 - survey.mask(Area.RULE))
        _add_axes(mask, each, 0.3 if each is usual else LEAST_ODD_LENGTH, owners, bands)
    distances, nearest = cv2.distanceTransformWithLabels(
        (owners == 0).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    owner_of = np.concatenate([[0], owners[owners > 0]])
    for detection in survey.detections:
        x, y = detection.box.centre
        cell = min(max(int(y / CELL), 0), owners.shape[0] - 1), min(max(int(x / CELL), 0), owners.shape[1] - 1)
        if len(owner_of) > 1 and distances[cell] * CELL < (REACH - 0.2) * INK_QUADRAT:
            bands[owner_of[nearest[cell]] - 1].detections.append(detection)
        elif detection.score > SURE_SCORE:
            bands.append(band_of(detection.box, usual, [detection]))
    for patch in survey.patches(Area.HATCHING, LEAST_LONE_HATCHING):
        if not owners[cells_of(patch)].any():
            bands.append(band_of(patch, usual, []))
    return joined(bands, survey)


def bands_within(survey: Survey, box: Box, layout: Layout) -> list[Band]:
    """The bands of a given region, in order across it, with the detections whose centres it holds.

    It is nearly always one. The box around a skewed column takes in corners of its neighbours, which are left out.
    """
    single = band_of(box, layout, [d for d in survey.detections if box.holds(*d.box.centre)])
    own: list[Band] = []
    for band in find_bands(survey, layout):
        alongs = np.arange(max(band.start, single.start), min(band.end, single.end), CELL).tolist()
        acrosses = band.middles_at(alongs)
        inside = [box.holds(*band.point(*point)) for point in zip(alongs, acrosses, strict=True)]
        if len(inside) * CELL < LEAST_OWN_LENGTH * INK_QUADRAT:
            continue
        if sum(inside) < 0.75 * len(inside):
            strangers = set(band.detections)
            single.detections = [d for d in single.detections if d not in strangers]
        else:
            own.append(Band(layout, list(zip(alongs, acrosses, strict=True))))
    own = sorted(joined(own, None, math.inf), key=lambda band: band.axis[0][1])
    if len(own) < 2:
        return [single]
    for detection in single.detections:
        along, across = single.point(*detection.box.centre)
        min(own, key=lambda band: abs(band.middle_at(along) - across)).detections.append(detection)
    return own


def _add_axes(mask: Bytes, layout: Layout, least_length: float, owners: np.ndarray, bands: list[Band]) -> None:
    lengthwise, owners = (mask, owners) if layout is Layout.COLUMN else (mask.T, owners.T)
    # Opening takes away whiskers, which could tie two neighbours together.
    lengthwise = np.asarray(
        cv2.morphologyEx(np.ascontiguousarray(lengthwise), cv2.MORPH_OPEN, np.ones((3, 1), np.uint8)), np.uint8
    )
    _, labels, stats, _ = cv2.connectedComponentsWithStats(lengthwise, connectivity=4)
    step = round(2 * INK_QUADRAT / CELL)
    for label, (x, y, width, length, _) in enumerate(stats.tolist()):
        if not label or length * CELL < least_length * INK_QUADRAT:
            continue
        own = labels[y : y + length, x : x + width] == label
        middles = x + (own @ (np.arange(width) + 0.5)) / own.sum(axis=1)
        axis = [
            ((y + at) * CELL, float(middles[max(at - step // 2, 0) : at + step // 2].mean()) * CELL)
            for at in [*range(0, length, step), length]
        ]
        bands.append(Band(layout, axis))
        owners[y : y + length, x : x + width][own] = len(bands)


def joined(bands: list[Band], survey: Survey | None, longest_gap: float | None = None) -> list[Band]:
    """With each band that carries another on, made one with it, unless the survey shows a rule between."""
    wholes: list[Band] = []
    for band in sorted(bands, key=lambda band: band.start):
        reach = band.start - (longest_gap or LONGEST_GAP[band.layout]) * INK_QUADRAT
        earlier = next((b for b in reversed(wholes) if b.end > reach and _continues(b, band, survey)), None)
        if earlier is None:
            wholes.append(band)
        else:
            earlier.axis += [point for point in band.axis if point[0] > earlier.end]
            earlier.detections += band.detections
    return wholes


def _continues(first: Band, second: Band, survey: Survey | None) -> bool:
    if first.layout is not second.layout:
        return False
    middle = next((across for along, across in first.axis if along >= second.start), first.axis[-1][1])
    if abs(middle - second.axis[0][1]) > WORST_ALIGNMENT * INK_QUADRAT:
        return False
    if survey is None or second.start <= first.end:
        return True
    between = survey.mask(Area.RULE, first.stretch(first.end - CELL, second.start + CELL, 0.2 * INK_QUADRAT))
    return bool(between.any(axis=0 if first.layout is Layout.COLUMN else 1).mean() < 0.7)
