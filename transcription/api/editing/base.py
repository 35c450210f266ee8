"""What the editing endpoints share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import access
from corpus.history import Act
from corpus.models.people import InProject
from transcription.api import requests
from transcription.api.drafts import DraftSerializer, draft_of
from transcription.api.pages import PageSerializer, page_state

Change = Callable[..., int]
DRAFT = DraftSerializer, draft_of
PAGE = PageSerializer, page_state


class Endpoints(viewsets.GenericViewSet[Any]):
    lookup_value_converter = "int"
    filter_backends = ()

    def get_queryset(self) -> QuerySet[InProject]:
        return access.visible(self.request, super().get_queryset())


def checked(body: type[requests.Body], request: Request) -> dict[str, Any]:
    serializer = body(data=request.data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def writes(body: type[requests.Write], answer: tuple[Any, Callable[[int], Any]] = DRAFT) -> Callable[[Change], Any]:
    """Makes a POST endpoint of a method that takes the act, the object and the body's fields, and returns an id."""
    schema, state_of = answer

    def decorate(change: Change) -> Any:
        @wraps(change)
        def view(self: Endpoints, request: Request, pk: int) -> Response:
            subject, fields = self.get_object(), checked(body, request)
            act = Act(access.user_of(request), fields.pop("action"))
            return Response(state_of(change(self, act, subject, **fields)))

        return extend_schema(request=body, responses=schema)(action(["post"], detail=True)(view))

    return decorate
