"""From a sign to its crop and its page, and pictures of pieces of text."""

from itertools import count
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from corpus import access
from mdc.errors import MdCError
from mdc.parser import parse
from mdc.tree import map_leaves
from mdc.writer import write
from transcription.crops import crop_url, place_url
from transcription.models import Glyph
from transcription.typeset import typeset

MOST_DRAWN = 30  # Leaves. The text is in the picture's address, which servers keep short.
LONGEST_MDC = 2_000


@require_safe
def glyph(request: HttpRequest, pk: int) -> HttpResponse:
    """The workbench, with the glyph selected."""
    found = access.get_visible(request, Glyph.objects.select_related("region"), pk)
    if found.region is None or found.region.is_deleted:
        return redirect("text", found.transcription_id)
    return redirect(place_url(found))


@require_safe
def glyph_crop(request: HttpRequest, pk: int) -> HttpResponse:
    boxed = Glyph.objects.filter(box__isnull=False).select_related("region__page")
    return redirect(crop_url(access.get_visible(request, boxed, pk)))


@require_safe
@cache_control(private=True, max_age=60)
def typeset_text(request: HttpRequest, pk: int) -> HttpResponse:
    project, mdc = access.get_project(request, pk), request.GET.get("mdc", "")
    if len(mdc) > LONGEST_MDC or "\0" in mdc:
        raise Http404
    try:
        return HttpResponse(typeset(parse(mdc), project_id=project.pk, quadrat_px=32), "image/svg+xml")
    except MdCError as error:
        raise Http404 from error


def typeset_url(project_id: int, mdc: str) -> str:
    """Of the text's beginning, if it is long."""
    if len(mdc) > 3 * MOST_DRAWN:
        numbers = count()
        mdc = write(map_leaves(parse(mdc), lambda leaf: leaf if next(numbers) < MOST_DRAWN else None))
    return f"{reverse('typeset_text', args=[project_id])}?{urlencode({'mdc': mdc})}"
