"""The jobs that run the engine. It is imported inside them, so that the web process never loads it."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.files.base import ContentFile

from corpus import jobs
from corpus.actions import editions, people
from corpus.history import Act, Fields
from corpus.importing import pixels_of
from corpus.models import Edition, Job, Page, User
from mdc.geometry import Box, Facing, Layout
from mdc.tree import Kind
from transcription.actions import boxes, machine, regions
from transcription.models import Glyph, Region

if TYPE_CHECKING:
    from recognition.engine import results
    from recognition.engine.reader import Reader
    from scans.files import Pixels


@lru_cache(maxsize=4)
def _reader(model_name: str) -> "Reader":
    import cv2

    from recognition.engine.model import Model
    from recognition.engine.reader import Reader

    cv2.setNumThreads(1)  # Workers run side by side, one to a core.
    model = Model(settings.MODELS_DIR / model_name) if model_name else Model()
    if not model.exists():
        raise jobs.JobFailed(f"The project's model, {model_name}, is no longer installed. A lead can choose another.")
    return Reader(model)


def _pixels_in_hand(page: Page) -> "Pixels":
    """A person's next box is nearly always on the same page."""
    return _last_pixels(page, page.tiles_folder)


@lru_cache(maxsize=1)
def _last_pixels(page: Page, _content: Path) -> "Pixels":
    return pixels_of(page)


def _prediction(glyph: "results.Glyph", reader: "Reader") -> Fields:
    return {
        "kind": glyph.kind,
        "code": glyph.code,
        "confidence": round(glyph.confidence, 4),
        "typicality": round(glyph.typicality, 4),
        "candidates": [{"code": code, "confidence": round(confidence, 4)} for code, confidence in glyph.candidates],
        "model": reader.model.version,
    }


def _reading(region: "results.Region", reader: "Reader") -> machine.Reading:
    places, predictions = [glyph.box for glyph in region.glyphs], [_prediction(g, reader) for g in region.glyphs]
    return machine.Reading(region.box, region.layout, region.faces, region.text, places, predictions)


@jobs.handles(editions.READ_PAGE)
def read_page(job: Job) -> jobs.Commit:
    page, reader = Page.objects.get(jobs=job), _reader(job.project.model)
    readings = [_reading(region, reader) for region in reader.read_page(pixels_of(page))]
    return lambda: machine.propose_regions(Act(None), page, readings)


@jobs.handles(regions.READ_REGION)
def read_region(job: Job) -> jobs.Commit:
    region, reader = Region.objects.get(pk=job.arguments["region_id"]), _reader(job.project.model)
    layout, faces = Layout(region.layout) if region.layout else None, Facing(region.faces) if region.faces else None
    read = reader.read_region(_pixels_in_hand(region.page), region.box, layout, faces, retrograde=region.retrograde)
    return lambda: machine.record_reading(Act(None), region, _reading(read, reader))


@jobs.handles(boxes.NAME_GLYPHS)
def name_glyphs(job: Job) -> jobs.Commit:
    glyphs, reader = (
        Glyph.objects.filter(pk__in=job.arguments["glyph_ids"], box__isnull=False),
        _reader(job.project.model),
    )
    region = glyphs and glyphs[0].region
    if not region:
        return lambda: None
    # The larger signs of a region are about a quadrat long.
    others = region.glyphs.filter(kind=Kind.SIGN, box__isnull=False, is_deleted=False).values_list("box", flat=True)
    sizes = sorted(max(x2 - x1, y2 - y1) for x1, y1, x2, y2 in filter(None, others))
    quadrat = sizes[len(sizes) * 4 // 5] if len(sizes) > 4 else 0.85 * min(region.box.width, region.box.height)
    places = [Box(*glyph.box or ()) for glyph in glyphs]
    named = reader.name_boxes(
        _pixels_in_hand(region.page), places, max(quadrat, 10), Facing(region.faces or Facing.LEFT)
    )
    predictions = {glyph: _prediction(read, reader) for glyph, read in zip(glyphs, named, strict=True)}
    return lambda: machine.record_names(Act(None), predictions)


@jobs.handles(people.MAKE_SAMPLE)
def make_sample(job: Job) -> jobs.Commit:
    from recognition import sample

    act, file = Act(User.objects.get(pk=job.arguments["user_id"])), ContentFile(sample.png(), "generated-sample.png")

    def add_to_project() -> None:
        edition = Edition.objects.get(pk=editions.create_edition(act, job.project, "Generated sample"))
        editions.upload_files(Act(act.by), edition, [file], editions.Numbering(first_number=1))

    return add_to_project
