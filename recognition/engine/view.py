"""Part of a page at the scale that the networks expect, which the detector itself helps to find."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import INK_QUADRAT, Bytes, resized
from recognition.engine.detector import CELL, SURE_SCORE, Survey, cells_of, scale_error
from recognition.engine.model import Model

CLOSE_ENOUGH = 0.07  # As the log of a ratio of scales.
CLOSE_ENOUGH_FOR_A_PAGE = 0.16
OTHER_SCALE, FEWEST_AT_OTHER_SCALE = 0.3, 5
ATTEMPTS = 4
PROBE_SIDE = 11  # Quadrats.
CONTEXT = 1.5  # Quadrats seen around a region.
SMALLEST_QUADRAT = 10  # Pixels. Nothing can be read below it.
MOST_QUADRATS = 20_000  # Square quadrats in one view, which bounds its memory. A dense plate has 3,000.


@dataclass(frozen=True)
class View:
    """`frame` is the part of the page that is seen, and `quadrat` is in the page's pixels."""

    frame: Box
    quadrat: float
    ink: Bytes
    survey: Survey

    @property
    def zoom(self) -> float:
        return INK_QUADRAT / self.quadrat

    def to_ink(self, box: Box) -> Box:
        return box.moved(-self.frame.x1, -self.frame.y1).scaled(self.zoom)

    def to_page(self, box: Box) -> Box:
        return box.scaled(1 / self.zoom).moved(self.frame.x1, self.frame.y1)


def whole(scan: Bytes) -> Box:
    return Box(0, 0, scan.shape[1], scan.shape[0])


def view_of_region(model: Model, scan: Bytes, box: Box, guess: float, tolerance: float = CLOSE_ENOUGH) -> View:
    """Look at the box, and again at a better scale for as long as the signs in it call for one."""
    smallest = max(SMALLEST_QUADRAT, math.sqrt(box.area / MOST_QUADRATS))
    quadrat = max(guess, smallest)
    for _ in range(ATTEMPTS):
        view = _look(model, scan, box, quadrat)
        inside = view.to_ink(box)
        error = scale_error([d for d in view.survey.detections if inside.holds(*d.box.centre)])
        quadrat = max(quadrat * math.exp(error or 0), smallest)
        if abs(math.log(quadrat / view.quadrat)) < tolerance:
            break
    return view


def view_of_page(model: Model, scan: Bytes, guess: float) -> View:
    """Settle the scale on the most inked spot, so that the whole page is seldom surveyed twice."""
    page = whole(scan)
    if page.area < 3 * (PROBE_SIDE * guess) ** 2:
        return view_of_region(model, scan, page, guess)
    step = max(round(guess / 4), 1)
    darkness = cv2.blur(
        model.ink_of(np.ascontiguousarray(scan[::step, ::step]), 4),
        (4 * PROBE_SIDE,) * 2,
        borderType=cv2.BORDER_CONSTANT,
    )
    x, y = cv2.minMaxLoc(darkness)[3]
    probe = Box(x, y, x, y).scaled(step).grown(guess * PROBE_SIDE / 2).clipped(page)
    return view_of_region(model, scan, page, view_of_region(model, scan, probe, guess).quadrat, CLOSE_ENOUGH_FOR_A_PAGE)


def other_scales(view: View) -> list[tuple[Box, float]]:
    """Strips of the page written much larger than the rest, such as a frieze, each with its quadrat."""
    everything = view.survey.detections
    large = [d for d in everything if d.log_quadrat > OTHER_SCALE]
    near = np.zeros_like(view.survey.areas[0], np.uint8)
    for detection in large:
        near[cells_of(detection.box.grown(INK_QUADRAT * math.exp(detection.log_quadrat)))] = 1
    found: dict[Box, float] = {}
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(near)[2][1:].tolist():
        own = [d for d in large if Box(x, y, x + width, y + height).scaled(CELL).holds(*d.box.centre)]
        if len(own) < FEWEST_AT_OTHER_SCALE or any(box.holds(*own[0].box.centre) for box in found):
            continue
        box = Box.around(d.box for d in own).grown(INK_QUADRAT / 3)
        if len(own) >= sum(box.holds(*d.box.centre) for d in everything if d.score > SURE_SCORE) / 3:
            # At the wrong scale some of its signs are missed or misjudged, so it is followed to both its ends.
            ratio, (rows, columns) = math.exp(scale_error(own) or 0), view.ink.shape
            strip = Box(0, box.y1, columns, box.y2) if box.width > box.height else Box(box.x1, 0, box.x2, rows)
            ends = Box.around(d.box for d in everything if strip.holds(*d.box.centre)).grown(ratio * INK_QUADRAT)
            found[ends.clipped(strip)] = view.quadrat * ratio
    return [(view.to_page(box), quadrat) for box, quadrat in found.items()]


def _look(model: Model, scan: Bytes, box: Box, quadrat: float) -> View:
    x1, y1, x2, y2 = box.grown(CONTEXT * quadrat).clipped(whole(scan)).rounded()
    ink = model.ink_of(resized(scan[y1:y2, x1:x2], INK_QUADRAT / quadrat), INK_QUADRAT)
    # The networks have learnt on signs with paper around them, which a tight crop lacks.
    margin = INK_QUADRAT * 2 // 3
    padded = np.pad(ink, margin)
    return View(Box(x1, y1, x2, y2).grown(margin * quadrat / INK_QUADRAT), quadrat, padded, model.segmenter(padded))
