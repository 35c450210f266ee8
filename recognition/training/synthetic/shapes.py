"""A font's sign taken apart into the ways that copyists draw it: in type, in outline, in shorthand, or solid."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import ImageFont

from mdc import signs
from mdc.font import FULL_HEIGHT_SIGN
from recognition.engine.contract import Bytes, Floats

RASTER_QUADRAT = 160
PRIVATE_USE = 0xF0000
_PAD = 16
Paths = list[Floats]  # In quadrats.


@dataclass(frozen=True)
class Strokes:
    outer: Paths
    inner: Paths


class Shape:
    def __init__(self, raster: Bytes) -> None:
        self._raster = np.pad(raster, _PAD)
        self.size = raster.shape[1] / RASTER_QUADRAT, raster.shape[0] / RASTER_QUADRAT
        self.aspect = self.size[0] / self.size[1]
        self._shorthands: dict[int, Strokes] = {}

    @cached_property
    def _filled(self) -> Bytes:
        closed = cv2.morphologyEx(self._raster, cv2.MORPH_CLOSE, _disc(1))
        contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return np.asarray(cv2.drawContours(np.zeros_like(closed), contours, -1, 1, cv2.FILLED), np.uint8)

    @cached_property
    def type(self) -> Paths:
        return _contours(self._raster)

    @cached_property
    def silhouette(self) -> Paths:
        return _contours(self._filled)

    @cached_property
    def strokes(self) -> Strokes:
        """The middle lines of the type's strokes."""
        depth = cv2.distanceTransform(self._filled, cv2.DIST_L2, 3)
        outer: Paths = []
        inner: Paths = []
        for path in _traced(_skeleton(self._raster)):
            inside = np.percentile(depth[path[:, 1].astype(int), path[:, 0].astype(int)], 70) > RASTER_QUADRAT * 0.045
            (inner if inside else outer).append(_thinned(path))
        return Strokes(outer, inner) if outer else Strokes(inner, [])

    def shorthand(self, radius: int) -> Strokes:
        """As a pen draws it: an outline around the broad parts, and one stroke for each that is thinner."""
        if radius not in self._shorthands:
            broad = cv2.morphologyEx(self._filled, cv2.MORPH_OPEN, _disc(radius))
            body = np.asarray(cv2.erode(cv2.dilate(broad, _disc(radius // 2)) * self._filled, _disc(2)), np.uint8)
            limbs = _traced(_skeleton(self._filled) * (body == 0))
            outlines = [np.vstack([path, path[:1]]) for path in _contours(body)]
            outer = outlines + [_thinned(path) for path in limbs if len(path) > 5]
            self._shorthands[radius] = Strokes(outer, self.strokes.inner) if outer else self.strokes
        return self._shorthands[radius]


class Typeface:
    def __init__(self, path: Path) -> None:
        with TTFont(path) as font:
            names = font.getBestCmap()
        self._points = set(names)
        # Aegyptus names its private glyphs by their codes in the extended library, where G17B is a form of G17.
        self._variant_chars = defaultdict(list)
        for point, name in names.items():
            if point > PRIVATE_USE and name[-1].isupper() and name[:-1] in signs.basic() and name not in signs.basic():
                self._variant_chars[name[:-1]].append(chr(point))
        self._variants: dict[str, list[Shape]] = {}
        trial = ImageFont.truetype(path, 200, layout_engine=ImageFont.Layout.BASIC)
        height = _raster(trial, signs.basic()[FULL_HEIGHT_SIGN]).shape[0]
        self._font = trial.font_variant(size=200 * RASTER_QUADRAT / height)
        self._shapes: dict[str, Shape] = {}

    def has(self, code: str) -> bool:
        return ord(signs.character(code) or "\0") in self._points

    def shape(self, code: str) -> Shape:
        if code not in self._shapes:
            self._shapes[code] = Shape(_raster(self._font, signs.character(code) or ""))
        return self._shapes[code]

    def variants(self, code: str) -> list[Shape]:
        """Other forms of the sign that have about its proportions."""
        if code not in self._variants:
            shapes = (Shape(_raster(self._font, char)) for char in self._variant_chars[code])
            self._variants[code] = [s for s in shapes if 0.7 < s.aspect / self.shape(code).aspect < 1.4]
        return self._variants[code]


def lettered(font: ImageFont.FreeTypeFont, text: str) -> Bytes:
    """The text as ink, cut to its bounds."""
    mask = font.getmask(text)
    pixels = np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1])
    x, y, width, height = cv2.boundingRect(pixels)
    return pixels[y : y + height, x : x + width] if width else np.zeros((1, 1), np.uint8)


def _raster(font: ImageFont.FreeTypeFont, char: str) -> Bytes:
    return (lettered(font, char) > 100).astype(np.uint8)


def _disc(radius: int) -> Bytes:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1)), np.uint8)


def _skeleton(mask: Bytes) -> Bytes:
    from skimage.morphology import skeletonize  # In the `train` extra; the sample page does without it.

    return np.asarray(skeletonize(mask > 0), np.uint8)


def _thinned(path: Floats) -> Floats:
    return np.vstack([path[:-1:4], path[-1:]]) / np.float32(RASTER_QUADRAT)


def _contours(mask: Bytes) -> Paths:
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return [(contour[::3, 0] / RASTER_QUADRAT).astype(np.float32) for contour in contours if len(contour) > 6]


def _traced(skeleton: Bytes) -> Paths:
    """A skeleton's branches as paths in pixels, each running on to the junction that it meets."""
    around = np.ones((3, 3), np.float32)
    junctions = ((cv2.filter2D(skeleton, -1, around) > 3) & (skeleton > 0)).astype(np.uint8)
    meeting_points = cv2.connectedComponentsWithStats(junctions)[3][1:].astype(np.float32)
    branches = skeleton - junctions
    is_end = cv2.filter2D(branches, -1, around) <= 2
    contours, hierarchy = cv2.findContours(branches, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    paths = []
    for index, contour in enumerate(contours):
        if hierarchy[0, index, 3] >= 0:
            continue
        points = contour[:, 0].astype(int)
        ends = np.flatnonzero(is_end[points[:, 1], points[:, 0]])
        path = (points[ends[0] : ends[-1] + 1] if ends.size else np.vstack([points, points[:1]])).astype(np.float32)
        if ends.size and len(meeting_points):
            path = np.vstack([_nearest(meeting_points, path[0]), path, _nearest(meeting_points, path[-1])])
        paths.append(path)
    return paths


def _nearest(candidates: Floats, point: Floats) -> Floats:
    distances = np.abs(candidates - point).max(axis=1)
    return np.asarray(candidates[distances.argmin()] if distances.min() < 4 else point, np.float32)
