"""Exports, releases and page images in the API."""

from typing import Any

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.errors import Refusal
from corpus.history import Act
from corpus.models import Page, Project
from exports import downloads, releases
from exports.choosing import FILTERS, Choice, ExportFilter
from exports.formats import FORMATS, MEDIA_TYPES, iiif, images
from exports.models import Release
from transcription.api import requests
from transcription.api.base import Endpoints, changes, creates
from transcription.models import Transcription

MAX_TEXTS_IN_MANIFEST = 5_000

KEY = OpenApiParameter("key", location="path", enum=list(FORMATS), description="The format.")
FILE = {(200, media_type): OpenApiTypes.BINARY for media_type in MEDIA_TYPES.values()}
NOT_READY = {
    (409, "application/json"): OpenApiResponse({"$ref": "#/components/schemas/Error"}, "A worker has yet to make it.")
}


class FormatSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    suffix = serializers.CharField()
    media_type = serializers.CharField()


class Exports(Endpoints):
    queryset = Transcription.objects.all()
    filterset_class, pagination_class = ExportFilter, None

    @extend_schema(operation_id="projects_exports_list", responses=FormatSerializer(many=True), filters=False)
    def formats(self, request: Request, project: int) -> Response:
        """The formats that texts can be exported in."""
        self.get_queryset()
        return Response(FormatSerializer(list(FORMATS.values()), many=True).data)

    @extend_schema(parameters=[KEY], responses=FILE | NOT_READY, filters=True)
    def export(self, request: Request, project: int, key: str) -> HttpResponseBase:
        """The chosen texts in one format, streamed. They are the verified ones, unless you ask for `text=working`."""
        return downloads.fresh(self._choice().source(), key).response(request)

    @extend_schema(responses=OpenApiTypes.OBJECT, filters=True)
    def manifest(self, request: Request, project: int) -> Response:
        """The chosen texts as one IIIF manifest."""
        choice = self._choice()
        if choice.count() > MAX_TEXTS_IN_MANIFEST:
            raise Refusal(f"One manifest holds at most {MAX_TEXTS_IN_MANIFEST:,} texts. Choose a spell or a page.")
        source = choice.source()
        manifest = iiif.manifest(source, source.texts(), iiif.served_at(source), source.title)
        if not manifest["items"]:
            raise Http404
        return Response(manifest)

    def _choice(self) -> Choice:
        self.filter_queryset(self.get_queryset())  # It refuses a parameter that it does not know.
        return Choice(self.project, self.request.query_params)


class PageImages(Endpoints):
    queryset = Page.objects.select_related("upload")

    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY} | NOT_READY)
    def image(self, request: Request, pk: int) -> HttpResponse:
        """The page, upright and at full size. Boxes are in its pixels."""
        return HttpResponse(images.jpeg(self.get_object()), "image/jpeg")


class ReleaseFileSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    state = serializers.CharField(help_text="`writing`, `kept` or `failed`.")
    error = serializers.CharField()
    name = serializers.CharField(source="kept.name", allow_null=True)
    size = serializers.IntegerField(source="kept.size", allow_null=True)
    sha256 = serializers.CharField(source="kept.sha256", allow_null=True)


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    created_by = serializers.CharField(source="created_by.username")
    citation = serializers.CharField()

    class Meta:
        model = Release
        fields: tuple[str, ...] = (
            "id", "project", "name", "description", "citation", "filters", "text_count", "created_by", "created_at",
        )  # fmt: skip


class ReleaseWithFilesSerializer(ReleaseSerializer):
    files = serializers.SerializerMethodField()

    class Meta(ReleaseSerializer.Meta):
        fields = (*ReleaseSerializer.Meta.fields, "files")

    @extend_schema_field(ReleaseFileSerializer(many=True))
    def get_files(self, release: Release) -> Any:
        return ReleaseFileSerializer(releases.files_of(release), many=True).data


class NewRelease(requests.Write):
    name = serializers.CharField(max_length=60)
    description = serializers.CharField(max_length=2_000, allow_blank=True, default="")
    filters = serializers.DictField(
        child=serializers.CharField(max_length=200), default=dict, help_text=f"Any of: {', '.join(FILTERS)}."
    )

    def validate_filters(self, filters: dict[str, str]) -> dict[str, str]:
        if filters.keys() - set(FILTERS):
            raise serializers.ValidationError(f"Give only {', '.join(FILTERS)}.")
        return filters


class Releases(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoints):
    """Frozen, citable sets of verified texts. A release's files never change."""

    queryset = Release.objects.select_related("created_by")

    def get_serializer_class(self) -> type[ReleaseSerializer]:
        return ReleaseSerializer if self.action == "list" else ReleaseWithFilesSerializer

    @creates(NewRelease, ReleaseWithFilesSerializer)
    def create(self, act: Act, project: Project, **fields: Any) -> int:
        """Freeze the verified texts. Workers then write the files."""
        return releases.make_release(act, project, **fields)

    @extend_schema(parameters=[KEY], responses=FILE | NOT_READY)
    @action(detail=True, url_path="files/<slug:key>")
    def file(self, request: Request, pk: int, key: str) -> HttpResponseBase:
        """The release in one format. Its ETag is its SHA-256."""
        return downloads.released(self.get_object(), key).response(request)

    @changes(requests.Write)
    def retry(self, act: Act, release: Release) -> int:
        """Write again the files that failed, as when the disk was full."""
        return releases.retry(act, release)
