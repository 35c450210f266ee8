"""The dashboard's tables. The screen, the API and the CSV files all show these same rows."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import wraps
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import TruncDate
from django.utils import timezone

from corpus.models import Event, Job, Page, Project
from corpus.models.jobs import JobState
from transcription.models import Glyph, Region, Revision, Status, Transcription
from transcription.summaries import kept

Row = Mapping[str, Any]
RECENT = timedelta(weeks=4)  # The pace that the finish is projected from.


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    of: Callable[[Project], list[Row]]


TABLES: dict[str, Table] = {}
COUNTS = ("total", *Status.values)


def _table(title: str, *columns: str, is_slow: bool = True) -> Callable[[Callable[[Project], Iterable[Row]]], Table]:
    def register(rows: Callable[[Project], Iterable[Row]]) -> Table:
        @wraps(rows)
        def listed(project: Project) -> list[Row]:
            return [{column: row[column] for column in columns} for row in rows(project)]

        return TABLES.setdefault(rows.__name__, Table(title, columns, kept(listed) if is_slow else listed))

    return register


def _texts(project: Project) -> QuerySet[Transcription]:
    return Transcription.objects.filter(project=project, is_deleted=False)


def _counted(texts: QuerySet[Transcription], *order: str, **keys: str) -> Iterable[Row]:
    counts = {status: Count("id", distinct=True, filter=Q(status=status)) for status in Status.values}
    grouped = texts.values(**{name: F(path) for name, path in keys.items()})
    return grouped.annotate(total=Count("id", distinct=True), **counts).order_by(*order)


@_table("By volume", "edition_id", "title", "volume", *COUNTS)
def volumes(project: Project) -> Iterable[Row]:
    edition = "regions__page__edition"
    keys = {"edition_id": edition, "title": f"{edition}__title", "volume": f"{edition}__volume"}
    return _counted(_texts(project).filter(regions__is_deleted=False), "title", "edition_id", **keys)


@_table("By spell", "spell", *COUNTS)
def spells(project: Project) -> Iterable[Row]:
    texts = _texts(project).filter(section__spell__isnull=False)
    return _counted(texts, "section__spell__sort_key", spell="section__spell__code")


@_table("By witness", "witness", *COUNTS)
def witnesses(project: Project) -> Iterable[Row]:
    return _counted(
        _texts(project).filter(copy__isnull=False), "copy__witness__sort_key", witness="copy__witness__siglum"
    )


@_table("Spells by witness", "spell", "witness", *COUNTS)
def spells_by_witness(project: Project) -> Iterable[Row]:
    texts = _texts(project).filter(copy__spell__isnull=False)
    return _counted(
        texts,
        "copy__spell__sort_key",
        "copy__witness__sort_key",
        spell="copy__spell__code",
        witness="copy__witness__siglum",
    )


@_table("By person", "user_id", "person", "signs_checked", "submitted", "verified")
def people(project: Project) -> Iterable[Row]:
    checked = Glyph.objects.filter(project=project, reviewed_by__isnull=False).values_list("reviewed_by")
    steps = Event.objects.filter(project=project, verb__in=["submit", "verify"]).values_list("action__actor", "verb")
    signs = dict(checked.annotate(Count("id")))
    done = {(user, verb): count for user, verb, count in steps.annotate(Count("subject_id", distinct=True)).order_by()}
    for member in project.member_set.select_related("user").order_by("user__username"):
        user = member.user_id
        counts = {
            "signs_checked": signs.get(user, 0),
            "submitted": done.get((user, "submit"), 0),
            "verified": done.get((user, "verify"), 0),
        }
        yield {"user_id": user, "person": str(member.user), **counts}


@kept
def _days(project: Project) -> tuple[dict[date, int], int]:
    """How many texts were first verified on each day, and how many remain. Neither changes as time passes."""
    revisions = Revision.objects.filter(project=project, number=1, transcription__published__isnull=False)
    by_day = dict(revisions.values_list(TruncDate("verified_at")).annotate(Count("id")))
    return by_day, _texts(project).exclude(status=Status.VERIFIED).count()


@_table("Verified each week", "week", "verified", is_slow=False)
def pace(project: Project) -> Iterable[Row]:
    counts: Counter[date] = Counter()
    for day, count in _days(project)[0].items():
        counts[day - timedelta(days=day.weekday())] += count
    week = min(counts, default=None)
    while week and week <= timezone.now().date():
        yield {"week": week, "verified": counts.get(week, 0)}
        week += timedelta(weeks=1)


@_table("Projected finish", "remaining", "verified_each_week", "finish", is_slow=False)
def projection(project: Project) -> Iterable[Row]:
    """Of the pages that have been uploaded, at the pace of the last four weeks, or of the time since work began."""
    today, (by_day, remaining) = timezone.now().date(), _days(project)
    weeks = min(max(today - min(by_day, default=today), timedelta(weeks=1)), RECENT) / timedelta(weeks=1)
    weekly = sum(count for day, count in by_day.items() if day > today - RECENT) / weeks
    finish = today + timedelta(days=min(math.ceil(7 * remaining / weekly), 365_000)) if weekly else None
    yield {"remaining": remaining, "verified_each_week": round(weekly, 1), "finish": finish}


@_table("Waiting longest", "id", "spell", "reference", "witness", "status", "since", is_slow=False)
def waiting(project: Project) -> Iterable[Row]:
    texts = _texts(project).filter(status__in=[Status.IN_REVIEW, Status.SUBMITTED]).order_by("status_since")
    keys = {
        "spell": F("section__spell__code"),
        "reference": F("section__reference"),
        "witness": F("copy__witness__siglum"),
    }
    return texts.values("id", "status", since=F("status_since"), **keys)[:100]


@_table("Cells with no text", "spell", "reference", "witness", "copy")
def missing_cells(project: Project) -> Iterable[Row]:
    """Each section of a spell, in each copy that has some other section of it."""
    cited = _texts(project).filter(section__spell__isnull=False, copy__isnull=False)
    sections: dict[str, dict[str, None]] = defaultdict(dict)
    copies: dict[str, dict[tuple[str, str], set[str]]] = defaultdict(lambda: defaultdict(set))
    rows = cited.order_by("section__spell__sort_key", "section__order", "copy__witness__sort_key")
    for spell, reference, witness, label in rows.values_list(
        "section__spell__code", "section__reference", "copy__witness__siglum", "copy__label"
    ):
        sections[spell][reference] = None
        copies[spell][witness, label].add(reference)
    for spell, references in sections.items():
        for reference in references:
            for (witness, label), has in copies[spell].items():
                if reference not in has:
                    yield {"spell": spell, "reference": reference, "witness": witness, "copy": label}


@_table("Pages not accounted for", "page_id", "edition", "page", "problem")
def missing_pages(project: Project) -> Iterable[Row]:
    regions = Region.objects.filter(page=OuterRef("pk"), is_deleted=False)
    uncited = regions.filter(Q(transcription__section__isnull=True) | Q(transcription__copy__isnull=True))
    pages = Page.objects.filter(project=project, is_removed=False).select_related("edition", "upload")
    last: dict[int, int] = {}
    for page in pages.annotate(has_regions=Exists(regions), has_uncited=Exists(uncited)).order_by(
        "edition_id", "number", "id"
    ):
        row = {"page_id": page.pk if page.is_imported else None, "edition": str(page.edition), "page": str(page)}
        if page.number is not None:
            if (expected := last.get(page.edition_id, page.number) + 1) < page.number:
                gap = f"Page {expected}" if expected + 1 == page.number else f"Pages {expected} to {page.number - 1}"
                yield row | {"page_id": None, "page": gap, "problem": "Not uploaded"}
            last[page.edition_id] = page.number
        if page.has_uncited:
            yield row | {"problem": "Regions with no section or witness"}
        elif not page.has_regions and page.number is not None:
            yield row | {"problem": "No regions" if page.is_imported else "Not imported"}


@_table("How often people correct the machine", "model", "signs_seen", "corrected", "deleted", "percent_wrong")
def corrections(project: Project) -> Iterable[Row]:
    """Over glyphs that a person has checked, or that stand in a verified text, against the first prediction."""
    seen = Q(reviewed_by__isnull=False) | Q(transcription__status=Status.VERIFIED, is_deleted=False)
    glyphs = Glyph.objects.filter(seen, project=project, transcription__is_deleted=False)
    live = Q(is_deleted=False)
    rows = (
        glyphs.filter(first_prediction__kind="sign")
        .alias(first=KT("first_prediction__code"))
        .values(model=KT("first_prediction__model"))
        .annotate(
            signs_seen=Count("id"),
            corrected=Count("id", filter=live & ~Q(code=F("first"))),
            deleted=Count("id", filter=~live),
        )
    )
    for row in rows.order_by("model"):
        yield {**row, "percent_wrong": round(100 * (row["corrected"] + row["deleted"]) / row["signs_seen"], 1)}


@_table("Failed jobs", "job_id", "kind", "file", "error", is_slow=False)
def failed_jobs(project: Project) -> Iterable[Row]:
    jobs = Job.objects.filter(project=project, state=JobState.FAILED).order_by("id")
    return jobs.values("kind", "error", job_id=F("id"), file=F("upload__name"))
