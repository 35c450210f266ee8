"""The MORTEXVAR CSV: one row for each verified transcription."""

from collections.abc import Iterator
from datetime import UTC

from django.db.models import F

from corpus.models import Project
from corpus.references import parse_reference
from mdc.spreadsheets import as_csv
from transcription.models import Transcription

COLUMNS = (
    "spell", "code_text", "witness", "copy", "position", "support", "token", "attestation", "mdc", "signs", "unicode",
    "transliteration", "translation", "revision", "verified_by", "verified_at", "id",
)  # fmt: skip
_SOURCES = {
    "spell": "section__spell__code",
    "code_text": "section__reference",
    "witness": "copy__witness__siglum",
    "copy": "copy__label",
    "position": "copy__position",
    "support": "copy__witness__support",
    **{
        name: f"published__{name}"
        for name in ("attestation", "mdc", "signs", "unicode", "transliteration", "translation")
    },
    "revision": "published__number",
    "verified_by": "published__verified_by__username",
    "verified_at": "published__verified_at",
    "id": "id",
}
BATCH = 2_000


def mortexvar_csv(project: Project) -> Iterator[str]:
    return as_csv(COLUMNS, _rows(project))


def _rows(project: Project) -> Iterator[dict[str, object]]:
    verified = Transcription.objects.filter(project=project, published__isnull=False).order_by(
        F("section__spell__sort_key").asc(nulls_last=True), "section__order", "copy__witness__sort_key", "copy__label"
    )
    for values in verified.values_list(*_SOURCES.values()).iterator(BATCH):
        row = dict(zip(_SOURCES, values, strict=True))
        row["token"] = parse_reference(row["code_text"]).token
        row["verified_at"] = f"{row['verified_at'].astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        yield row
