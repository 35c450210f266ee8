"""What the views of a project's screens and forms share."""

from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpus.access import role_of, user_of
from corpus.errors import Refusal
from corpus.history import Act
from corpus.models import Project


def screen(request: HttpRequest, template: str, project: Project, **context: Any) -> HttpResponse:
    return render(request, template, {"project": project, "role": role_of(user_of(request), project.pk), **context})


def act_of(request: HttpRequest) -> Act:
    return Act(user_of(request))


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The browser checks these small forms first, so a message is answer enough for what gets past it."""
    if not form.is_valid():
        raise Refusal(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data
