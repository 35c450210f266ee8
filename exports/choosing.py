"""Which texts go out. The browser, the commands and the API all choose with this one filter."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import django_filters
from django.core.validators import URLValidator
from django.db.models import Q, QuerySet

from corpus.errors import Refusal
from corpus.models import Project
from exports.source import Source
from transcription.filters import TextFilter
from transcription.models import Transcription
from transcription.rows import Rows, in_reading_order

VERIFIED, WORKING = "verified", "working"
FILTERS = tuple(name for name in TextFilter.base_filters if name != "project")
WITNESS_COLUMNS = {"necropolis": "copy__witness__necropolis", "dating": "copy__witness__dating"}


class ExportFilter(TextFilter):
    project = None  # type: ignore[assignment]  # The address names it.
    text = django_filters.ChoiceFilter(
        method="keep",
        choices=[(VERIFIED, "Verified"), (WORKING, "Work in progress too")],
        help_text="`verified` by default. `working` gives every text as it now stands, with its status.",
    )
    address = django_filters.CharFilter(
        method="keep",
        max_length=200,
        validators=[URLValidator(["http", "https"])],
        help_text="The web folder in which you will publish the files and the page images, for links between them.",
    )

    def keep(self, texts: QuerySet[Transcription], *_: Any) -> QuerySet[Transcription]:
        return texts


class Choice:
    def __init__(self, project: Project, asked: Mapping[str, Any]) -> None:
        """Refuses a value that it cannot understand, which would otherwise choose everything."""
        chosen = ExportFilter(asked, Transcription.objects.filter(project=project))
        if not chosen.is_valid():
            raise Refusal(" ".join(f"{name}: {error}" for name, errors in chosen.errors.items() for error in errors))
        self.project = project
        self.texts: QuerySet[Transcription] = chosen.qs
        self.asked: dict[str, Any] = chosen.form.cleaned_data
        self.is_working = self.asked["text"] == WORKING
        self.filters = {name: self.asked[name] for name in FILTERS if self.asked[name] not in ("", None)}

    def count(self) -> int:
        return self.texts.filter(Q(is_deleted=False) if self.is_working else Q(published__isnull=False)).count()

    def source(self) -> Source:
        standing = {"structure": "structure"} if self.is_working else {"evidence": "published__evidence"}
        rows = Rows(working=self.is_working, **WITNESS_COLUMNS, **standing)
        return Source(
            self.project,
            partial(rows.of, in_reading_order(self.texts)),
            title=f"{self.project} (work in progress)" if self.is_working else str(self.project),
            working=self.is_working,
            filters=self.filters,
            address=self.asked["address"].rstrip("/"),
        )
