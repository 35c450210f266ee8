"""A project's editions, and an edition's pages."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from corpus import access
from corpus.actions.people import installed_models
from corpus.forms import EditionForm, UploadForm
from corpus.models import Edition, Job, Page
from corpus.models.jobs import UNFINISHED, JobState
from corpus.views.screens import screen
from transcription.models import Status, Transcription


@require_safe
def project(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    counts = Transcription.objects.filter(project=project, is_deleted=False).aggregate(
        exported=Count("published"), **{status: Count("id", filter=Q(status=status)) for status in Status.values}
    )
    return screen(
        request,
        "project.html",
        project,
        is_busy=project.job_set.filter(state__in=UNFINISHED, upload__isnull=True, page__isnull=True).exists(),
        editions=project.edition_set.annotate(page_count=Count("pages")).order_by("title", "id"),
        statuses=[(status, counts[status]) for status in Status],
        exported=counts["exported"],
        form=EditionForm(),
        models=installed_models(),
    )


@require_safe
def edition(request: HttpRequest, pk: int) -> HttpResponse:
    edition = access.get_visible(request, Edition.objects.select_related("project"), pk)
    jobs = Job.objects.filter(upload__edition=edition)
    is_busy = jobs.filter(state__in=UNFINISHED).exists()  # Asked first, or the last poll could miss the last page.
    pages = list(_with_progress(edition.pages.select_related("upload")))
    return screen(
        request,
        "edition_pages.html" if request.headers.get("HX-Request") else "edition.html",
        edition.project,
        edition=edition,
        pages=pages,
        done=sum(not page.is_busy for page in pages),  # type: ignore[attr-defined]
        is_busy=is_busy,
        failures=jobs.filter(state=JobState.FAILED).select_related("upload", "page__upload").order_by("id"),
        form=UploadForm(),
    )


def _with_progress(pages: QuerySet[Page]) -> QuerySet[Page]:
    live = Q(regions__is_deleted=False)
    return pages.annotate(
        is_busy=Exists(Job.objects.filter(page=OuterRef("pk"), state__in=UNFINISHED)),
        region_count=Count("regions", filter=live),
        verified_count=Count("regions", filter=live & Q(regions__transcription__status=Status.VERIFIED)),
    ).order_by("upload_id", "index")
