"""Adding editions and files, and serving pages' tiles."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.actions import editions
from corpus.forms import EditionForm, UploadForm
from corpus.history import Act
from corpus.models import Edition, Job, Page
from corpus.views.screens import act_of, cleaned
from scans.crops import crop_jpeg
from scans.pyramid import thumbnail_path, tile_path


@require_POST
def create_edition(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    return redirect("edition", editions.create_edition(act_of(request), project, **cleaned(EditionForm(request.POST))))


@require_POST
def describe_edition(request: HttpRequest, pk: int) -> HttpResponse:
    edition = access.get_visible(request, Edition.objects.all(), pk)
    editions.describe_edition(act_of(request), edition, **cleaned(EditionForm(request.POST)))
    return redirect(edition)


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
def tile(request: HttpRequest, pk: int, level: int, x: int, y: int) -> HttpResponse:
    return _picture(request, pk, lambda page: tile_path(page.tiles_folder, level, x, y).read_bytes())


@require_safe
def thumbnail(request: HttpRequest, pk: int) -> HttpResponse:
    return _picture(request, pk, lambda page: thumbnail_path(page.tiles_folder).read_bytes())


@require_safe
def crop(request: HttpRequest, pk: int, x1: int, y1: int, x2: int, y2: int) -> HttpResponse:
    return _picture(request, pk, lambda page: crop_jpeg(page.tiles_folder, (page.width, page.height), (x1, y1, x2, y2)))


def _picture(request: HttpRequest, pk: int, jpeg_of: Callable[[Page], bytes]) -> HttpResponse:
    page = access.get_visible(request, Page.objects.select_related("upload"), pk)
    try:
        jpeg = jpeg_of(page)
    except OSError as error:
        editions.restore_tiles(page)
        raise Http404 from error
    return HttpResponse(jpeg, "image/jpeg", headers={"Cache-Control": "private, max-age=86400"})
