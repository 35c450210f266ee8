"""The workbench."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from corpus import access
from corpus.models import Page, Role
from corpus.views.screens import screen
from mdc.tree import Mark
from transcription.api.drafts import SummarySerializer
from transcription.api.pages import page_state, texts_on
from transcription.models import Attestation, Status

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
        "project": page.project_id,
        "isEgyptian": page.project.is_egyptian,
        "sureFrom": page.project.sure_from,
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
