"""The job that follows review. Any action on a text queues one, and each takes over those that wait behind it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from corpus import jobs
from corpus.history import EventKind
from corpus.models import Action, Event, Job
from corpus.models.jobs import JobState, Queue
from corpus.prepared import Prepared
from recognition.learning.threshold import derive_threshold
from recognition.models import EmbeddedPage
from transcription.models import Region

LEARN = "learn"
PAUSE = timedelta(seconds=0.5)  # So that a run of keys is learnt from at once.
LONGEST_REST = timedelta(seconds=5)
NO_NEWS = ("read", "learn", "name", "comment", "resolve", "reopen", "gloss")  # Verbs that change no exemplar.


def follow(action: Action, kinds: Collection[EventKind], **_: Any) -> None:
    for project_id in {kind.project_id for kind in kinds if kind.is_of_text and kind.verb not in NO_NEWS}:
        after = max([PAUSE, *(due_at - timezone.now() for due_at in _waiting(project_id))])  # So that a rest is kept.
        jobs.enqueue(LEARN, project_id, Queue.BULK, after=after, action_id=action.pk)


def catch_up(project_id: int, edited: Collection[int] = ()) -> None:
    jobs.enqueue(LEARN, project_id, Queue.BULK, page_ids=list(edited))


def mark_edited(project_id: int, page_ids: Collection[int]) -> None:
    with transaction.atomic():
        rows = [EmbeddedPage(project_id=project_id, page_id=pk) for pk in sorted(page_ids)]
        EmbeddedPage.objects.bulk_create(rows, ignore_conflicts=True)
        locked = EmbeddedPage.objects.filter(page__in=page_ids).order_by("pk").select_for_update()
        EmbeddedPage.objects.filter(pk__in=list(locked.values_list("pk", flat=True))).update(
            ranked_to=None, turn=F("turn") + 1
        )


@jobs.handles(LEARN)
def learn(job: Job) -> jobs.Commit:
    from recognition.learning.ranking import Round

    others = Job.objects.filter(project=job.project, kind=LEARN).exclude(pk=job.pk)
    waiting = dict(others.filter(state=JobState.WAITING).values_list("pk", "arguments")[:500])
    asked = [job.arguments, *waiting.values()]
    actions = [arguments["action_id"] for arguments in asked if "action_id" in arguments]
    texts = Event.objects.filter(action__in=actions).values("transcription_id")
    edited = list(Region.objects.filter(transcription__in=texts).order_by().values_list("page", flat=True).distinct())
    edited += [pk for arguments in asked for pk in arguments.get("page_ids", ())]
    mark_edited(job.project_id, set(edited))
    near_page = edited[-1] if edited else job.arguments.get("near_page", 0)
    batch, started = Round(job.project), timezone.now()
    batch.work(near_page)

    def commit() -> None:
        others.filter(Q(pk__in=waiting, state=JobState.WAITING) | Q(state=JobState.DONE)).only("pk").delete()
        # These come before any job on a page. While people edit they rest, or they would never let one in.
        rest = min(max(timezone.now() - started, PAUSE), LONGEST_REST)
        if others.filter(state=JobState.WAITING).update(due_at=timezone.now() + rest):
            return
        if batch.behind().exists():
            is_wanted = jobs.due(Queue.BULK).exclude(kind=LEARN).exists()
            jobs.enqueue(LEARN, job.project_id, Queue.BULK, after=PAUSE * is_wanted, near_page=near_page)
        else:
            # Afterwards, since the project's lock is never taken by one who holds a text's.
            transaction.on_commit(lambda: derive_threshold(job.project), robust=True)

    return commit


@Prepared
def _waiting(project_id: int) -> QuerySet[Job, datetime]:
    rows = jobs.unfinished(project_id, LEARN).filter(state=JobState.WAITING)
    return rows.order_by("id").values_list("due_at", flat=True)[:1]
