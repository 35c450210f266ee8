"""The counts beside a project and its pages, on screens and in the API."""

from typing import Any

from django.db.models import Count, Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery, Value

from corpus.models import Job, Page, Project
from corpus.models.jobs import UNFINISHED
from transcription.models import Region, Status, Transcription


def text_counts(project: Project) -> dict[str, int]:
    """By status, and as `exported` how many rows clients get."""
    return Transcription.objects.filter(project=project, is_deleted=False).aggregate(
        exported=Count("published"), **{status: Count("id", filter=Q(status=status)) for status in Status.values}
    )


def count_of(rows: QuerySet[Any]) -> Subquery:
    """A subquery and no join, so that a slice of the outer rows costs only its own counts."""
    return Subquery(rows.order_by().values(count=Func(Value(1), function="COUNT", output_field=IntegerField())))


def with_progress(pages: QuerySet[Page]) -> QuerySet[Page]:
    regions = Region.objects.filter(page=OuterRef("pk"), is_deleted=False)
    return pages.annotate(
        is_busy=Exists(Job.objects.filter(page=OuterRef("pk"), state__in=UNFINISHED)),
        region_count=count_of(regions),
        verified_count=count_of(regions.filter(transcription__status=Status.VERIFIED)),
    )
