"""The screens that show texts: a project, an edition's pages, and the workbench."""

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from corpus import access
from corpus.actions.people import installed_models
from corpus.forms import EditionForm, UploadForm
from corpus.models import Edition, Job, Page, Role
from corpus.models.jobs import UNFINISHED, JobState
from mdc import signs
from mdc.tree import Leaf, Mark
from transcription.api.pages import page_state
from transcription.models import Attestation, Status, Transcription
from transcription.typeset import typeset


@require_safe
def project(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    counts = Transcription.objects.filter(project=project, is_deleted=False).aggregate(
        exported=Count("published"), **{status: Count("id", filter=Q(status=status)) for status in Status.values}
    )
    context = {
        "project": project,
        "role": access.role_of(access.user_of(request), pk),
        "editions": project.edition_set.annotate(page_count=Count("pages")).order_by("title", "id"),
        "statuses": [(status.label, counts[status]) for status in Status],
        "exported": counts["exported"],
        "is_busy": project.job_set.filter(state__in=UNFINISHED, upload__isnull=True, page__isnull=True).exists(),
        "form": EditionForm(),
        "models": installed_models(),
    }
    return render(request, "project.html", context)


@require_safe
def edition(request: HttpRequest, pk: int) -> HttpResponse:
    edition = access.get_visible(request, Edition.objects.select_related("project"), pk)
    jobs = Job.objects.filter(upload__edition=edition)
    is_busy = jobs.filter(state__in=UNFINISHED).exists()  # Asked first, or the last poll could miss the last page.
    pages = list(_with_progress(edition.pages.select_related("upload")))
    context = {
        "project": edition.project,
        "role": access.role_of(access.user_of(request), edition.project_id),
        "edition": edition,
        "pages": pages,
        "done": sum(not page.is_busy for page in pages),  # type: ignore[attr-defined]
        "is_busy": is_busy,
        "failures": jobs.filter(state=JobState.FAILED).select_related("upload", "page__upload").order_by("id"),
        "form": UploadForm(),
    }
    return render(request, "edition_pages.html" if request.headers.get("HX-Request") else "edition.html", context)


def _with_progress(pages: QuerySet[Page]) -> QuerySet[Page]:
    live = Q(regions__is_deleted=False)
    return pages.annotate(
        is_busy=Exists(Job.objects.filter(page=OuterRef("pk"), state__in=UNFINISHED)),
        region_count=Count("regions", filter=live),
        verified_count=Count("regions", filter=live & Q(regions__transcription__status=Status.VERIFIED)),
    ).order_by("upload_id", "index")


@require_safe
def workbench(request: HttpRequest, pk: int) -> HttpResponse:
    page = access.get_visible(
        request, Page.objects.filter(width__gt=0).select_related("edition", "project", "upload"), pk
    )
    user, siblings = access.user_of(request), page.edition.pages.filter(width__gt=0)
    role = access.role_of(user, page.project_id)
    earlier = Q(upload_id__lt=page.upload_id) | Q(upload_id=page.upload_id, index__lt=page.index)
    context = {
        "project": page.project,
        "role": role,
        "page": page,
        "previous": siblings.filter(earlier).last(),
        "next": siblings.exclude(earlier).exclude(pk=pk).first(),
        "witnesses": page.project.witness_set.values_list("siglum", flat=True),
        "spells": page.project.spell_set.values_list("code", flat=True),
        "attestations": Attestation.choices,
        "marks": [Mark.DAMAGED, Mark.UNCERTAIN, Mark.RESTORED, Mark.RED],
        "start": {
            "page": page_state(pk),
            "user": user.pk,
            "mayEdit": role >= Role.EDITOR,
            "mayVerify": role >= Role.REVIEWER,
            "statuses": dict(Status.choices),
        },
    }
    return render(request, "workbench.html", context)


@require_safe
@cache_control(private=True, max_age=24 * 3600)
def sign_picture(request: HttpRequest, code: str) -> HttpResponse:
    try:
        return HttpResponse(typeset((Leaf(signs.canonical(code)),)), "image/svg+xml")
    except signs.UnknownSign as error:
        raise Http404 from error
