"""Pictures of single signs."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from mdc import signs
from mdc.tree import Leaf
from transcription.typeset import typeset


@require_safe
@cache_control(private=True, max_age=24 * 3600)
def sign_picture(request: HttpRequest, code: str) -> HttpResponse:
    try:
        return HttpResponse(typeset((Leaf(signs.canonical(code)),)), "image/svg+xml")
    except signs.UnknownSign as error:
        raise Http404 from error
