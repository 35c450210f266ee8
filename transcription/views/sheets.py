"""Review by sign."""

from django.contrib import messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from corpus import access
from corpus.models import Project
from corpus.views.screens import act_of, cleaned, screen
from mdc import signs
from mdc.geometry import Box
from transcription.actions.sheets import settle_sheet
from transcription.forms import SheetForm
from transcription.models import Glyph, Status
from transcription.models.texts import UNREVIEWED

SHEET_SIZE = 120


def _unreviewed(project: Project) -> QuerySet[Glyph]:
    """Submitted and verified texts have been through a person's hands already."""
    return Glyph.objects.filter(
        UNREVIEWED, project=project, box__isnull=False, transcription__is_deleted=False,
        transcription__status__in=[Status.DRAFT, Status.IN_REVIEW],
    )  # fmt: skip


@require_safe
def sign_list(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    counts = _unreviewed(project).values_list("code").annotate(count=Count("id")).order_by("-count", "code")
    return screen(request, "signs.html", project, counts=counts)


@never_cache
def sheet(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    project = access.get_project(request, pk)
    waiting = _unreviewed(project).filter(code=code.replace("\0", ""))
    if request.method == "POST":
        fields = cleaned(SheetForm(request.POST))
        count = settle_sheet(act_of(request), project, code, fields["shown"], fields["wrong"], fields["true_code"])
        messages.success(request, f"{count} of {len(fields['shown'])} signs are settled.")
        return redirect(request.path) if waiting.exists() else redirect("signs", pk)
    glyphs = waiting.select_related("region__page").order_by("typicality", "id")[:SHEET_SIZE]
    crops = [(glyph, _crop_url(glyph)) for glyph in glyphs]
    return screen(
        request,
        "sheet.html",
        project,
        code=code,
        description=signs.description(code),
        crops=crops,
        count=waiting.count(),
    )


def _crop_url(glyph: Glyph) -> str:
    assert glyph.region is not None
    box, page = Box(*glyph.box or ()), glyph.region.page
    shown = box.grown(max(box.width, box.height) * 0.12).clipped(Box(0, 0, page.width, page.height))
    return reverse("crop", args=[page.pk, *shown.rounded()])
