"""Makes a function one action: one transaction, done once however often it is asked for, with its events."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, ParamSpec
from uuid import UUID, uuid4

from django.db import transaction
from django.dispatch import Signal

from corpus.errors import Refusal
from corpus.models import Action, Event, Project, User
from corpus.models.people import InProject

Arguments = ParamSpec("Arguments")
Fields = dict[str, Any]
finishing = Signal()  # Sent with the `action` when all its events are saved, just before its transaction commits.


@dataclass
class Act:
    """Who acts, None being the machine, and the id that their client gave the request."""

    by: User | None
    key: UUID = field(default_factory=uuid4)
    request: str = ""  # A digest of what was asked, by which a repeat is told from another use of the same id.
    row: Action | None = field(default=None, init=False)

    def event(self, verb: str, subject: InProject | Project, before: Fields | None, after: Fields | None) -> Event:
        """An event of this action, not yet saved."""
        assert self.row is not None, "Events belong inside an @action."
        project_id = subject.pk if isinstance(subject, Project) else subject.project_id
        return Event(
            project_id=project_id, action=self.row, verb=verb, subject_type=str(subject._meta.model_name),
            subject_id=subject.pk, before=before, after=after,
            transcription_id=getattr(subject, "transcription_id", None),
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
        with transaction.atomic():
            # A repeat that races the first request waits here, on the unique key, until that one commits.
            row, is_new = Action.objects.get_or_create(key=act.key, defaults={"actor": act.by, "request": act.request})
            if not is_new:
                if (row.actor, row.request) != (act.by, act.request) or row.result is None:
                    raise Refusal("This action id has been used for something else.")
                return row.result
            act.row = row
            try:
                row.result = function(act, *args, **kwargs)
            finally:
                act.row = None
            row.save(update_fields=["result"])
            finishing.send(Act, action=row)
            return row.result

    return once
