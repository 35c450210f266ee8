"""Reads a page, a region or some boxes with the project's model and exemplars. Only workers import this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from corpus import jobs
from corpus.history import Act, Fields
from corpus.importing import pixels_of
from corpus.models import Page
from mdc.geometry import Facing, Layout
from mdc.tree import Kind, Leaf, map_leaves
from recognition.engine import results
from recognition.engine.exemplars import evidence_of
from recognition.learning import hands, pages, predictions
from recognition.learning.embeddings import Look
from recognition.learning.glyphs import Place
from recognition.learning.jobs import catch_up
from recognition.learning.ranking import read_again
from recognition.machine import machine_of, quadrat_of
from recognition.models import EmbeddedPage
from scans.files import Pixels
from transcription.actions import machine as actions
from transcription.models import Glyph, Region


class PageReader:
    """Each method does the slow work, and returns the function that stores its result."""

    def __init__(self, page: Page) -> None:
        self.page, self.machine = page, machine_of(page.project, page.edition.source)
        self._learning = hands.learning_of(page.project_id)
        self.looks: dict[Place, Look] = {}

    def read_page(self) -> jobs.Commit:
        pixels = pixels_of(self.page)
        readings = self.readings(pixels, self.machine.finder.read_page(pixels))
        return self._storing(lambda: actions.propose_regions(Act(None), self.page, readings))

    def read_region(self, region: Region) -> jobs.Commit:
        (reading,) = self.readings(pixels_of(self.page), [self.found_in(region)])
        return self._storing(lambda: actions.record_reading(Act(None), region, reading))

    def found_in(self, region: Region) -> results.Region:
        layout, faces = Layout(region.layout) if region.layout else None, Facing(region.faces) if region.faces else None
        pixels = pixels_of(self.page)
        return self.machine.boxer.read_region(pixels, region.box, layout, faces, retrograde=region.retrograde)

    def name(self, glyphs: Sequence[Glyph], region: Region) -> jobs.Commit:
        places = {glyph: self.machine.place(glyph.box or (), region.faces) for glyph in glyphs}
        quadrat = pages.scale_of(self.page, pages.places_on(self.page, self.machine))
        named = self.machine.name(pixels_of(self.page), list(places.values()), quadrat)
        aided = self._predictions(named)
        # A reviewed glyph may be an exemplar itself, and the report must not credit the machine with that.
        read = {
            glyph: predictions.unaided(aided[p]) if glyph.reviewed_by_id else aided[p] for glyph, p in places.items()
        }
        return self._storing(lambda: actions.record_names(Act(None), read))

    def readings(self, pixels: Pixels, regions: Sequence[results.Region]) -> list[actions.Reading]:
        signs = dict(pair for region in regions for pair in self._placed(region) if pair[1].embedding is not None)
        if signs and not self.machine.is_egyptian:
            signs = self.machine.name(pixels, list(signs), quadrat_of(list(signs)))
        named, version = self._predictions(signs), self.machine.model.version
        return [
            _reading(
                region,
                [
                    predictions.stored(glyph, version) if glyph.embedding is None else named[place]
                    for place, glyph in self._placed(region)
                ],
            )
            for region in regions
        ]

    def _placed(self, region: results.Region) -> Iterable[tuple[Place, results.Glyph]]:
        return ((self.machine.place(glyph.box, region.faces), glyph) for glyph in region.glyphs)

    def _predictions(self, signs: Mapping[Place, results.Glyph]) -> dict[Place, Fields]:
        if not signs:
            return {}
        version, self.looks = self.machine.model.version, pages.looks_of(self.machine, signs)
        others = pages.known_looks(EmbeddedPage.objects.filter(page=self.page).first(), self.machine)
        fits = np.array([look.fit for look in (*self.looks.values(), *others.values())], np.float32)
        again = read_again(
            hands.exemplars_for(self.page, version, self._learning),
            [predictions.stored(glyph, version) for glyph in signs.values()],
            np.stack([look.embedding for look in self.looks.values()]),
            evidence_of(fits)[: len(signs)],
            self.page.project.sure_from,
        )
        return dict(zip(signs, again, strict=True))

    def _storing(self, record: Callable[[], int]) -> jobs.Commit:
        def commit() -> None:
            with pages.keeping(self.page, self.machine, self.looks, self._learning.serial) as row:
                record()
            if row.ranked_to != hands.learning_of(row.project_id).serial:
                catch_up(row.project_id)

        return commit


def _reading(region: results.Region, read: list[Fields]) -> actions.Reading:
    def as_read(leaf: Leaf) -> Leaf:
        return replace(leaf, kind=Kind(read[leaf.ref or 0]["kind"]), code=read[leaf.ref or 0]["code"])

    boxes = [glyph.box for glyph in region.glyphs]
    return actions.Reading(region.box, region.layout, region.faces, map_leaves(region.text, as_read), boxes, read)
