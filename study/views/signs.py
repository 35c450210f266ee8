"""The palaeography: all signs that have crops, and each sign's forms."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from corpus import access
from corpus.sign_list import signs_of
from corpus.views.screens import cleaned, screen
from study import palaeography
from study.views.search import choices
from transcription.crops import crop_url, place_url
from transcription.filters import TextFilter
from transcription.models import Transcription
from transcription.summaries import behind_since

WITNESSES_AT_ONCE, FORMS_IN_A_ROW, FORMS_AT_ONCE = 15, 10, 200


@require_safe
def signs(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    return screen(
        request, "study/signs.html", project, counts=palaeography.counts_by_sign(project), behind=behind_since(project)
    )


@require_safe
def sign(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    project = access.get_project(request, pk)
    if (canonical := palaeography.code_of(project, code)) != code:
        return redirect("sign", pk, canonical)
    filters = TextFilter(request.GET, Transcription.objects.filter(project=project))
    cleaned(filters.form)
    forms = palaeography.forms_of(project, code, filters)
    counts = palaeography.counts_by_witness(project, forms)
    listed: Page[Any]
    if len(counts) == 1:  # All of one witness's forms.
        listed = Paginator(forms.order_by("id").values_list("id", flat=True), FORMS_AT_ONCE).get_page(
            request.GET.get("page")
        )
        rows = [(*counts[0], list(palaeography.described(listed)))]
    else:
        listed = Paginator(counts, WITNESSES_AT_ONCE).get_page(request.GET.get("page"))
        samples = palaeography.samples(forms, (witness for witness, _ in listed), FORMS_IN_A_ROW)
        rows = [(witness, count, samples[witness.pk if witness else None]) for witness, count in listed]
    sign_list = signs_of(pk)
    return screen(
        request,
        "study/sign.html",
        project,
        **choices(project),
        code=code,
        description=sign_list.description(code),
        mnemonics=sign_list.mnemonics(code),
        total=sum(count for _, count in counts),
        witness_count=sum(witness is not None for witness, _ in counts),
        listed=listed,
        rows=[
            (witness, count, [(glyph, crop_url(glyph), place_url(glyph)) for glyph in glyphs])
            for witness, count, glyphs in rows
        ],
    )
