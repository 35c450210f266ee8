"""The workbench, and the pictures of signs that it shows."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from corpus import access
from corpus.models import Page, Role
from corpus.views.screens import screen
from mdc import signs
from mdc.tree import Leaf, Mark
from transcription.api.drafts import SummarySerializer
from transcription.api.pages import page_state, texts_on
from transcription.models import Attestation, Status
from transcription.typeset import typeset

MARK_KEYS = {Mark.DAMAGED: "D", Mark.UNCERTAIN: "U", Mark.RESTORED: "W", Mark.RED: "E"}


@require_safe
@never_cache
def workbench(request: HttpRequest, pk: int) -> HttpResponse:
    page = access.get_visible(
        request, Page.objects.filter(width__gt=0, is_removed=False).select_related("edition", "project", "upload"), pk
    )
    user, siblings = access.user_of(request), page.edition.pages.filter(width__gt=0, is_removed=False)
    role = access.role_of(user, page.project_id)
    earlier = Q(upload_id__lt=page.upload_id) | Q(upload_id=page.upload_id, index__lt=page.index)
    previous = siblings.filter(earlier).last()
    start = {
        "page": page_state(pk),
        "previous": previous
        and {"id": previous.pk, "transcriptions": SummarySerializer(texts_on(previous), many=True).data},
        "lettered": bool(page.edition.volume and page.number),
        "user": user.pk,
        "name": str(user),
        "mayEdit": role >= Role.EDITOR,
        "mayVerify": role >= Role.REVIEWER,
        "statuses": dict(Status.choices),
    }
    return screen(
        request,
        "workbench.html",
        page.project,
        page=page,
        previous=previous,
        next=siblings.exclude(earlier).exclude(pk=pk).first(),
        witnesses=page.project.witness_set.values_list("siglum", flat=True),
        spells=page.project.spell_set.values_list("code", flat=True),
        attestations=Attestation.choices,
        marks=MARK_KEYS,
        start=start,
    )


@require_safe
@cache_control(private=True, max_age=24 * 3600)
def sign_picture(request: HttpRequest, code: str) -> HttpResponse:
    try:
        return HttpResponse(typeset((Leaf(signs.canonical(code)),)), "image/svg+xml")
    except signs.UnknownSign as error:
        raise Http404 from error
