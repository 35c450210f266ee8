"""Projects, with their exports and their progress."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import access
from corpus.models import Project
from mdc.spreadsheets import as_csv
from transcription.api.base import Endpoints
from transcription.exports import mortexvar_csv
from transcription.progress import TABLES, Table

TABLE = OpenApiParameter("table", location="path", enum=list(TABLES))


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model, fields = Project, ("id", "name", "script")


class Projects(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoints):
    """Your projects; with a token, the one that it was made for."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return access.projects_of(self.request)

    @extend_schema(responses={(200, "text/csv"): str})
    @action(detail=True)
    def mortexvar(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The MORTEXVAR CSV."""
        return self._download("mortexvar", mortexvar_csv(self.get_object()))

    @extend_schema(parameters=[TABLE], responses={200: {"type": "array", "items": {"type": "object"}}})
    @action(detail=True, url_path="progress/<slug:table>")
    def progress(self, request: Request, pk: int, table: str) -> Response:
        """One of the dashboard's tables."""
        return Response(_table(table).of(self.get_object()))

    @extend_schema(parameters=[TABLE], responses={(200, "text/csv"): str})
    @action(detail=True, url_path="progress/<slug:table>/csv")
    def progress_csv(self, request: Request, pk: int, table: str) -> StreamingHttpResponse:
        """One of the dashboard's tables, as CSV."""
        return self._download(table, as_csv(_table(table).columns, _table(table).of(self.get_object())))

    def _download(self, name: str, lines: Iterable[str]) -> StreamingHttpResponse:
        disposition = content_disposition_header(True, f"{slugify(self.get_object().name) or 'medu'}-{name}.csv")
        return StreamingHttpResponse(lines, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


def _table(name: str) -> Table:
    if name not in TABLES:
        raise Http404
    return TABLES[name]
