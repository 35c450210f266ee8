"""Getting to a text: the jump box, lists of texts, and a text's own address."""

from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from corpus import access
from corpus.models import Project
from corpus.references import natural_key, parse_reference, spell_code, tidy
from corpus.views.screens import screen
from transcription.filters import TextFilter
from transcription.models import Transcription


@require_safe
def go(request: HttpRequest, pk: int) -> HttpResponse:
    project, typed = access.get_project(request, pk), tidy(request.GET.get("q", "").replace("\0", ""))[:200]
    rest, _, last = typed.rpartition(" ")
    filters = _understood(project, typed)
    if not filters and (witness := _understood(project, last)).keys() == {"witness"}:
        filters = (place := _understood(project, rest)) and place | witness
    if not filters:
        return screen(request, "texts.html", project, typed=typed)
    return redirect(f"{reverse('texts', args=[pk])}?{urlencode(filters | {'jump': 1})}")


def _understood(project: Project, typed: str) -> dict[str, str]:
    if project.witness_set.filter(sort_key=natural_key(typed)).exists():
        return {"witness": typed}
    if project.spell_set.filter(sort_key=natural_key(spell_code(typed))).exists():
        return {"spell": typed}
    reference = parse_reference(typed).code_text
    if project.section_set.filter(reference=reference).exists():
        return {"code_text": typed}
    return (
        {"starts_with": reference}
        if typed and project.section_set.filter(reference__startswith=f"{reference} ").exists()
        else {}
    )


@require_safe
def texts(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    rows = Transcription.objects.filter(project=project, is_deleted=False).select_related(
        "section__spell", "copy__witness"
    )
    ordered = TextFilter(request.GET, rows).qs.order_by(
        "section__spell__sort_key", "section__order", "copy__witness__sort_key", "id"
    )
    listed = Paginator(ordered.defer("structure"), 200).get_page(request.GET.get("page"))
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
    return redirect(f"{reverse('page', args=[region.page_id])}#{pk}") if region else redirect(transcription.project)
