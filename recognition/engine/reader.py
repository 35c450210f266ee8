"""The engine's front door: an upright image in, regions with their signs out."""

from collections import defaultdict
from dataclasses import replace
from functools import reduce

import numpy as np

from mdc.geometry import Box, Facing, Layout
from mdc.tree import Kind
from recognition.engine import naming
from recognition.engine.band_reading import BandReader, named_glyph
from recognition.engine.bands import Band, bands_within, find_bands, usual_layout
from recognition.engine.contract import INK_QUADRAT, Area, Bytes, resized
from recognition.engine.ink import grey, guess_quadrat
from recognition.engine.model import Model
from recognition.engine.results import Glyph, Region
from recognition.engine.sections import in_sections
from recognition.engine.sightings import CLEAR_FACING
from recognition.engine.view import View, other_scales, view_of_page, view_of_region, whole

ELONGATED = 1.6  # A region this much longer than it is broad runs the long way.
LEAST_EVIDENCE, LEAST_EVIDENCE_EACH = 0.45, 0.3  # Summed confidence that a found region needs.
ONE_NOTE = 0.25  # Square quadrats.
LONG_LACUNA = 1.0  # Square quadrats of hatching that are a text by themselves.
NOTE_REACH = 1.15  # Quadrats from a band's axis.


class OutsideImage(ValueError):
    pass


class Reader:
    def __init__(self, model: Model | None = None) -> None:
        self.model = model or Model()

    def read_page(self, image: Bytes, layout: Layout | None = None, faces: Facing | None = None) -> list[Region]:
        """Find the regions of a grey or RGB image and read them. They come row by row, from left to right."""
        scan = grey(image)
        guess = guess_quadrat(scan, self.model.ink_of)
        if guess is None:
            return []
        view = view_of_page(self.model, scan, guess)
        regions = self._read_view(image, view, layout, faces)
        for box, quadrat in other_scales(view):
            larger = self._read_view(image, view_of_region(self.model, scan, box, quadrat), layout, faces)
            inside, outside = ([r for r in regions if box.holds(*r.box.centre) is side] for side in (True, False))
            regions = outside + max(inside, [r for r in larger if box.holds(*r.box.centre)], key=_evidence)
        return _row_by_row([replace(region, box=region.box.clipped(whole(scan))) for region in regions])

    def _read_view(self, image: Bytes, view: View, layout: Layout | None, faces: Facing | None) -> list[Region]:
        reader = BandReader(self.model, image, view)
        bands = in_sections(find_bands(view.survey, layout), reader.notes, view.survey)
        notes = _notes_by_band(reader.notes, bands)
        # A few symmetrical signs face the way that the rest of the page does.
        rightwards = sum(detection.rightwards * detection.score for detection in view.survey.detections)
        expected = float(np.clip(rightwards / 10, -1, 1)) * CLEAR_FACING / 2
        regions = (reader.read(band, notes[index], faces, expected) for index, band in enumerate(bands))
        return [region for region in regions if _is_text(region, view)]

    def read_region(
        self,
        image: Bytes,
        box: Box,
        layout: Layout | None = None,
        faces: Facing | None = None,
        *,
        retrograde: bool = False,
    ) -> Region:
        """Read the signs whose centres the box holds. Several columns or lines in it are read one after another."""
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
            max(
                guess_quadrat(scan[top:bottom, left:right], self.model.ink_of) or breadth,
                breadth * 0.6 if _long_way(box) else 0,
            ),
            breadth * 1.2,
        )
        return replace(self._read_box(near, scan, inside, layout, faces, guess, retrograde).mapped(1, x1, y1), box=box)

    def name_boxes(self, image: Bytes, boxes: list[Box], quadrat: float, faces: Facing) -> list[Glyph]:
        """Name signs whose boxes are given."""
        lists = naming.shortlists(self.model, *self._ink_around(image, boxes, quadrat), mirror=faces is Facing.RIGHT)
        return list(
            map(
                named_glyph,
                boxes,
                self.model.table.codes[lists.classes].tolist(),
                lists.probabilities.tolist(),
                lists.typicality.tolist(),
                lists.embeddings,
            )
        )

    def crops(self, image: Bytes, boxes: list[Box], quadrat: float, faces: Facing) -> Bytes:
        """What the embedder is shown of each box when it is named."""
        return naming.crops(self.model, *self._ink_around(image, boxes, quadrat), mirror=faces is Facing.RIGHT)

    def _ink_around(self, image: Bytes, boxes: list[Box], quadrat: float) -> tuple[Bytes, list[Box]]:
        x1, y1, x2, y2 = Box.around(boxes).grown(2 * quadrat).clipped(whole(image)).rounded()
        zoom = INK_QUADRAT / quadrat
        ink = self.model.ink_of(resized(grey(image[y1:y2, x1:x2]), zoom), INK_QUADRAT)
        return ink, [box.moved(-x1, -y1).scaled(zoom) for box in boxes]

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
        view = view_of_region(self.model, scan, box, guess)
        reader, inside = BandReader(self.model, image, view), view.to_ink(box)
        bands = bands_within(view.survey, inside, layout or _long_way(box) or usual_layout(view.survey, inside))
        notes = [note for note in reader.notes if inside.holds(*note.centre)]
        if len(bands) == 1:
            return reader.read(bands[0], notes, faces, retrograde=retrograde)
        beside = _notes_by_band(notes, bands)
        faces = faces or reader.read(max(bands, key=lambda band: len(band.detections)), [], None).faces
        parts = [reader.read(band, beside[index], faces, retrograde=retrograde) for index, band in enumerate(bands)]
        runs_leftwards = parts[0].layout is Layout.COLUMN and (faces is Facing.RIGHT) != retrograde
        return reduce(Region.followed_by, reversed(parts) if runs_leftwards else parts)


def _long_way(box: Box) -> Layout | None:
    if box.height > ELONGATED * box.width:
        return Layout.COLUMN
    return Layout.LINE if box.width > ELONGATED * box.height else None


def _is_written(glyph: Glyph) -> bool:
    """A note with an embedding is a sign that the model has no name for."""
    return glyph.kind in (Kind.SIGN, Kind.LACUNA) or (glyph.kind is Kind.NOTE and glyph.embedding is not None)


def _evidence(regions: list[Region]) -> float:
    return sum(glyph.confidence for region in regions for glyph in region.glyphs if _is_written(glyph))


def _is_text(region: Region, view: View) -> bool:
    """Stray marks and misread lettering give few signs, or doubtful ones, and lettering has more of itself around."""
    if any(glyph.kind is Kind.LACUNA and glyph.box.area > LONG_LACUNA * region.quadrat**2 for glyph in region.glyphs):
        return True
    count = sum(map(_is_written, region.glyphs))
    around = view.to_ink(region.box).grown(0.8 * INK_QUADRAT)
    writing = view.survey.share(Area.WRITING, around) * around.area / INK_QUADRAT**2
    return _evidence([region]) > LEAST_EVIDENCE + LEAST_EVIDENCE_EACH * count + max(writing - ONE_NOTE, 0)


def _notes_by_band(notes: list[Box], bands: list[Band]) -> dict[int, list[Box]]:
    """Short notes beside a band belong to it; headings, margins and footnotes belong to none."""
    found: dict[int, list[Box]] = defaultdict(list)
    for note in (note for note in notes if note.width < 2 * INK_QUADRAT):
        distances = []
        for index, band in enumerate(bands):
            along, across = band.point(*note.centre)
            if band.start - (0.1 if band.layout is Layout.COLUMN else 0.5) * INK_QUADRAT <= along <= band.end:
                distances.append((abs(band.middle_at(along) - across), index))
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
