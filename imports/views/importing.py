"""Bringing files, and their preview."""

from collections.abc import Callable
from functools import partial

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.history import Act
from corpus.views.screens import act_of, screen
from imports import actions
from imports.importers import IMPORTERS
from imports.models import Import, ImportState


@require_safe
def imports(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    rows = project.import_set.exclude(state=ImportState.DISCARDED).select_related("by", "job").defer("report")
    page = Paginator(rows.order_by("-id"), 30).get_page(request.GET.get("page"))
    return screen(
        request, "imports/imports.html", project, importers=IMPORTERS.values(), page=page,
        chosen=IMPORTERS.get(request.GET.get("kind", ""), IMPORTERS["lines"]),
        earlier=[(row, IMPORTERS[row.kind]) for row in page],
    )  # fmt: skip


@require_POST
def bring(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    project = access.get_project(request, pk)
    if kind not in IMPORTERS:
        raise Http404
    options = {option.name: request.POST.get(option.name, "") for option in IMPORTERS[kind].options}
    import_id = actions.bring(act_of(request), project, IMPORTERS[kind], request.FILES.getlist("files"), options)
    # The page's script follows the upload's progress, and goes on to the preview itself.
    status = 204 if request.headers.get("X-Requested-With") else 302
    return HttpResponse(status=status, headers={"Location": reverse("import", args=[import_id])})


@require_safe
@never_cache
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    row = access.get_visible(request, Import.objects.select_related("project", "job", "by"), pk)
    counts = row.report["counts"] if row.report else []
    return screen(
        request, "imports/import.html", row.project, row=row, report=row.report, importer=IMPORTERS[row.kind],
        has_changes=any(counted["new"] or counted["changed"] for counted in counts),
    )  # fmt: skip


@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    return _step(request, pk, partial(actions.confirm, overwrite="overwrite" in request.POST))


@require_POST
def check_again(request: HttpRequest, pk: int) -> HttpResponse:
    return _step(request, pk, actions.check_again)


@require_POST
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    row = access.get_visible(request, Import.objects.all(), pk)
    actions.discard(act_of(request), row)
    return redirect(f"{reverse('imports', args=[row.project_id])}?kind={row.kind}")


def _step(request: HttpRequest, pk: int, step: Callable[[Act, Import], int]) -> HttpResponse:
    return redirect("import", step(act_of(request), access.get_visible(request, Import.objects.all(), pk)))
