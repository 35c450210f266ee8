"""Giving pages and spells to people."""

from collections.abc import Sequence

from corpus.access import require, role_of
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Page, Project, Role, Spell, User
from transcription.models import Assignment


@action
def assign(act: Act, project: Project, work: Sequence[Page | Spell], user: User | None) -> int:
    require(act.by, project.pk, Role.LEAD)
    if user and role_of(user, project.pk) < Role.EDITOR:
        raise Refusal(f"{user} cannot edit in this project.")
    lock_project(project.pk)
    for item in work:
        page, spell = (item, None) if isinstance(item, Page) else (None, item)
        assignment, _ = Assignment.objects.get_or_create(project=project, page=page, spell=spell)
        act.change("assign", assignment, user_id=user and user.pk)
    return len(work)
