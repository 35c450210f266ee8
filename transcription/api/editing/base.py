"""What the endpoints that edit a text share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from transcription.api import requests
from transcription.api.base import Change, Endpoints, acting
from transcription.api.drafts import DraftSerializer, draft_of
from transcription.api.pages import PageSerializer, page_state

DRAFT = DraftSerializer, draft_of
PAGE = PageSerializer, page_state


def writes(body: type[requests.Write], answer: tuple[Any, Callable[[int], Any]] = DRAFT) -> Callable[[Change], Any]:
    """Makes a POST endpoint of a method that takes the act, the object and the body's fields, and returns an id."""
    schema, state_of = answer

    def decorate(change: Change) -> Any:
        @wraps(change)
        def view(self: Endpoints, request: Request, pk: int) -> Response:
            subject, (act, fields) = self.row(pk), acting(body, request)
            return Response(state_of(change(self, act, subject, **fields)))

        return extend_schema(request=body, responses=schema)(action(["post"], detail=True)(view))

    return decorate
