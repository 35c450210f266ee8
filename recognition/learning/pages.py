"""Keeps a page's embeddings in step with its glyphs."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from django.db import transaction

from corpus.importing import pixels_of
from corpus.models import Page
from recognition.engine import naming, results
from recognition.learning import embeddings, hands
from recognition.learning.embeddings import Look, Records
from recognition.learning.glyphs import NAMED, Place, boxed_on
from recognition.machine import FEW, Machine, quadrat_of
from recognition.models import EmbeddedPage


def places_on(page: Page, machine: Machine) -> dict[int, Place]:
    """By glyph. An Egyptian page's unnamed boxes are its editor's notes."""
    glyphs = boxed_on(page).filter(*[NAMED] * machine.is_egyptian)
    return {pk: machine.place(box or (), faces) for pk, box, faces in glyphs.values_list("pk", "box", "region__faces")}


def scale_of(page: Page, places: Mapping[int, Place]) -> float:
    if len(places) > FEW:
        return quadrat_of(list(places.values()))
    breadths = [min(region.box.width, region.box.height) for region in page.regions.filter(is_deleted=False)]
    return max(0.85 * min(breadths, default=0), 10)


def looks_of(machine: Machine, glyphs: Mapping[Place, results.Glyph]) -> dict[Place, Look]:
    vectors = {place: glyph.embedding for place, glyph in glyphs.items() if glyph.embedding is not None}
    if not vectors:
        return {}
    fits = naming.ranked(machine.model.table, np.stack(list(vectors.values()))).fit
    return dict(zip(vectors, map(Look, vectors.values(), fits.tolist()), strict=True))


def known_looks(row: EmbeddedPage | None, machine: Machine) -> dict[Place, Look]:
    return embeddings.looks_in(embeddings.load(row)) if row and row.version == machine.model.version else {}


@contextmanager
def keeping(page: Page, machine: Machine, looks: Mapping[Place, Look], serial: int) -> Iterator[EmbeddedPage]:
    """Around the storing of a reading, made with the exemplars up to `serial`. The page's row is locked first."""
    row, is_new = _locked(page)
    yield row
    places, looks = places_on(page, machine), known_looks(row, machine) | dict(looks)
    is_whole = all(place in looks for place in places.values())
    embeddings.save(row, machine.model.version, places, looks)
    ranked_to = serial if is_new else None if row.ranked_to is None else min(row.ranked_to, serial)
    row.ranked_to, row.turn = ranked_to if is_whole else None, row.turn + 1
    row.save()


def refreshed(row: EmbeddedPage, machine: Machine) -> Records | None:
    """Embed what the file lacks, and bring the page's exemplars up to date. None if the page changed meanwhile."""
    page, places, looks = row.page, places_on(row.page, machine), known_looks(row, machine)
    if missing := [place for place in dict.fromkeys(places.values()) if place not in looks]:
        looks |= looks_of(machine, machine.name(pixels_of(page), missing, scale_of(page, places)))
    with transaction.atomic():
        if _locked(page)[0].turn != row.turn:
            return None
        records = embeddings.save(row, machine.model.version, places, looks)
        row.ranked_to, row.turn = None, row.turn + 1
        row.save()
        hands.follow_review(page, records, row.version, machine.model.table)
    return records


def _locked(page: Page) -> tuple[EmbeddedPage, bool]:
    return EmbeddedPage.objects.select_for_update().get_or_create(page=page, project_id=page.project_id)
