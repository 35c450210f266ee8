"""What the endpoints share. A project's things are listed and made at `projects/ID/things/`; one is at `things/ID/`."""

import hashlib
import json
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.utils.cache import get_conditional_response, set_response_etag
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, routers, status, viewsets
from rest_framework.decorators import action
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from corpus import access
from corpus.actions.people import lock_project
from corpus.history import Act
from corpus.models import Project
from transcription.api import requests
from transcription.api.errors import Changed
from transcription.api.lists import Cursors, Filters

Change = Callable[..., int]
IF_MATCH = OpenApiParameter("If-Match", location="header", description="Make the change only if this is the ETag.")


class ProjectRouter(routers.SimpleRouter):
    routes = [  # noqa: RUF012
        route if route.detail else route._replace(url=route.url.replace("{prefix}", "projects/<int:project>/{prefix}"))
        for route in routers.SimpleRouter.routes
    ]

    def __init__(self) -> None:
        super().__init__(use_regex_path=False)


class Endpoints(viewsets.GenericViewSet[Any]):
    lookup_value_converter = "int"
    filter_backends = (Filters,)
    pagination_class: type[Cursors] | None = Cursors
    ordering: tuple[str, ...] = ("id",)
    other_parameters: tuple[str, ...] = ()  # Those that a list takes beside its filters.

    @cached_property
    def project(self) -> Project:
        """The one that the address names."""
        return access.get_project(self.request, self.kwargs["project"])

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if "\0" in request.path:  # No name holds one, and PostgreSQL cannot be asked for it.
            raise Http404

    def get_queryset(self) -> QuerySet[Any]:
        rows = super().get_queryset()
        if getattr(self, "swagger_fake_view", False):
            return rows.none()
        return rows.filter(project=self.project) if "project" in self.kwargs else access.visible(self.request, rows)

    def row(self, pk: int) -> Any:
        """As `get_object`, for endpoints that choose among all of their model's rows."""
        return access.get_row(self.request, super().get_queryset().model, pk)

    def shown(self, pk: int) -> dict[str, Any]:
        """The row as it now stands, which the caller has just made or changed, and may have put out of their sight."""
        return dict(self.get_serializer(super().get_queryset().get(pk=pk)).data)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # A client may ask for a file's own type.


class Collection(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoints):
    pass


def checked(body: type[Serializer[Any]], request: Request) -> dict[str, Any]:
    """The body's fields or, for a GET, the query's."""
    serializer = body(data=request.query_params if request.method in ("GET", "HEAD") else request.data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def acting(body: type[requests.Write], request: Request) -> tuple[Act, dict[str, Any]]:
    """The act that a write asks for, and the rest of its fields."""
    fields = checked(body, request)
    asked = json.dumps([request.path, dict(request.data)], sort_keys=True, default=lambda file: (file.name, file.size))
    return Act(access.user_of(request), fields.pop("action"), hashlib.sha256(asked.encode()).hexdigest()), fields


def creates(body: type[requests.Write], answer: type[Serializer[Any]]) -> Callable[[Change], Any]:
    """For `create`, as a method that takes the act, the project and the body's fields, and returns the new id."""

    def decorate(make: Change) -> Any:
        @wraps(make)
        def view(self: Endpoints, request: Request, project: int) -> Response:
            owner, (act, fields) = self.project, acting(body, request)
            return Response(self.shown(make(self, act, owner, **fields)), status.HTTP_201_CREATED)

        return extend_schema(request=body, responses={201: answer})(view)

    return decorate


def changes(body: type[requests.Write], **options: Any) -> Callable[[Change], Any]:
    """Makes a POST endpoint of a method that takes the act, the row and the body's fields. It answers with the row."""

    def decorate(change: Change) -> Any:
        @wraps(change)
        def view(self: Endpoints, request: Request, pk: int) -> Response:
            row, (act, fields) = self.get_object(), acting(body, request)
            with transaction.atomic():
                if "If-Match" in request.headers:
                    lock_project(getattr(row, "project_id", pk))
                    _check_etag(request, self.shown(pk))
                change(self, act, row, **fields)
            return Response(self.shown(pk))

        return extend_schema(request=body, parameters=[IF_MATCH])(action(["post"], detail=True, **options)(view))

    return decorate


def _check_etag(request: Request, current: dict[str, Any]) -> None:
    etag = set_response_etag(HttpResponse(JSONRenderer().render(current)))["ETag"]
    if get_conditional_response(request, etag):
        raise Changed("This has changed since you saw it.", current=current)
