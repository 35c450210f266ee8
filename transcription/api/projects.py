"""Projects and their progress."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import access
from corpus.actions import people
from corpus.models import Project, Script
from mdc.spreadsheets import as_csv
from transcription.api import requests
from transcription.api.base import Collection, acting
from transcription.overview import text_counts
from transcription.progress import TABLES, Table

TABLE = OpenApiParameter("table", location="path", enum=list(TABLES))


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields: tuple[str, ...] = ("id", "name", "script")


class OverviewSerializer(ProjectSerializer):
    role = serializers.SerializerMethodField(help_text="Yours.")
    texts = serializers.SerializerMethodField(help_text="How many have each status, and how many are `exported`.")

    class Meta(ProjectSerializer.Meta):
        fields = (*ProjectSerializer.Meta.fields, "role", "texts")

    @extend_schema_field(requests.RoleField)
    def get_role(self, project: Project) -> str:
        role = access.role_of(access.user_of(self.context["request"]), project.pk)
        return requests.RoleField().to_representation(role)

    def get_texts(self, project: Project) -> dict[str, int]:
        return text_counts(project)


class NewProject(requests.Write):
    name = serializers.CharField(max_length=120)
    script = serializers.ChoiceField(Script.choices, required=False)


class Join(requests.Write):
    secret = serializers.CharField(max_length=100, help_text="The last part of the invitation's link.")


class Projects(Collection):
    """Your projects; with a token, the one that it was made for."""

    queryset = Project.objects.all()
    in_person = ("create", "sample", "join")

    def get_queryset(self) -> QuerySet[Project]:
        return access.projects_of(self.request)

    def get_serializer_class(self) -> type[ProjectSerializer]:
        return ProjectSerializer if self.action == "list" else OverviewSerializer

    @extend_schema(request=NewProject, responses={201: OverviewSerializer})
    def create(self, request: Request) -> Response:
        """Start a project, which you then lead. It takes a person who is signed in, and no token."""
        act, fields = acting(NewProject, request)
        return Response(self._overview(people.create_project(act, **fields)), status.HTTP_201_CREATED)

    @extend_schema(request=requests.Write, responses={201: OverviewSerializer})
    @action(["post"], detail=False)
    def sample(self, request: Request) -> Response:
        """Start a project with a generated page in it. It takes no token either."""
        act, _ = acting(requests.Write, request)
        return Response(self._overview(people.create_sample_project(act)), status.HTTP_201_CREATED)

    @extend_schema(request=Join)
    @action(["post"], detail=False)
    def join(self, request: Request) -> Response:
        """Accept an invitation. It takes no token either."""
        act, fields = acting(Join, request)
        return Response(self._overview(people.accept_invitation(act, **fields)))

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

    def _overview(self, pk: int) -> Any:
        return self.get_serializer(access.get_project(self.request, pk)).data

    def _download(self, name: str, lines: Iterable[str]) -> StreamingHttpResponse:
        disposition = content_disposition_header(True, f"{slugify(self.get_object().name) or 'medu'}-{name}.csv")
        return StreamingHttpResponse(lines, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})


def _table(name: str) -> Table:
    if name not in TABLES:
        raise Http404
    return TABLES[name]
