"""What every form's view begins with."""

from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest

from corpus.access import user_of
from corpus.errors import Refusal
from corpus.history import Act


def act_of(request: HttpRequest) -> Act:
    return Act(user_of(request))


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The browser checks these small forms first, so a message is answer enough for what gets past it."""
    if not form.is_valid():
        raise Refusal(" ".join(f"{field.label}: {error}" for field in form for error in field.errors))
    return form.cleaned_data
