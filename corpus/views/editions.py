"""Adding editions and files, and serving pages' tiles."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.actions import editions
from corpus.forms import EditionForm, UploadForm
from corpus.history import Act
from corpus.models import Edition, Job, Page
from corpus.views.posting import act_of, cleaned
from scans.pyramid import thumbnail_path, tile_path


@require_POST
def create_edition(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    return redirect("edition", editions.create_edition(act_of(request), project, **cleaned(EditionForm(request.POST))))


@require_POST
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    edition = access.get_visible(request, Edition.objects.all(), pk)
    fields = cleaned(UploadForm(request.POST, request.FILES))
    numbering = editions.Numbering(fields["first_number"], fields["unnumbered_leaves"] or 0)
    if repeats := editions.upload_files(act_of(request), edition, fields["scans"], numbering):
        messages.info(request, f"Already in this edition, and not added again: {', '.join(repeats)}.")
    # The page's script follows the upload's progress, and loads the edition itself.
    return HttpResponse(status=204) if request.headers.get("X-Requested-With") else redirect(edition)


@require_POST
def settle_job(request: HttpRequest, pk: int, settle: Callable[[Act, Job], int]) -> HttpResponse:
    job = access.get_visible(request, Job.objects.all(), pk)
    settle(act_of(request), job)
    return redirect(job.upload.edition if job.upload else job.project)


retry_job = partial(settle_job, settle=editions.retry_job)
dismiss_job = partial(settle_job, settle=editions.dismiss_job)


@require_safe
def tile(request: HttpRequest, pk: int, level: int, x: int, y: int) -> HttpResponseBase:
    return _picture(request, pk, lambda folder: tile_path(folder, level, x, y))


@require_safe
def thumbnail(request: HttpRequest, pk: int) -> HttpResponseBase:
    return _picture(request, pk, thumbnail_path)


def _picture(request: HttpRequest, pk: int, path_in: Callable[[Path], Path]) -> HttpResponseBase:
    page = access.get_visible(request, Page.objects.select_related("upload"), pk)
    try:
        file = path_in(page.tiles_folder).open("rb")
    except OSError as error:
        editions.restore_tiles(page)
        raise Http404 from error
    return FileResponse(file, headers={"Cache-Control": "private, max-age=86400"})
