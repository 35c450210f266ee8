"""A box in, polygons out."""

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine import morphology
from recognition.engine.contract import Bytes
from recognition.engine.ink import grey
from recognition.engine.masks import SIDE, Masker, Window

CONTEXT = 2.5  # The window's side over the box's longer one.
FAINTEST = 20  # Grey levels between the dark and the light part of a box. Less is grain.
TOLERANCE = 1.5  # Pixels of the window by which a polygon may leave the mask's edge.

Polygon = list[list[int]]


def outline_of(page: Bytes, box: Box, masker: Masker | None) -> list[Polygon]:
    """The outer edges of the sign's pieces, largest first and within the box. Without SAM2, those of what is dark."""
    window = Window.around(*box.centre, CONTEXT * max(box.width, box.height))
    square, place = window.cut_from(grey(page)), window.place_of(box)
    x1, y1, x2, y2 = place.rounded()
    inside = np.zeros_like(square)
    inside[y1 : max(y2, y1 + 1), x1 : max(x2, x1 + 1)] = 1
    mask = masker.mask(square, place) if masker else _dark(square, inside)
    contours, _ = cv2.findContours(morphology.refined(mask * inside), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    polygons = []
    for contour in sorted(contours, key=cv2.contourArea, reverse=True):
        points = (cv2.approxPolyDP(contour, TOLERANCE, closed=True)[:, 0] + 0.5) * window.side / SIDE + window[:2]
        points = points.round().clip(box[:2], box[2:]).astype(int)
        polygons.append(points[(points != np.roll(points, 1, axis=0)).any(axis=1)].tolist())
    return [polygon for polygon in polygons if len(polygon) > 2]


def _dark(square: Bytes, inside: Bytes) -> Bytes:
    """The blots in the box, less those that reach in from a neighbour."""
    # A box that a solid sign fills has its paper just outside it.
    near = square[cv2.dilate(inside, np.ones((15, 15), np.uint8)) > 0]
    threshold, _ = cv2.threshold(near, 0, 1, cv2.THRESH_OTSU)
    dark, light = near[near <= threshold], near[near > threshold]
    if not dark.size or not light.size or light.mean() - dark.mean() < FAINTEST:
        return np.zeros_like(square)
    count, blots, stats, _ = cv2.connectedComponentsWithStats((square <= threshold).view(np.uint8))
    within = np.bincount(blots[inside > 0], minlength=count)
    within[0] = 0
    # The largest is the sign's even if it touches a rule or another sign.
    is_own = (2 * within > stats[:, cv2.CC_STAT_AREA]) | ((within == within.max()) & (within > 0))
    return np.asarray(is_own[blots], np.uint8)
