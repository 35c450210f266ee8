"""The counts beside a project and its pages, on screens and in the API."""

from django.db.models import Count, Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from corpus.models import Job, Page, Project
from corpus.models.jobs import UNFINISHED
from transcription.models import Region, Status, Transcription


def text_counts(project: Project) -> dict[str, int]:
    """By status, and as `exported` how many rows clients get."""
    return Transcription.objects.filter(project=project, is_deleted=False).aggregate(
        exported=Count("published"), **{status: Count("id", filter=Q(status=status)) for status in Status.values}
    )


def with_progress(pages: QuerySet[Page]) -> QuerySet[Page]:
    """Subqueries and no join, so that a slice of the pages costs only its own counts."""
    regions = Region.objects.filter(page=OuterRef("pk"), is_deleted=False).order_by()
    count = Func("id", function="COUNT", output_field=IntegerField())
    return pages.annotate(
        is_busy=Exists(Job.objects.filter(page=OuterRef("pk"), state__in=UNFINISHED)),
        region_count=Subquery(regions.values(count=count)),
        verified_count=Subquery(regions.filter(transcription__status=Status.VERIFIED).values(count=count)),
    )
