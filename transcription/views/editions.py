"""A project's editions, and an edition's pages."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.actions.people import installed_models
from corpus.forms import EditionForm, UploadForm
from corpus.models import Edition, Job, Page
from corpus.models.jobs import UNFINISHED, JobState
from corpus.views.screens import act_of, screen
from transcription.actions import pages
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
        editions=project.edition_set.annotate(page_count=Count("pages", filter=Q(pages__is_removed=False))).order_by(
            "title", "id"
        ),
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
    shown = list(_with_progress(edition.pages.filter(is_removed=False).select_related("upload")))
    return screen(
        request,
        "edition_pages.html" if request.headers.get("HX-Request") else "edition.html",
        edition.project,
        edition=edition,
        pages=shown,
        done=sum(not page.is_busy for page in shown),  # type: ignore[attr-defined]
        is_busy=is_busy,
        failures=jobs.filter(state=JobState.FAILED).select_related("upload", "page__upload").order_by("id"),
        form=UploadForm(),
        details=EditionForm(instance=edition),
        removed=edition.pages.filter(is_removed=True).select_related("upload"),
    )


@require_POST
def remove_page(request: HttpRequest, pk: int) -> HttpResponse:
    page = access.get_visible(request, Page.objects.all(), pk)
    pages.remove_page(act_of(request), page)
    return redirect(page.edition)


@require_POST
def bring_back_page(request: HttpRequest, pk: int) -> HttpResponse:
    page = access.get_visible(request, Page.objects.all(), pk)
    pages.bring_back_page(act_of(request), page)
    return redirect(page.edition)


def _with_progress(rows: QuerySet[Page]) -> QuerySet[Page]:
    live = Q(regions__is_deleted=False)
    return rows.annotate(
        is_busy=Exists(Job.objects.filter(page=OuterRef("pk"), state__in=UNFINISHED)),
        region_count=Count("regions", filter=live),
        verified_count=Count("regions", filter=live & Q(regions__transcription__status=Status.VERIFIED)),
    ).order_by("upload_id", "index")
