"""What each person has to do, and handing out the next page to one person only."""

from collections import defaultdict
from datetime import timedelta
from itertools import groupby

from django.db import transaction
from django.db.models import Q, QuerySet, TextChoices
from django.utils import timezone

from corpus.access import role_of
from corpus.actions.people import lock_project
from corpus.models import Page, Project, Role, Section, User
from transcription import presence
from transcription.actions.workflow import may_verify_own
from transcription.models import Assignment, Presence, Region, Status

HELD_FOR = timedelta(minutes=30)  # A page is handed to nobody else this long after a person was last seen on it.


class Reason(TextChoices):
    SENT_BACK = "sent_back", "Sent back to you"
    ASSIGNED = "assigned", "Assigned to you"
    TO_VERIFY = "to_verify", "Waiting to be verified"
    UNASSIGNED = "unassigned", "Assigned to nobody"


def lists_of(project: Project, user: User) -> dict[Reason, QuerySet[Page]]:
    """The pages that wait for the person, by why, in the order in which they are handed out."""
    role = role_of(user, project.pk)
    pages = Page.objects.filter(project=project).order_by("edition_id", "upload_id", "index")
    regions = Region.objects.filter(project=project, is_deleted=False)
    to_correct = regions.filter(transcription__status__in=[Status.DRAFT, Status.IN_REVIEW])
    to_verify = regions.filter(transcription__status=Status.SUBMITTED)
    if not may_verify_own(project.pk):
        to_verify = to_verify.exclude(transcription__submitted_by=user)
    (my_page, my_spell), (anybodys_page, anybodys_spell) = (
        _given(user=user),
        _given(project=project, user__isnull=False),
    )
    mine, nobodys = my_page | (my_spell & ~anybodys_page), ~anybodys_page & ~anybodys_spell
    # This much is quick to find, and seldom many pages.
    reach = (
        pages.filter(assignment__user=user)
        .order_by()
        .values("pk")
        .union(regions.filter(my_spell).order_by().values("page"), all=True)
    )
    lists = {
        Reason.SENT_BACK: (Role.EDITOR, to_correct.filter(transcription__submitted_by=user)),
        Reason.ASSIGNED: (Role.EDITOR, to_correct.filter(mine, page__in=reach)),
        Reason.TO_VERIFY: (Role.REVIEWER, to_verify),
        Reason.UNASSIGNED: (Role.EDITOR, to_correct.filter(nobodys, transcription__submitted_by__isnull=True)),
    }
    return {why: pages.filter(pk__in=work.values("page")) for why, (least, work) in lists.items() if role >= least}


def _given(**to: object) -> tuple[Q, Q]:
    """That a region's page is among those assignments, and that its spell is. Joins would take five times as long."""
    given = Assignment.objects.filter(**to)
    sections = Section.objects.filter(spell__in=given.values("spell"))
    return Q(page__in=given.filter(page__isnull=False).values("page")), Q(transcription__section__in=sections)


def assignments_of(project: Project) -> dict[User, list[str]]:
    """Each person's spells, and their pages in runs."""
    given, work = project.assignment_set.filter(user__isnull=False), defaultdict(list)
    for user_id, code in given.exclude(spell=None).order_by("spell__sort_key").values_list("user", "spell__code"):
        work[user_id].append(code)
    pages = Page.objects.filter(project=project, is_removed=False, edition__in=given.values("page__edition"))
    rows = pages.order_by("edition", "upload", "index").values_list("assignment__user", "edition", "number")
    editions = project.edition_set.in_bulk()
    for (user_id, edition_id), run in groupby(rows, lambda row: row[:2]):
        ends = [str(number) for *_, number in run if number is not None] or ["unnumbered pages"]
        work[user_id].append(f"{editions[edition_id]}, {'–'.join(dict.fromkeys([ends[0], ends[-1]]))}")
    return {user: work[user.pk] for user in User.objects.filter(pk__in=given.values("user")).order_by("username")}


@transaction.atomic
def take_next(project: Project, user: User, after: Page | None = None) -> Page | None:
    """A page that nobody else holds. One later than `after` comes first, so that pages can be skipped."""
    lock_project(project.pk)
    held = Presence.objects.filter(project=project, seen_at__gt=timezone.now() - HELD_FOR).exclude(user=user)
    held = held.filter(user__in=project.member_set.filter(role__gte=Role.EDITOR).values("user"))
    lists = [pages.exclude(pk__in=held.values("page")) for pages in lists_of(project, user).values()]
    if after:
        lists = [pages.filter(pk__gt=after.pk) for pages in lists] + [pages.exclude(pk=after.pk) for pages in lists]
    # With no LIMIT, which would have PostgreSQL try page after page, and so every page where a list is empty.
    first = next((pk for pages in lists for pk in pages.values_list("pk", flat=True)), None)
    page = Page.objects.get(pk=first) if first else None
    if page:
        presence.note(page, user, None)
    return page
