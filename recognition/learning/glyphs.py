"""The glyphs that learning has to do with."""

from typing import NamedTuple

from django.db.models import Q, QuerySet

from mdc.tree import UNREAD_NOTE, Kind
from transcription.models import Glyph, Status

NAME = "NAME"  # The class of the owner's name, beside the signs' codes.
NAMED = Q(kind__in=[Kind.SIGN, Kind.NAME])
# A person has checked the sign itself, or has verified the whole text.
CONFIRMED = NAMED & (Q(reviewed_by__isnull=False) | Q(transcription__status=Status.VERIFIED, is_rejected=False))
OPEN = Q(reviewed_by__isnull=True, transcription__status__in=[Status.DRAFT, Status.IN_REVIEW])


class Place(NamedTuple):
    """All that a glyph's embedding depends on, within its page."""

    box: tuple[int, int, int, int]
    is_mirrored: bool


def boxed(project_id: int) -> QuerySet[Glyph]:
    """Signs and names that stand on a page, and boxes that nothing has named yet."""
    return Glyph.objects.filter(
        NAMED | Q(kind=Kind.NOTE, code=UNREAD_NOTE), project=project_id, box__isnull=False, is_deleted=False,
        region__is_deleted=False,
    )  # fmt: skip


def class_of(kind: str, code: str) -> str:
    return NAME if kind == Kind.NAME else code
