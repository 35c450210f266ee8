"""Pictures of single signs."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from corpus import access
from mdc import signs
from mdc.sign_list import own_code
from mdc.tree import Leaf
from transcription.typeset import typeset


@require_safe
@cache_control(private=True, max_age=24 * 3600)
def sign_picture(request: HttpRequest, code: str) -> HttpResponse:
    try:
        return HttpResponse(typeset((Leaf(signs.canonical(code)),)), "image/svg+xml")
    except signs.UnknownSign as error:
        raise Http404 from error


@require_safe
@cache_control(private=True, max_age=60)
def picture(request: HttpRequest, pk: int, code: str) -> HttpResponse:
    project = access.get_project(request, pk)
    try:
        return HttpResponse(typeset((Leaf(own_code(code)),), project_id=project.pk), "image/svg+xml")
    except signs.UnknownSign as error:
        raise Http404 from error
