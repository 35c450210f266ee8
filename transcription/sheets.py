"""Review by sign: the machine's readings that wait for a person, by their code."""

from django.db.models import Count, QuerySet

from corpus.models import Project
from transcription.models import Glyph, Status, Transcription
from transcription.models.texts import UNREVIEWED
from transcription.summaries import kept

SHEET_SIZE = 120


def unreviewed(project: Project) -> QuerySet[Glyph]:
    """Submitted and verified texts have been through a person's hands already."""
    texts = Transcription.objects.filter(project=project, is_deleted=False, status__in=[Status.DRAFT, Status.IN_REVIEW])
    return Glyph.objects.filter(UNREVIEWED, project=project, box__isnull=False, transcription__in=texts)


@kept
def counts(project: Project) -> list[tuple[str, int]]:
    """Each code with its number of glyphs, the commonest first."""
    return list(unreviewed(project).values_list("code").annotate(count=Count("id")).order_by("-count", "code"))


def sheet_of(project: Project, code: str) -> QuerySet[Glyph]:
    """The least typical first, as they are the likeliest to be wrong."""
    glyphs = unreviewed(project).filter(code=code).select_related("region__page")
    return glyphs.order_by("typicality", "id")[:SHEET_SIZE]
