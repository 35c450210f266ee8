"""The API of learning: models, what is found out about them, and likeness."""

from collections.abc import Callable
from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import access
from corpus.history import Act
from corpus.models import Project
from recognition import downloads, requests
from recognition.insight import findings, likeness
from recognition.learning.actions import fix_look_alikes
from recognition.learning.threshold import set_target
from recognition.library import actions
from recognition.library.state import choices_of
from recognition.models import Finding, TrainedModel
from transcription.api.access import ONLY_READS
from transcription.api.base import Endpoints, acting, changes, checked, creates
from transcription.api.editing.base import writes
from transcription.api.requests import Body, Write
from transcription.models import Glyph

ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}
CHOOSE, TARGET, FINE_TUNE, IMPORT, PRETRAINED = map(
    requests.written, (requests.Choose, requests.Target, requests.FineTune, requests.Import, requests.OfSource)
)


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    address = serializers.CharField()
    state = serializers.CharField(source="job.state")
    progress = serializers.FloatField(source="job.progress")
    error = serializers.CharField(source="job.error")

    class Meta:
        model = TrainedModel
        fields = (
            "id",
            "name",
            "source",
            "address",
            "version",
            "state",
            "progress",
            "error",
            "comparison",
            "created_at",
        )


class ShelvedModelSerializer(Body):
    address, name = serializers.CharField(), serializers.CharField()


class ModelChoiceSerializer(requests.OfSource):
    in_use, previous = serializers.CharField(), serializers.CharField(allow_null=True)
    models = ShelvedModelSerializer(many=True)


class ReadingSerializer(Body):
    target_accuracy, sure_from = serializers.FloatField(), serializers.FloatField()
    choices = ModelChoiceSerializer(many=True)


class FindingSerializer(serializers.ModelSerializer[Finding]):
    state = serializers.CharField(help_text="Ask again until it is done or failed.")
    error = serializers.CharField(source="failure")

    class Meta:
        model, fields = Finding, ("id", "kind", "state", "error", "answered_at", "answer")


class TileSerializer(Body):
    id, kind, code = serializers.IntegerField(), serializers.CharField(), serializers.CharField()
    is_confirmed, is_mirrored = serializers.BooleanField(), serializers.BooleanField()
    crop, place, citation = serializers.CharField(), serializers.CharField(), serializers.CharField()
    likeness = serializers.FloatField(allow_null=True, help_text="The cosine.")


class Models(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoints):
    queryset, serializer_class, ordering = TrainedModel.objects.select_related("job"), TrainedModelSerializer, ("-id",)

    @creates(FINE_TUNE, TrainedModelSerializer)
    def create(self, act: Act, project: Project, source: str, name: str) -> int:
        """Fine-tune the model in use on the verified signs."""
        return actions.fine_tune(act, project, source, name)

    @action(["post"], detail=False)
    @creates(PRETRAINED, TrainedModelSerializer)
    def pretrained(self, act: Act, project: Project, source: str) -> int:
        return actions.add_pretrained(act, project, source)

    @action(["post"], detail=False, url_path="import", url_name="import", parser_classes=[MultiPartParser])
    @creates(IMPORT, TrainedModelSerializer)
    def import_file(self, act: Act, project: Project, **fields: Any) -> int:
        """Take in a model, or teach a labelled set to the one in use."""
        return actions.import_file(act, project, **fields)

    @changes(Write)
    def cancel(self, act: Act, model: TrainedModel) -> int:
        return actions.cancel(act, model)

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def file(self, request: Request, pk: int) -> FileResponse:
        return downloads.model_file(self.get_object())


class Reading(Endpoints):
    """Which models the project reads with, and which signs review skips."""

    queryset, serializer_class, pagination_class = TrainedModel.objects.all(), ReadingSerializer, None

    @action(detail=False, url_path="settings", url_name="settings")
    def state(self, request: Request, project: int) -> Response:
        self.project.refresh_from_db()
        return Response(ReadingSerializer(vars(self.project) | {"choices": choices_of(self.project)}).data)

    @extend_schema(request=CHOOSE)
    @action(["post"], detail=False)
    def choose(self, request: Request, project: int) -> Response:
        owner, (act, fields) = self.project, acting(CHOOSE, request)
        actions.choose_model(act, owner, **fields)
        return self.state(request, project)

    @extend_schema(request=TARGET)
    @action(["post"], detail=False)
    def target(self, request: Request, project: int) -> Response:
        owner, (act, fields) = self.project, acting(TARGET, request)
        set_target(act, owner, fields["percent"] / 100)
        return self.state(request, project)


def _question(kind: str) -> Any:
    def view(self: Endpoints, request: Request, project: int) -> Response:
        finding = findings.ask(self.project, kind, **checked(requests.QUESTIONS[kind], request))
        return Response(FindingSerializer(finding).data)

    view.__name__ = kind
    asks = action(detail=False, url_path=kind.replace("_", "-"))
    return extend_schema(parameters=[requests.QUESTIONS[kind]] if kind != findings.MISLABELLED else [])(asks(view))


class Findings(mixins.RetrieveModelMixin, Endpoints):
    """A worker works out the answer, which is kept until review changes it."""

    queryset, serializer_class = Finding.objects.select_related("job").defer("picture"), FindingSerializer
    pagination_class = None
    report, map, mislabelled, labelled_set = (_question(kind) for kind in requests.QUESTIONS)

    @extend_schema(request=requests.Picture, responses={202: FindingSerializer})
    @action(["post"], detail=False, parser_classes=[MultiPartParser], permission_classes=ONLY_READS)
    def picture(self, request: Request, project: int) -> Response:
        """Signs like a crop or a sketch."""
        finding = findings.search_by_picture(
            self.project, access.user_of(request), **checked(requests.Picture, request)
        )
        return Response(FindingSerializer(finding).data, status.HTTP_202_ACCEPTED)

    @extend_schema(responses=ZIP)
    @action(detail=True)
    def file(self, request: Request, pk: int) -> FileResponse:
        """Of a labelled set."""
        return downloads.set_file(self.get_object())


def _tiles(find: Callable[[Glyph], list[likeness.Tile]]) -> Any:
    def view(self: Endpoints, request: Request, pk: int) -> Response:
        return Response(TileSerializer(find(self.get_object()), many=True).data)

    view.__name__, view.__doc__ = find.__name__, find.__doc__
    lists = action(detail=True, url_path=find.__name__.replace("_", "-"))
    return extend_schema(responses=TileSerializer(many=True))(lists(view))


class Likeness(Endpoints):
    queryset, pagination_class = Glyph.objects.select_related("region"), None
    similar, reasons, look_alikes = map(_tiles, (likeness.similar, likeness.reasons, likeness.look_alikes))

    @writes(requests.FixLookAlikes)
    def fix(self, act: Act, glyph: Glyph, code: str, others: list[int]) -> int:
        """Give other glyphs this one's reading."""
        return fix_look_alikes(act, glyph, code, others)
