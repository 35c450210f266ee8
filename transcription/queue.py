"""What each person has to do, who is on which page, and handing out the next page to one person only."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, TextChoices
from django.utils import timezone

from corpus.access import role_of
from corpus.actions.people import lock_project
from corpus.models import Page, Project, Role, User
from transcription.actions.workflow import may_verify_own
from transcription.models import Presence, Region, Status

PRESENT_FOR = timedelta(seconds=6)  # After the last sign of life, a person is shown on the page for this long,
HELD_FOR = timedelta(minutes=30)  # and the page is handed to nobody else for this long, unless they move on.


class Reason(TextChoices):
    SENT_BACK = "sent_back", "Sent back to you"
    ASSIGNED = "assigned", "Assigned to you"
    TO_VERIFY = "to_verify", "Waiting to be verified"
    UNASSIGNED = "unassigned", "Assigned to nobody"


def lists_of(project: Project, user: User) -> dict[Reason, QuerySet[Page]]:
    """The pages that wait for the person, by why, in the order in which they are handed out."""
    role = role_of(user, project.pk)
    pages = (
        Page.objects.filter(project=project)
        .select_related("edition", "upload")
        .order_by("edition_id", "upload_id", "index")
    )
    regions = Region.objects.filter(page=OuterRef("pk"), is_deleted=False)
    to_correct = regions.filter(transcription__status__in=[Status.DRAFT, Status.IN_REVIEW])
    to_verify = regions.filter(transcription__status=Status.SUBMITTED)
    if not may_verify_own(project.pk):
        to_verify = to_verify.exclude(transcription__submitted_by=user)
    page_owner, spell_owner = "page__assignment__user", "transcription__section__spell__assignment__user"
    mine = Q(**{page_owner: user}) | Q(**{f"{page_owner}__isnull": True, spell_owner: user})
    nobodys = Q(**{f"{page_owner}__isnull": True, f"{spell_owner}__isnull": True})
    lists = {
        Reason.SENT_BACK: (Role.EDITOR, to_correct.filter(transcription__submitted_by=user)),
        Reason.ASSIGNED: (Role.EDITOR, to_correct.filter(mine)),
        Reason.TO_VERIFY: (Role.REVIEWER, to_verify),
        Reason.UNASSIGNED: (Role.EDITOR, to_correct.filter(nobodys, transcription__submitted_by__isnull=True)),
    }
    return {why: pages.filter(Exists(work)) for why, (least, work) in lists.items() if role >= least}


@transaction.atomic
def take_next(project: Project, user: User, after: Page | None = None) -> Page | None:
    """A page that nobody else holds. One later than `after` comes first, so that pages can be skipped."""
    lock_project(project.pk)
    held = Presence.objects.filter(project=project, seen_at__gt=timezone.now() - HELD_FOR).exclude(user=user)
    held = held.filter(user__in=project.member_set.filter(role__gte=Role.EDITOR).values("user"))
    lists = [pages.exclude(pk__in=held.values("page")) for pages in lists_of(project, user).values()]
    if after:
        lists = [pages.filter(pk__gt=after.pk) for pages in lists] + [pages.exclude(pk=after.pk) for pages in lists]
    page = next(filter(None, (pages.first() for pages in lists)), None)
    if page:
        note_presence(page, user, None)
    return page


def note_presence(page: Page, user: User, transcription_id: int | None) -> None:
    """It is written only when it has changed or is about to lapse, as every open page calls this each second."""
    now, place = timezone.now(), {"page": page, "transcription_id": transcription_id}
    own = Presence.objects.filter(project=page.project_id, user=user)
    if not own.filter(seen_at__gt=now - PRESENT_FOR / 2, **place).exists():
        Presence.objects.update_or_create(project_id=page.project_id, user=user, defaults={**place, "seen_at": now})


def others_on(page: Page, user: User) -> QuerySet[Presence]:
    return (
        page.presences.filter(seen_at__gt=timezone.now() - PRESENT_FOR)
        .exclude(user=user)
        .select_related("user")
        .order_by("user_id")
    )
