"""The jobs that run the engine. It is imported inside them, so that the web process never loads it."""

from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.files.base import ContentFile

from corpus import jobs
from corpus.actions import editions, people
from corpus.history import Act
from corpus.importing import pixels_of
from corpus.models import Edition, Job, Page, User
from mdc.geometry import Facing, Layout
from transcription.actions import machine, regions
from transcription.models import Region

if TYPE_CHECKING:
    from recognition.engine import results
    from recognition.engine.reader import Reader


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


def _reading(region: "results.Region", reader: "Reader") -> machine.Reading:
    predictions = [
        {
            "kind": glyph.kind,
            "code": glyph.code,
            "confidence": round(glyph.confidence, 4),
            "candidates": [{"code": code, "confidence": round(confidence, 4)} for code, confidence in glyph.candidates],
            "model": reader.model.version,
        }
        for glyph in region.glyphs
    ]
    return machine.Reading(
        region.box, region.layout, region.faces, region.text, [g.box for g in region.glyphs], predictions
    )


@jobs.handles(editions.READ_PAGE)
def read_page(job: Job) -> jobs.Commit:
    page, reader = Page.objects.get(jobs=job), _reader(job.project.model)
    readings = [_reading(region, reader) for region in reader.read_page(pixels_of(page))]
    return lambda: machine.propose_regions(Act(None), page, readings)


@jobs.handles(regions.READ_REGION)
def read_region(job: Job) -> jobs.Commit:
    region, reader = Region.objects.get(pk=job.arguments["region_id"]), _reader(job.project.model)
    layout, faces = Layout(region.layout) if region.layout else None, Facing(region.faces) if region.faces else None
    read = reader.read_region(pixels_of(region.page), region.box, layout, faces, retrograde=region.retrograde)
    return lambda: machine.record_reading(Act(None), region, _reading(read, reader))


@jobs.handles(people.MAKE_SAMPLE)
def make_sample(job: Job) -> jobs.Commit:
    from recognition import sample

    act, file = Act(User.objects.get(pk=job.arguments["user_id"])), ContentFile(sample.png(), "generated-sample.png")

    def add_to_project() -> None:
        edition = Edition.objects.get(pk=editions.create_edition(act, job.project, "Generated sample"))
        editions.upload_files(Act(act.by), edition, [file], editions.Numbering(first_number=1))

    return add_to_project
