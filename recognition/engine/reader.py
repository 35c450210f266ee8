"""The engine's front door: an upright image in, regions with their signs out."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from mdc.geometry import Box, Facing, Layout
from mdc.tree import Kind
from recognition.engine.band_reading import CLEAR_FACING, BandReader
from recognition.engine.bands import Band, band_of, find_bands, usual_layout
from recognition.engine.contract import INK_QUADRAT, Bytes
from recognition.engine.detector import scale_error
from recognition.engine.ink import grey, guess_quadrat
from recognition.engine.model import Model
from recognition.engine.results import Region
from recognition.engine.view import view_of_page, view_of_region, whole

ELONGATED = 1.6  # A region this much longer than it is broad runs the long way.
OTHER_SCALE = 0.4  # The log of the ratio at which a band is read again at a scale of its own.
LEAST_EVIDENCE = 0.7  # Summed confidence, below which a found region is taken for stray marks.
NOTE_REACH = 1.15  # Quadrats from a band's axis.


class OutsideImage(ValueError):
    pass


class Reader:
    def __init__(self, model: Model | None = None) -> None:
        self.model = model or Model()

    def read_page(self, image: Bytes, layout: Layout | None = None, faces: Facing | None = None) -> list[Region]:
        """Find the regions of a grey or RGB image and read them. They come row by row, from left to right."""
        scan = grey(image)
        guess = guess_quadrat(scan)
        if guess is None:
            return []
        view = view_of_page(self.model.detector, scan, guess)
        reader = BandReader(self.model, image, view)
        bands = find_bands(view.survey, layout)
        notes = _notes_by_band(reader.notes, bands)
        # A few symmetrical signs face the way that the rest of the page does.
        expected = (
            float(np.clip(sum(d.rightwards * d.score for d in view.survey.detections) / 10, -1, 1)) * CLEAR_FACING / 2
        )
        regions = []
        for index, band in enumerate(bands):
            region = reader.read(band, notes[index], faces, expected)
            error = scale_error(band.detections) or 0
            if abs(error) > OTHER_SCALE and len(band.detections) > 5:
                region = self._read_box(image, scan, region.box, band.layout, faces, view.quadrat * math.exp(error))
            if _is_text(region):
                regions.append(replace(region, box=region.box.clipped(whole(scan))))
        return _row_by_row(regions)

    def read_region(
        self,
        image: Bytes,
        box: Box,
        layout: Layout | None = None,
        faces: Facing | None = None,
        *,
        retrograde: bool = False,
    ) -> Region:
        """Read the signs whose centres the box holds, as one column or line."""
        inside = box.clipped(whole(image))
        if min(inside.width, inside.height) < 2:
            raise OutsideImage(
                f"The region {box.rounded()} lies outside the image of {image.shape[1]}x{image.shape[0]} pixels."
            )
        x1, y1, x2, y2 = inside.grown(min(inside.width, inside.height) * 2).clipped(whole(image)).rounded()
        near, inside = image[y1:y2, x1:x2], inside.moved(-x1, -y1)
        scan = grey(near)
        left, top, right, bottom = inside.rounded()
        breadth = min(inside.width, inside.height)
        guess = min(
            max(guess_quadrat(scan[top:bottom, left:right]) or breadth, breadth * 0.6 if _long_way(box) else 0),
            breadth * 1.2,
        )
        return replace(self._read_box(near, scan, inside, layout, faces, guess, retrograde).mapped(1, x1, y1), box=box)

    def _read_box(
        self,
        image: Bytes,
        scan: Bytes,
        box: Box,
        layout: Layout | None,
        faces: Facing | None,
        guess: float,
        retrograde: bool = False,
    ) -> Region:
        view = view_of_region(self.model.detector, scan, box, guess)
        reader, inside = BandReader(self.model, image, view), view.to_ink(box)
        detections = [d for d in view.survey.detections if inside.holds(*d.box.centre)]
        band = band_of(inside, layout or _long_way(box) or usual_layout(view.survey, inside), detections)
        return reader.read(
            band, [note for note in reader.notes if inside.holds(*note.centre)], faces, retrograde=retrograde
        )


def _long_way(box: Box) -> Layout | None:
    if box.height > ELONGATED * box.width:
        return Layout.COLUMN
    return Layout.LINE if box.width > ELONGATED * box.height else None


def _is_text(region: Region) -> bool:
    return sum(glyph.confidence for glyph in region.glyphs if glyph.kind in (Kind.SIGN, Kind.LACUNA)) > LEAST_EVIDENCE


def _notes_by_band(notes: list[Box], bands: list[Band]) -> dict[int, list[Box]]:
    """Short notes beside a band belong to it; headings, margins and footnotes belong to none."""
    found: dict[int, list[Box]] = defaultdict(list)
    for note in (note for note in notes if note.width < 2 * INK_QUADRAT):
        distances = []
        for index, band in enumerate(bands):
            along, across = band.point(*note.centre)
            if band.start - (0.1 if band.layout is Layout.COLUMN else 0.5) * INK_QUADRAT <= along <= band.end:
                distances.append((abs(band.point(*band.stretch(along, along, 0).centre)[1] - across), index))
        if distances and min(distances)[0] < NOTE_REACH * INK_QUADRAT:
            found[min(distances)[1]].append(note)
    return found


def _row_by_row(regions: list[Region]) -> list[Region]:
    rows: list[list[Region]] = []
    for region in sorted(regions, key=lambda region: region.box.y1):
        if not rows or region.box.y1 > rows[-1][0].box.centre[1]:
            rows.append([])
        rows[-1].append(region)
    return [region for row in rows for region in sorted(row, key=lambda region: region.box.x1)]
