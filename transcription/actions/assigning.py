"""Giving pages and spells to people."""

from collections.abc import Sequence

from django.db.models import Q

from corpus.access import require, role_of
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Event, Page, Project, Role, Spell, User
from transcription.models import Assignment


@action
def assign(act: Act, project: Project, work: Sequence[Page | Spell], user: User | None) -> int:
    require(act.by, project.pk, Role.LEAD)
    if user and role_of(user, project.pk) < Role.EDITOR:
        raise Refusal(f"{user} cannot edit in this project.")
    lock_project(project.pk)
    pages, spells = ([item.pk for item in work if isinstance(item, kind)] for kind in (Page, Spell))
    rows = [Assignment(project=project, page_id=pk) for pk in pages]
    rows += [Assignment(project=project, spell_id=pk) for pk in spells]
    Assignment.objects.bulk_create(rows, ignore_conflicts=True)
    changing = Assignment.objects.filter(Q(page__in=pages) | Q(spell__in=spells)).exclude(user=user).order_by("pk")
    after = {"user_id": user and user.pk}
    Event.objects.bulk_create(act.event("assign", row, {"user_id": row.user_id}, after) for row in changing)
    changing.update(user=user)
    return len(work)
