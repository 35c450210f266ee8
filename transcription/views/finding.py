"""Getting to a text: the jump box, lists of texts, and a text's own address."""

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from corpus import access
from corpus.references import tidy
from corpus.views.screens import screen
from transcription.citations import filters_for
from transcription.filters import TextFilter
from transcription.models import Transcription


@require_safe
def go(request: HttpRequest, pk: int) -> HttpResponse:
    project, typed = access.get_project(request, pk), tidy(request.GET.get("q", "").replace("\0", ""))[:200]
    filters = filters_for(project, typed)
    if not filters:
        return screen(request, "texts.html", project, typed=typed)
    return redirect(f"{reverse('texts', args=[pk])}?{urlencode(filters | {'jump': 1})}")


@require_safe
def texts(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    rows = Transcription.objects.filter(project=project, is_deleted=False).select_related(
        "section__spell", "copy__witness"
    )
    ordered = TextFilter(request.GET, rows).qs.order_by(
        "section__spell__sort_key", "section__order", "copy__witness__sort_key", "id"
    )
    listed: Page[Any] = Paginator(ordered.values_list("pk", flat=True), 200).get_page(request.GET.get("page"))
    listed.object_list = ordered.filter(pk__in=list(listed)).defer("structure")  # Ids are quicker to sort than rows.
    if "jump" in request.GET and len(listed) == 1:
        return redirect("text", listed[0].pk)
    return screen(
        request,
        "texts.html",
        project,
        texts=listed,
        filters=[request.GET[name] for name in TextFilter.base_filters if name in request.GET],
    )


@require_safe
def text(request: HttpRequest, pk: int) -> HttpResponse:
    """The workbench, on the text's first page and with the text open."""
    transcription = access.get_visible(request, Transcription.objects.all(), pk)
    region = transcription.regions.order_by("is_deleted", "order").first()
    if region is None and not transcription.is_deleted:
        return redirect(f"{reverse('unplaced', args=[pk])}#text-{pk}")
    return redirect(f"{reverse('page', args=[region.page_id])}#{pk}") if region else redirect(transcription.project)
