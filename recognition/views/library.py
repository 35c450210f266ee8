"""The Model screen: which model reads, how sure it must be, and making new ones."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.history import Act
from corpus.models import Project
from corpus.models.jobs import UNFINISHED, JobState
from corpus.views.screens import act_of, screen
from recognition import requests
from recognition.learning import threshold
from recognition.library import actions
from recognition.library.state import choices_of, sources_of
from recognition.models import Exemplar, TrainedModel
from recognition.views.forms import fields_of
from transcription.api.requests import Body


@require_safe
@never_cache
def model(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    under_way = TrainedModel.objects.filter(project=project, job__state__in=[*UNFINISHED, JobState.FAILED])
    judged = threshold.evidence(project)
    skipped = [verdict.said == verdict.truth for verdict in judged if verdict.confidence >= project.sure_from]
    return screen(
        request, "learning/model.html", project, choices=choices_of(project), under_way=under_way.select_related("job"),
        is_busy=under_way.filter(job__state__in=UNFINISHED).exists(),
        no_torch="" if actions.has_torch() else actions.NO_TORCH,
        exemplars=Exemplar.objects.filter(project=project, is_withdrawn=False).count(),
        reviewed=len(judged), skipped=len(skipped), right=sum(skipped) / max(len(skipped), 1),
        sources=sources_of(project),
    )  # fmt: skip


def _does(change: Callable[..., int], body: type[Body], done: str = "") -> Callable[..., HttpResponse]:
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        change(act_of(request), access.get_project(request, pk), **fields_of(body, request))
        if done:
            messages.success(request, done)
        return redirect("model", pk)

    return require_POST(view)


def _set_target(act: Act, project: Project, percent: float) -> int:
    return threshold.set_target(act, project, percent / 100)


choose = _does(actions.choose_model, requests.Choose, "This model now reads, and is naming the unreviewed signs again.")
target = _does(_set_target, requests.Target, "The target is set.")
fine_tune = _does(actions.fine_tune, requests.FineTune)
import_file = _does(actions.import_file, requests.Import)
pretrained = _does(actions.add_pretrained, requests.OfSource)


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    trained = access.get_visible(request, TrainedModel.objects.all(), pk)
    actions.cancel(act_of(request), trained)
    return redirect("model", trained.project_id)
