"""What people made of the machine's readings. The machine leaves a reviewed glyph alone, so each reading came first."""

from typing import NamedTuple

from django.db.models import Q

from mdc.tree import UNREAD_NOTE, Kind
from recognition.learning.glyphs import class_of
from transcription.models import Glyph, Region, Status, Transcription

NO_SIGN = ""
FEWEST_IN_A_TEXT = 4  # As a rule.


class Verdict(NamedTuple):
    glyph_id: int
    truth: str  # NO_SIGN if a person deleted it, or made it a note or a lacuna.
    said: str
    confidence: float
    version: str


def verdicts(project_id: int, most: int, edition_id: int | None = None) -> list[Verdict]:
    """The latest ones. A verified text vouches for its unreviewed signs too."""
    judged = Q(reviewed_by__isnull=False) | Q(transcription__status=Status.VERIFIED, is_deleted=False)
    texts = Transcription.objects.filter(project=project_id).exclude(status=Status.DRAFT).order_by("-status_since")
    if edition_id:
        texts = texts.filter(pk__in=Region.objects.filter(page__edition=edition_id).values("transcription"))
    latest = texts.values("pk")[: most // FEWEST_IN_A_TEXT]
    glyphs = Glyph.objects.filter(judged, transcription__in=latest, prediction__isnull=False, box__isnull=False)
    rows = glyphs.filter(region__is_deleted=False).order_by("-transcription__status_since", "-id")[:most]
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
