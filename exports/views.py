"""The Export screen, and its downloads."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.views.screens import act_of, cleaned, screen
from exports import downloads, releases
from exports.choosing import Choice
from exports.formats import FORMATS
from exports.forms import ReleaseForm
from exports.models import Release
from transcription.models import Status


@require_safe
def exports(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    choice = Choice(project, request.GET)
    return screen(
        request,
        "exports/exports.html",
        project,
        choice=choice,
        count=choice.count(),
        formats=FORMATS.values(),
        statuses=Status.choices,
        editions=project.edition_set.all(),
        necropoleis=sorted(set(project.witness_set.exclude(necropolis="").values_list("necropolis", flat=True))),
        releases=Release.objects.filter(project=project).select_related("created_by"),
    )


@require_safe
def download(request: HttpRequest, pk: int, key: str) -> HttpResponseBase:
    return downloads.fresh(Choice(access.get_project(request, pk), request.GET).source(), key).response(request)


@require_POST
def make_release(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    made = releases.make_release(act_of(request), project, filters=request.POST, **cleaned(ReleaseForm(request.POST)))
    messages.success(request, "The texts are frozen.")
    return redirect("release", made)


@require_safe
def release(request: HttpRequest, pk: int) -> HttpResponse:
    found = access.get_visible(request, Release.objects.select_related("project", "created_by"), pk)
    files = releases.files_of(found)
    is_busy = any(file.state == releases.State.WRITING for file in files)
    return screen(request, "exports/release.html", found.project, release=found, files=files, is_busy=is_busy)


@require_safe
def release_file(request: HttpRequest, pk: int, key: str) -> HttpResponseBase:
    return downloads.released(access.get_visible(request, Release.objects.all(), pk), key).response(request)


@require_POST
def retry_release(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect("release", releases.retry(act_of(request), access.get_visible(request, Release.objects.all(), pk)))
