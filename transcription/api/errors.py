"""The API's one shape of error: `{"error": {"code", "message", ...}}`."""

import logging
from collections.abc import Iterator
from typing import Any

from django.http import Http404
from rest_framework import exceptions, views
from rest_framework.response import Response

from corpus.errors import Refusal, Stale
from corpus.outages import outage_of
from transcription.api.drafts import draft_of

log = logging.getLogger(__name__)


class Changed(Refusal):
    """The row is not as the request's `If-Match` has it."""

    code, status = "changed", 412


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if outage := outage_of(error):
        log.warning("A request has to wait: %s", error)
        error = outage
    if isinstance(error, Refusal):
        is_of_text = isinstance(error, Stale) and "transcription" in error.details
        details = {"current": draft_of(error.details["transcription"])} if is_of_text else error.details
        return Response({"error": {"code": error.code, "message": str(error), **details}}, error.status)
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    elif isinstance(error, RecursionError):  # As the JSON parser meets it.
        error = exceptions.ParseError("The request is nested too deeply.")
    response = views.exception_handler(error, context)
    if response is not None:
        code = getattr(error, "default_code", "error")
        response.data = {"error": {"code": code, "message": " ".join(_messages(response.data))}}
    return response


def _messages(detail: Any, field: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _messages(
                inner, field if name in ("detail", "non_field_errors") or isinstance(name, int) else name
            )
    elif isinstance(detail, list):
        for inner in detail:
            yield from _messages(inner, field)
    else:
        yield f"{field}: {detail}" if field else str(detail)
