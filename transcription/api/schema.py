"""The OpenAPI schema, with what all endpoints have in common."""

import re
from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request

INTRODUCTION = """\
Send a project's token as `Authorization: Bearer TOKEN`. Verified text is at `transcriptions`, and `changes` keeps a
copy of it in step.

A project's things are listed at `projects/ID/things/`, and one of them is at `things/ID/`. Follow a list's `next` until
it is null. Every write is a `POST` with an `action`, a UUID that you make, so that it is safe to send again.
"""
ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {
                "code": {"type": "string", "description": "For programs.", "example": "invalid"},
                "message": {"type": "string", "description": "For people."},
                "current": {"type": "object", "description": "With 409 and 412: the thing as it now stands."},
            },
        }
    },
}
FAILURES = {
    "400": "The request is malformed, or the step cannot be taken.",
    "401": "The token is missing, unknown, expired or revoked.",
    "403": "The role or the token does not allow it.",
    "404": "There is no such thing in your projects.",
    "429": "There have been too many requests. Wait for as long as `Retry-After` says.",
    "503": "The database is busy. Send the request again.",
}
CONFLICTS = {
    "409": "Somebody changed it first, or the name is taken.",
    "413": "The request is too large.",
    "507": "The server's disk is full.",
}
FIRST = ("transcriptions", "changes", "exports")  # What most readers come for.
IF_NONE_MATCH = {
    "name": "If-None-Match",
    "in": "header",
    "schema": {"type": "string"},
    "description": "The `ETag` of the answer that you have.",
}


def add_conventions(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """drf-spectacular calls this on the finished schema."""
    result["info"]["description"] = INTRODUCTION
    result["components"].setdefault("schemas", {})["Error"] = ERROR
    error = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}}
    for path, operations in result["paths"].items():
        for method, operation in operations.items():
            operation["tags"] = [_subject(path)]
            summary, *rest = re.split(r"(?<=\.)\s", operation.get("description", ""), maxsplit=1)
            operation |= {"summary": summary.replace("`", ""), "description": "".join(rest)}
            parameters, responses = operation.setdefault("parameters", []), operation["responses"]
            failures = FAILURES | ({} if method == "get" else CONFLICTS)
            if any(parameter["name"] == "If-Match" for parameter in parameters):
                failures["412"] = "It is not as `If-Match` has it."
            if method == "get" and "application/json" in responses.get("200", {}).get("content", ()):
                parameters.append(IF_NONE_MATCH)
                responses["200"]["headers"] = {"ETag": {"schema": {"type": "string"}}}
                responses["304"] = {"description": "The answer is still the one that you have."}
            for status, description in failures.items():
                responses.setdefault(status, {"description": description, **error})
    subjects = sorted({_subject(path) for path in result["paths"]}, key=lambda name: (name not in FIRST, name))
    return result | {"tags": [{"name": name} for name in subjects]}


def _subject(path: str) -> str:
    """`witnesses`, whether the address is of a project's witnesses or of one witness."""
    first, *rest = (part for part in path.split("/")[3:] if part and not part.startswith("{"))
    return rest[0] if first == "projects" and rest and "{" in path else first


@cache
def _schema(renderer: Any) -> Any:
    return renderer().render(SchemaGenerator().get_schema(public=True), renderer_context={})


class Schema(SpectacularAPIView):
    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer: Any = type(request.accepted_renderer)
        return HttpResponse(_schema(renderer), renderer.media_type)


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api.html")
