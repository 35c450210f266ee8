"""The verified signs that a model can be trained on, and that a labelled set is made of."""

from django.db.models import QuerySet

from corpus.models import Project
from recognition.learning.glyphs import CONFIRMED, boxed
from transcription.models import Glyph, Status

FEWEST_SIGNS, FEWEST_PAGES = 100, 2


def verified(project: Project, source: str) -> QuerySet[Glyph]:
    glyphs = boxed(project.pk).filter(CONFIRMED, transcription__status=Status.VERIFIED)
    return glyphs.filter(region__page__edition__source=source, region__page__is_removed=False)


def is_enough(project: Project, source: str) -> bool:
    glyphs = verified(project, source)
    pages = list(glyphs.values_list("region__page", flat=True)[:FEWEST_SIGNS])
    return len(pages) == FEWEST_SIGNS and glyphs.exclude(region__page=pages[0]).exists()
