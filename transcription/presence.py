"""Who is on which page. Every open workbench reports, so this is kept cheap."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from corpus.models import Page, User
from corpus.prepared import Prepared
from transcription.models import Presence

PRESENT_FOR = timedelta(seconds=8)  # After the last sign of life.


def note(page: Page, user: User, transcription_id: int | None) -> list[Presence]:
    """Returns the others who are there. It is written only when it has changed or is about to lapse."""
    now, here = timezone.now(), _last_seen_on(page.pk)
    own = next((each for each in here if each.user_id == user.pk), None)
    if not own or own.transcription_id != transcription_id or now - own.seen_at > PRESENT_FOR / 2:
        Presence.objects.bulk_create(
            [
                Presence(
                    project_id=page.project_id, user=user, page=page, transcription_id=transcription_id, seen_at=now
                )
            ],
            update_conflicts=True,
            unique_fields=["project", "user"],
            update_fields=["page", "transcription_id", "seen_at"],
        )
    return [other for other in here if other is not own and now - other.seen_at < PRESENT_FOR]


@Prepared
def _last_seen_on(page_id: int) -> QuerySet[Presence]:
    return Presence.objects.filter(page=page_id).select_related("user").order_by("user_id")
