"""Makes a function one action: one transaction, done once however often it is asked for, with its events."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec
from uuid import UUID, uuid4

from django.db import IntegrityError, transaction
from django.dispatch import Signal

from corpus.errors import Refusal
from corpus.models import Action, Event, Project, User
from corpus.models.people import InProject

Arguments = ParamSpec("Arguments")
Fields = dict[str, Any]
# Sent when all of an action's events are saved, just before its transaction commits, with the `action` and the
# `kinds` of its events, by which most followers need ask the database nothing.
finishing = Signal()


class EventKind(NamedTuple):
    project_id: int
    verb: str
    subject_type: str
    is_of_text: bool
    fields: frozenset[str]


@dataclass
class Act:
    """Who acts, None being the machine, and the id that their client gave the request."""

    by: User | None
    key: UUID = field(default_factory=uuid4)
    request: str = ""  # A digest of what was asked, by which a repeat is told from another use of the same id.
    row: Action | None = field(default=None, init=False)
    kinds: set[EventKind] = field(default_factory=set, init=False)

    def event(self, verb: str, subject: InProject | Project, before: Fields | None, after: Fields | None) -> Event:
        """An event of this action, not yet saved."""
        assert self.row is not None, "Events belong inside an @action."
        project_id = subject.pk if isinstance(subject, Project) else subject.project_id
        subject_type, text_id = str(subject._meta.model_name), getattr(subject, "transcription_id", None)
        self.kinds.add(EventKind(project_id, verb, subject_type, text_id is not None, frozenset(after or ())))
        return Event(
            project_id=project_id, action=self.row, verb=verb, subject_type=subject_type, subject_id=subject.pk,
            before=before, after=after, transcription_id=text_id,
        )  # fmt: skip

    def created(self, verb: str, subject: InProject | Project, *names: str) -> int:
        self.event(verb, subject, None, {name: getattr(subject, name) for name in names}).save()
        return int(subject.pk)

    def change(self, verb: str, subject: InProject | Project, **values: Any) -> int:
        """Set and save the fields that differ, and record it."""
        after = {name: value for name, value in values.items() if getattr(subject, name) != value}
        if after:
            self.event(verb, subject, {name: getattr(subject, name) for name in after}, after).save()
            for name, value in after.items():
                setattr(subject, name, value)
            subject.save(update_fields=list(after))
        return int(subject.pk)


def action(function: Callable[Concatenate[Act, Arguments], int]) -> Callable[Concatenate[Act, Arguments], int]:
    """The function returns the id of what it made or changed. Actions that it calls become part of it."""

    @wraps(function)
    def once(act: Act, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> int:
        if act.row is not None:
            return function(act, *args, **kwargs)
        try:
            with transaction.atomic():
                # A repeat that races the first request waits here, on the unique key, until that one commits.
                act.row = Action.objects.create(key=act.key, actor=act.by, request=act.request)
                act.kinds = set()
                result = act.row.result = function(act, *args, **kwargs)
                act.row.save(update_fields=["result"])
                finishing.send(Act, action=act.row, kinds=act.kinds)
                return result
        except IntegrityError:
            if act.row is not None:
                raise
            return _first_result(act)
        finally:
            act.row = None

    return once


def _first_result(act: Act) -> int:
    first = Action.objects.get(key=act.key)
    if (first.actor, first.request) != (act.by, act.request) or first.result is None:
        raise Refusal("This action id has been used for something else.")
    return first.result
