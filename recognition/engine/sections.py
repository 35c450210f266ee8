"""Cuts the columns of a synoptic page into its sections, where the letters in the left margin begin them."""

from itertools import pairwise

import numpy as np

from mdc.geometry import Box, Layout
from recognition.engine.bands import Band, joined
from recognition.engine.contract import INK_QUADRAT
from recognition.engine.detector import SURE_SCORE, Survey

# In quadrats.
MARGIN = 0.7, 3.5  # From the first column's axis to a section's letter.
LARGEST_LETTER = 1.3
ABOVE_LETTER = 1.3  # How far above its letter's middle a section may begin.
LONGEST_GAP = 30  # The editor leaves a column blank where only its neighbours have words.
MOST_CROSSED = 0.2  # The share of the columns in which a cut may pass through a sign.


def in_sections(bands: list[Band], notes: list[Box], survey: Survey) -> list[Band]:
    columns = [band for band in bands if band.layout is Layout.COLUMN and band.end - band.start > INK_QUADRAT]
    if len(columns) < 2:
        return bands
    left, top, bottom = min(b.axis[0][1] for b in columns), min(b.start for b in columns), max(b.end for b in columns)
    letters = [
        note.centre[1]
        for note in notes
        if MARGIN[0] < (left - note.centre[0]) / INK_QUADRAT < MARGIN[1]
        and max(note.width, note.height) < LARGEST_LETTER * INK_QUADRAT
        and top < note.centre[1] < bottom
    ]
    cuts = sorted(cut for letter in letters if (cut := _cut_above(letter, columns)) is not None)
    if not cuts:
        return bands
    whole = joined([band for band in bands if band.layout is Layout.COLUMN], survey, LONGEST_GAP)
    parts = [part for band in whole for part in _parts(band, cuts)]
    return parts + [band for band in bands if band.layout is not Layout.COLUMN]


def _cut_above(letter: float, columns: list[Band]) -> float | None:
    """The clear level nearest above the letter, if there is one across the page."""
    spans = np.array([(d.box.y1, d.box.y2) for b in columns for d in b.detections if d.score > SURE_SCORE]).reshape(
        -1, 2
    )
    levels = letter - np.linspace(0, ABOVE_LETTER * INK_QUADRAT, 27)
    crossed = ((spans[:, :1] + 2 < levels) & (levels < spans[:, 1:] - 2)).sum(axis=0)
    beside = sum(band.start < letter < band.end for band in columns)
    return float(levels[crossed.argmin()]) if crossed.min() <= MOST_CROSSED * beside else None


def _parts(band: Band, cuts: list[float]) -> list[Band]:
    inner = [cut for cut in cuts if band.start + INK_QUADRAT / 2 < cut < band.end - INK_QUADRAT / 3]
    parts = []
    for start, end in pairwise([band.start, *inner, band.end]):
        levels = [start, *(along for along, _ in band.axis if start < along < end), end]
        parts.append(Band(band.layout, list(zip(levels, band.middles_at(levels), strict=True))))
    for detection in band.detections:
        parts[int(np.searchsorted(inner, detection.box.centre[1]))].detections.append(detection)
    return parts
