"""The glyphs that learning has to do with."""

from typing import NamedTuple

from django.db.models import Q, QuerySet

from corpus.models import Page
from mdc.tree import UNREAD_NOTE, Kind
from transcription.models import Glyph, Status

NAME = "NAME"  # The class of the owner's name, beside the signs' codes.
NAMED = Q(kind__in=[Kind.SIGN, Kind.NAME])
# A person has checked the sign itself, or has verified the whole text.
CONFIRMED = NAMED & (Q(reviewed_by__isnull=False) | Q(transcription__status=Status.VERIFIED, is_rejected=False))
# Signs and names that stand on a page, and boxes that nothing has named yet.
BOXED = (NAMED | Q(kind=Kind.NOTE, code=UNREAD_NOTE)) & Q(box__isnull=False, is_deleted=False, region__is_deleted=False)
OPEN = Q(reviewed_by__isnull=True, transcription__status__in=[Status.DRAFT, Status.IN_REVIEW])


class Place(NamedTuple):
    """All that a glyph's embedding depends on, within its page."""

    box: tuple[int, int, int, int]
    is_mirrored: bool


def boxed(project_id: int) -> QuerySet[Glyph]:
    return Glyph.objects.filter(BOXED, project=project_id)


def boxed_on(page: Page) -> QuerySet[Glyph]:
    """The project is not named, or SQLite would go through all of its glyphs."""
    return Glyph.objects.filter(BOXED, region__page=page)


def class_of(kind: str, code: str) -> str:
    return NAME if kind == Kind.NAME else code
