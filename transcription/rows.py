"""A transcription as clients get it: one row, the same in the MORTEXVAR CSV, the API and the change feed."""

from collections.abc import Iterator, Mapping
from datetime import UTC
from functools import cache
from typing import Any

from django.db.models import F, QuerySet

from corpus.references import parse_reference
from corpus.sign_list import signs_of
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from transcription.models import Status, Transcription

Row = dict[str, Any]

COLUMNS = (
    "spell", "code_text", "witness", "copy", "position", "support", "token", "attestation", "mdc", "signs", "unicode",
    "transliteration", "translation", "revision", "verified_by", "verified_at", "id",
)  # fmt: skip
KEYS = ("spell", "code_text", "witness", "copy")
BATCH = 2_000

_WORDING = ("attestation", "mdc", "signs", "transliteration", "translation")
_VERIFIED = {
    "id": "id",
    "spell": "section__spell__code",
    "code_text": "section__reference",
    "witness": "copy__witness__siglum",
    "copy": "copy__label",
    "position": "copy__position",
    "support": "copy__witness__support",
    **{name: f"published__{name}" for name in (*_WORDING, "unicode")},
    "revision": "published__number",
    "verified_by": "published__verified_by__username",
    "verified_at": "published__verified_at",
}
_WORKING = _VERIFIED | {name: name for name in (*_WORDING, "status", "version")}


class Rows:
    """Verified text or, with `working`, every text as it now stands, with its `status` and `version` too.

    `extra` adds columns, each by its path from the transcription. A value that a text lacks is None.
    """

    def __init__(self, *, working: bool = False, **extra: str) -> None:
        self._working = working
        self._paths = (_WORKING if working else _VERIFIED) | extra
        self._signs_of = cache(signs_of)

    def of(self, texts: QuerySet[Transcription]) -> Iterator[Row]:
        """Streamed from one query, in the order of `texts`."""
        return map(self.finish, self.select(texts).iterator(BATCH))

    def select(self, texts: QuerySet[Transcription]) -> QuerySet[Transcription, Row]:
        """The query alone, for a caller that pages it and then calls `finish`."""
        shown = texts.filter(is_deleted=False) if self._working else texts.filter(published__isnull=False)
        selected: QuerySet[Transcription, Row] = shown.values(*{"project_id", *self._paths.values()})
        return selected

    def finish(self, selected: Mapping[str, Any]) -> Row:
        row = {name: selected[path] for name, path in self._paths.items()}
        row["token"] = row["code_text"] and parse_reference(row["code_text"]).token
        if self._working and row["status"] != Status.VERIFIED:  # The last revision does not speak for this wording.
            row |= {
                "unicode": to_unicode(parse(row["mdc"]), self._signs_of(selected["project_id"])),
                "revision": None,
                "verified_by": None,
                "verified_at": None,
            }
        else:
            row["verified_at"] = f"{row['verified_at'].astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        return {name: row[name] for name in COLUMNS} | row


def in_reading_order(texts: QuerySet[Transcription]) -> QuerySet[Transcription]:
    """By spell, section and witness, the same on every database."""
    keys = ("section__spell__sort_key", "section__order", "copy__witness__sort_key", "copy__label", "id")
    return texts.order_by(*(F(key).asc(nulls_last=True) for key in keys))
