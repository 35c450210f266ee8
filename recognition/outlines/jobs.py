"""The job that traces outlines."""

from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings

from corpus import jobs
from corpus.importing import pixels_of
from corpus.models import Action, Edition, Job, Page
from mdc.geometry import Box
from recognition.outlines import actions
from recognition.training import pretrained

if TYPE_CHECKING:
    from recognition.engine.masks import Sam


@lru_cache(maxsize=1)
def _sam(weights: str) -> "Sam":
    from recognition.training.loop import on_one_core
    from recognition.training.pretrained.sam import TorchSam
    from recognition.training.pretrained.weights import BadWeights

    on_one_core(seed=0)
    try:
        return TorchSam(weights)
    except BadWeights as error:
        raise jobs.JobFailed(f"No outline was traced, since the setting MEDU_SAM2 does not work. {error}") from error


@jobs.handles(actions.TRACE_OUTLINE)
def trace_outline(job: Job) -> jobs.Commit:
    """Ink on paper needs no network: a threshold follows it more closely."""
    from recognition.engine.masks import Masker
    from recognition.outlines.tracing import outline_of

    page, asked = Page.objects.get(jobs=job), job.arguments
    needs_sam = page.edition.source == Edition.Source.PHOTO and pretrained.has_extra()
    masker = Masker(_sam(settings.SAM2_WEIGHTS), enhances=asked["morphology"]) if needs_sam else None
    polygons = outline_of(pixels_of(page), Box(*asked["box"]), masker)
    if not polygons:
        raise jobs.JobFailed("No outline was traced: nothing in the box stands out from its background.")
    return lambda: actions.finish_tracing(Action.objects.get(key=asked["action"]), asked["glyph_id"], polygons)
