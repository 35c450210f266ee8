"""The report, the map, possible mislabellings, and search by likeness."""

from collections.abc import Callable
from typing import Any, cast

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from corpus import access
from corpus.models import Project
from corpus.views.screens import screen
from recognition import requests
from recognition.insight import findings, likeness
from recognition.library.state import sources_of
from recognition.models import Finding
from recognition.views.forms import fields_of
from transcription.models import Glyph

View = Callable[[HttpRequest, int], HttpResponse]
# Plotly styles its charts inline. Scripts stay as restricted as on every other screen.
with_charts = cast(Callable[[View], View], csp_update({"style-src": ["'self'", "'unsafe-inline'"]}))


@require_safe
@never_cache
@with_charts
def report(request: HttpRequest, pk: int) -> HttpResponse:
    project, finding = _asked(request, pk, findings.REPORT)
    confusions = (finding.answer or {}).get("confusions", [])
    return _shown(request, project, finding, confusions=_with_tiles(project, confusions, "glyphs"))


@require_safe
@never_cache
@with_charts
def sign_map(request: HttpRequest, pk: int) -> HttpResponse:
    return _shown(request, *_asked(request, pk, findings.MAP))


@require_safe
@never_cache
def mislabelled(request: HttpRequest, pk: int) -> HttpResponse:
    project, finding = _asked(request, pk, findings.MISLABELLED)
    strays = [
        stray | {"shown": [stray["id"], *stray["neighbours"]]} for stray in (finding.answer or {}).get("glyphs", [])
    ]
    return _shown(request, project, finding, strays=_with_tiles(project, strays, "shown"))


@require_safe
@never_cache
def labelled_set(request: HttpRequest, pk: int) -> HttpResponse:
    return _shown(request, *_asked(request, pk, findings.LABELLED_SET))


@never_cache
def similar(request: HttpRequest, pk: int) -> HttpResponse:
    project, user = access.get_project(request, pk), access.user_of(request)
    if request.method == "POST":
        findings.search_by_picture(project, user, **fields_of(requests.Picture, request))
        return redirect(f"{request.path}?last")
    own = Finding.objects.filter(project=project, kind=findings.PICTURE, key=str(user.pk)).defer("picture")
    finding = own.first() if "last" in request.GET else None
    return _shown(request, project, finding, "similar", tiles=((finding and finding.answer) or {}).get("glyphs"))


@require_safe
def similar_to_glyph(request: HttpRequest, pk: int) -> HttpResponse:
    glyph = access.get_visible(request, Glyph.objects.select_related("region", "project"), pk)
    asked = next(iter(likeness.tiles(glyph.project_id, [pk])), None)
    return _shown(request, glyph.project, None, "similar", asked=asked, tiles=likeness.similar(glyph))


@require_safe
@never_cache
def wait(request: HttpRequest, pk: int) -> HttpResponse:
    finding = access.get_visible(request, Finding.objects.select_related("job").defer("picture", "answer"), pk)
    return HttpResponse(status=204) if findings.is_working(finding) else HttpResponseClientRefresh()


def _asked(request: HttpRequest, pk: int, kind: str) -> tuple[Project, Finding]:
    project, fields = access.get_project(request, pk), fields_of(requests.QUESTIONS[kind], request)
    if "source" in fields and "source" not in request.GET:
        fields["source"] = sources_of(project)[0].value
    return project, findings.ask(project, kind, **fields)


def _shown(
    request: HttpRequest, project: Project, finding: Finding | None, name: str = "", **more: Any
) -> HttpResponse:
    return screen(
        request, f"learning/{name or (finding and finding.kind)}.html", project, finding=finding,
        answer=finding and finding.answer, is_working=finding and findings.is_working(finding),
        sources=sources_of(project), **more,
    )  # fmt: skip


def _with_tiles(project: Project, rows: list[dict[str, Any]], name: str) -> list[dict[str, Any]]:
    tiles = {tile.id: tile for tile in likeness.tiles(project.pk, {pk for row in rows for pk in row[name]})}
    return [row | {"tiles": [tiles[pk] for pk in row[name] if pk in tiles]} for row in rows]
