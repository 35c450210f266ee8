"""What people made of the machine's readings. The machine leaves a reviewed glyph alone, so each reading came first."""

from typing import Any, NamedTuple

from django.db.models import Q

from mdc.tree import UNREAD_NOTE, Kind
from recognition.learning.glyphs import class_of
from transcription.models import Glyph, Status

NO_SIGN = ""


class Verdict(NamedTuple):
    glyph_id: int
    truth: str  # NO_SIGN if a person deleted it, or made it a note or a lacuna.
    said: str
    confidence: float
    version: str


def verdicts(project_id: int, most: int, **filters: Any) -> list[Verdict]:
    """The latest ones. A verified text vouches for its unreviewed signs too."""
    judged = Q(reviewed_by__isnull=False) | Q(transcription__status=Status.VERIFIED, is_deleted=False)
    glyphs = Glyph.objects.filter(judged, project=project_id, prediction__isnull=False, box__isnull=False, **filters)
    rows = glyphs.filter(region__is_deleted=False).order_by("-id")[:most]
    return [
        Verdict(
            pk,
            NO_SIGN if is_deleted or kind not in (Kind.SIGN, Kind.NAME) else class_of(kind, code),
            class_of(read["kind"], read["code"]),
            read["confidence"],
            read["model"],
        )
        for pk, kind, code, is_deleted, read in rows.values_list("pk", "kind", "code", "is_deleted", "prediction")
        if read and read["kind"] != Kind.LACUNA and read["code"] != UNREAD_NOTE
    ]
