"""Citing, submitting and verifying, for any texts of a project. One that was imported is on no page."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.actions.catalogue import Citation
from corpus.history import Act
from transcription.actions import citing, undoing, workflow
from transcription.api import requests
from transcription.api.base import Endpoints, acting
from transcription.api.drafts import SummarySerializer, summaries
from transcription.models import Transcription

Rows = list[dict[str, Any]]


def seen_in(project_id: int, rows: Rows) -> workflow.Seen:
    seen = {row["id"]: row["version"] for row in rows}
    if Transcription.objects.filter(project=project_id, pk__in=seen).count() != len(seen):
        raise Http404
    return seen


def submit_in(act: Act, project_id: int, rows: Rows) -> None:
    workflow.submit(act, seen_in(project_id, rows), {row["id"]: row["machine_version"] for row in rows})


def cite_in(act: Act, project_id: int, rows: Rows, reference: Callable[[str], str] = str) -> None:
    def citing_of(row: dict[str, Any]) -> citing.Citing:
        citation = Citation(row["spell"], reference(row["section"]), row["witness"], row["copy"], row["position"])
        return citing.Citing(row["id"], row["version"], citation, row["continues"])

    seen_in(project_id, rows)
    citing.cite(act, project_id, [citing_of(row) for row in rows])


def _step(body: type[requests.Write]) -> Callable[[Callable[..., object]], Any]:
    """Makes a POST endpoint of a method that takes the act and the body's fields."""

    def decorate(take: Callable[..., object]) -> Any:
        @wraps(take)
        def view(self: Endpoints, request: Request, project: int) -> Response:
            owner, (act, fields) = self.project, acting(body, request)
            take(self, act, **fields)
            changed = owner.event_set.filter(action__key=act.key).values("transcription_id")
            return Response(SummarySerializer(summaries().filter(pk__in=changed).order_by("id"), many=True).data)

        endpoint = action(["post"], detail=False)(view)
        return extend_schema(request=body, responses=SummarySerializer(many=True))(endpoint)

    return decorate


class Steps(Endpoints):
    """Each is taken for all the texts named, or for none, and is answered with those that it changed."""

    queryset, pagination_class = Transcription.objects.all(), None

    @_step(requests.Cite)
    def cite(self, act: Act, transcriptions: Rows) -> None:
        """Say which section and witness each text is."""
        cite_in(act, self.project.pk, transcriptions)

    @_step(requests.Submit)
    def submit(self, act: Act, transcriptions: Rows) -> None:
        """Hand texts in to be verified."""
        submit_in(act, self.project.pk, transcriptions)

    @_step(requests.Step)
    def verify(self, act: Act, transcriptions: Rows) -> None:
        """Publish texts that somebody else submitted. It takes a reviewer."""
        workflow.verify(act, seen_in(self.project.pk, transcriptions))

    @_step(requests.SendBack)
    def send_back(self, act: Act, transcriptions: Rows, reason: str) -> None:
        """Return submitted texts to review. The reason becomes a comment on each."""
        workflow.send_back(act, seen_in(self.project.pk, transcriptions), reason)

    @_step(requests.Step)
    def withdraw(self, act: Act, transcriptions: Rows) -> None:
        """Stop publishing texts. It takes a reviewer."""
        workflow.withdraw(act, seen_in(self.project.pk, transcriptions))

    @_step(requests.Undo)
    def undo(self, act: Act, target: UUID) -> None:
        """Take back an action of your own. To redo it, undo this one."""
        undoing.undo(act, self.project.pk, target)
