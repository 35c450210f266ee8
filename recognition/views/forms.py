"""Screens check their fields with the API's own rules."""

from typing import Any

from django.http import HttpRequest

from corpus.errors import Refusal
from transcription.api.requests import Body


def fields_of(body: type[Body], request: HttpRequest) -> dict[str, Any]:
    given = request.POST.dict() | request.FILES.dict() if request.method == "POST" else request.GET.dict()
    checked = body(data={name: value for name, value in given.items() if value != ""})
    if not checked.is_valid():
        raise Refusal(" ".join(f"{name.capitalize()}: {errors[0]}" for name, errors in checked.errors.items()))
    return dict(checked.validated_data)
