"""The endpoints that edit. Each checks its body, calls one action, and answers with the text as it now stands."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import access
from corpus.actions import editions
from corpus.actions.catalogue import Citation
from corpus.history import Act
from corpus.models import Page
from corpus.models.people import InProject
from mdc.tree import Kind, Mark
from transcription.actions import citing, glyphs, regions, text, workflow
from transcription.api import requests
from transcription.api.drafts import DraftSerializer, draft_of
from transcription.api.history import EventSerializer, history_of
from transcription.api.pages import PageSerializer, page_state
from transcription.models import Attestation, Glyph, Region, Transcription
from transcription.typeset import typeset

Change = Callable[..., int]
DRAFT = DraftSerializer, draft_of
PAGE = PageSerializer, page_state


class Endpoints(viewsets.GenericViewSet[Any]):
    lookup_value_converter = "int"
    filter_backends = ()

    def get_queryset(self) -> QuerySet[InProject]:
        return access.visible(self.request, super().get_queryset())


def _checked(body: type[requests.Body], request: Request) -> dict[str, Any]:
    serializer = body(data=request.data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def writes(body: type[requests.Write], answer: tuple[Any, Callable[[int], Any]] = DRAFT) -> Callable[[Change], Any]:
    """Makes a POST endpoint of a method that takes the act, the object and the body's fields, and returns an id."""
    schema, state_of = answer

    def decorate(change: Change) -> Any:
        @wraps(change)
        def view(self: Endpoints, request: Request, pk: int) -> Response:
            subject, fields = self.get_object(), _checked(body, request)
            act = Act(access.user_of(request), fields.pop("action"))
            return Response(state_of(change(self, act, subject, **fields)))

        return extend_schema(request=body, responses=schema)(action(["post"], detail=True)(view))

    return decorate


class Glyphs(Endpoints):
    """`version` is the glyph's."""

    queryset = Glyph.objects.all()

    @writes(requests.Relabel)
    def relabel(self, act: Act, glyph: Glyph, version: int, kind: str, code: str) -> int:
        return glyphs.relabel_glyph(act, glyph, code, Kind(kind), seen_version=version)

    @writes(requests.Accept)
    def accept(self, act: Act, glyph: Glyph, code: str) -> int:
        return glyphs.accept_glyph(act, glyph, seen_code=code)

    @writes(requests.Marks)
    def mark(self, act: Act, glyph: Glyph, version: int, marks: list[str]) -> int:
        return glyphs.mark_glyph(act, glyph, map(Mark, marks), seen_version=version)

    @writes(requests.Versioned)
    def remove(self, act: Act, glyph: Glyph, version: int) -> int:
        return glyphs.delete_glyph(act, glyph, seen_version=version)

    @extend_schema(responses=EventSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, pk: int) -> Response:
        return Response(history_of(self.get_object()))


class Drafts(Endpoints):
    """Transcriptions as they now stand, verified or not. `version` is the transcription's."""

    queryset = Transcription.objects.all()

    @extend_schema(responses=DraftSerializer)
    def retrieve(self, request: Request, pk: int) -> Response:
        return Response(draft_of(self.get_object().pk))

    @writes(requests.Retype)
    def retype(self, act: Act, transcription: Transcription, version: int, mdc: str) -> int:
        return text.retype(act, transcription.pk, mdc, seen_version=version)

    @writes(requests.Attest)
    def attest(self, act: Act, transcription: Transcription, version: int, attestation: str) -> int:
        return text.attest(act, transcription.pk, Attestation(attestation), seen_version=version)

    @writes(requests.Gloss)
    def gloss(
        self, act: Act, transcription: Transcription, version: int, transliteration: str, translation: str
    ) -> int:
        return text.gloss(act, transcription.pk, transliteration, translation, seen_version=version)

    @extend_schema(request=requests.Preview, responses=inline_serializer("Typeset", {"svg": serializers.CharField()}))
    @action(["post"], detail=True)
    def preview(self, request: Request, pk: int) -> Response:
        """Typeset a text as this transcription would be, and save nothing."""
        region = self.get_object().regions.filter(is_deleted=False).first()
        return Response({"svg": typeset(text.parse_typed(_checked(requests.Preview, request)["mdc"]), region)})

    @extend_schema(responses=EventSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, pk: int) -> Response:
        return Response(history_of(self.get_object()))


class Regions(Endpoints):
    """`version` is that of the region's transcription."""

    queryset = Region.objects.all()

    @writes(requests.ChangeRegion)
    def change(self, act: Act, region: Region, version: int, **fields: Any) -> int:
        return regions.change_region(act, region, seen_version=version, **fields)

    @writes(requests.Versioned)
    def discard(self, act: Act, region: Region, version: int) -> int:
        return regions.discard_region(act, region, seen_version=version)

    @writes(requests.Versioned)
    def detach(self, act: Act, region: Region, version: int) -> int:
        return citing.detach_region(act, region, seen_version=version)


class Pages(Endpoints):
    """A page with its transcriptions. Each step is taken for all those named, or for none."""

    queryset = Page.objects.all()

    @extend_schema(responses=PageSerializer)
    def retrieve(self, request: Request, pk: int) -> Response:
        return Response(page_state(self.get_object().pk))

    @writes(requests.Draw)
    def draw(self, act: Act, page: Page, box: Any) -> int:
        return regions.draw_region(act, page, box)

    @writes(requests.Number, PAGE)
    def number(self, act: Act, page: Page, number: int | None) -> int:
        return editions.number_page(act, page, number)

    @writes(requests.Cite, PAGE)
    def cite(self, act: Act, page: Page, transcriptions: list[dict[str, Any]]) -> int:
        _seen(page, transcriptions)
        citings = [
            citing.Citing(row["id"], row["version"], _citation(page, row), row["continues"]) for row in transcriptions
        ]
        citing.cite(act, page.project_id, citings)
        return page.pk

    @writes(requests.Step, PAGE)
    def submit(self, act: Act, page: Page, transcriptions: list[dict[str, int]]) -> int:
        workflow.submit(act, _seen(page, transcriptions))
        return page.pk

    @writes(requests.Step, PAGE)
    def verify(self, act: Act, page: Page, transcriptions: list[dict[str, int]]) -> int:
        workflow.verify(act, _seen(page, transcriptions))
        return page.pk

    @writes(requests.Step, PAGE)
    def send_back(self, act: Act, page: Page, transcriptions: list[dict[str, int]]) -> int:
        workflow.send_back(act, _seen(page, transcriptions))
        return page.pk

    @writes(requests.Step, PAGE)
    def withdraw(self, act: Act, page: Page, transcriptions: list[dict[str, int]]) -> int:
        workflow.withdraw(act, _seen(page, transcriptions))
        return page.pk


def _seen(page: Page, rows: list[dict[str, Any]]) -> workflow.Seen:
    seen = {row["id"]: row["version"] for row in rows}
    if Transcription.objects.filter(project=page.project_id, pk__in=seen).count() != len(seen):
        raise Http404
    return seen


def _citation(page: Page, row: dict[str, Any]) -> Citation:
    return Citation(row["spell"], page.section_reference(row["section"]), row["witness"], row["copy"], row["position"])
