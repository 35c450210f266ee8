"""A project's editions, and an edition's pages."""

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.actions.people import MAKE_SAMPLE
from corpus.forms import EditionForm, UploadForm
from corpus.jobs import unfinished
from corpus.models import Edition, Job, Page
from corpus.models.jobs import UNFINISHED, JobState
from corpus.views.screens import act_of, screen
from transcription.actions import pages
from transcription.models import Status
from transcription.overview import text_counts, with_progress


@require_safe
def project(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    counts = text_counts(project)
    return screen(
        request,
        "project.html",
        project,
        is_busy=unfinished(pk, MAKE_SAMPLE).exists(),
        editions=project.edition_set.annotate(page_count=Count("pages", filter=Q(pages__is_removed=False))).order_by(
            "title", "id"
        ),
        statuses=[(status, counts[status]) for status in Status],
        exported=counts["exported"],
        form=EditionForm(),
    )


@require_safe
def edition(request: HttpRequest, pk: int) -> HttpResponse:
    edition = access.get_visible(request, Edition.objects.select_related("project"), pk)
    jobs = Job.objects.filter(upload__edition=edition)
    is_busy = jobs.filter(state__in=UNFINISHED).exists()  # Asked first, or the last poll could miss the last page.
    shown = list(with_progress(edition.pages.filter(is_removed=False).select_related("upload")))
    return screen(
        request,
        "edition_pages.html" if request.headers.get("HX-Request") else "edition.html",
        edition.project,
        edition=edition,
        pages=shown,
        done=sum(not page.is_busy for page in shown),  # type: ignore[attr-defined]
        is_busy=is_busy,
        held_up=jobs.filter(state=JobState.WAITING).exclude(error="").values_list("error", flat=True).first(),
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
