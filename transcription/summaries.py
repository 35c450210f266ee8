"""Counts over a whole project. A small project's are made when they are asked for, and a large one's by a worker."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpus import jobs
from corpus.history import EventKind
from corpus.models import Job, Project
from corpus.models.jobs import UNFINISHED, JobState, Queue
from corpus.prepared import Prepared
from transcription.models import Transcription

RECOUNT = "recount"
LARGE = 3_000  # Transcriptions.
# After a change, the counts are made again one at a time, each after this rest, so that editors never feel it.
REST, SHORTEST_REST = 40, timedelta(seconds=5)  # Times as long as the last one took.

Counts = TypeVar("Counts")
_counters: dict[str, Callable[[Project], Any]] = {}


def kept(count: Callable[[Project], Counts]) -> Callable[[Project], Counts]:
    _counters[name := f"{count.__module__}.{count.__name__}"] = count

    @wraps(count)
    def answer(project: Project) -> Counts:
        if not _is_large(project.pk):
            return count(project)
        known = cache.get(_key(project, name))
        return cast(Counts, _counted(project, name) if known is None else known)

    return answer


def behind_since(project: Project) -> datetime | None:
    """When the oldest change was made that some count lacks."""
    since = jobs.unfinished(project.pk, RECOUNT).values_list("arguments__since", flat=True)
    return min(map(datetime.fromisoformat, since), default=None)


def follow(kinds: Collection[EventKind], **_: Any) -> None:
    """After the commit, so that a round that has not yet begun is sure to see the action."""
    transaction.on_commit(lambda: _recount_later({kind.project_id for kind in kinds}), robust=True)


@jobs.handles(RECOUNT)
def recount(job: Job) -> jobs.Commit:
    """A round is a job for each count. A change that comes during one queues another, which waits for its end."""
    own, step = Job.objects.filter(project=job.project, kind=RECOUNT), job.arguments["step"]
    started, names = timezone.now(), sorted(_counters)
    is_early = step == 0 and own.filter(state__in=UNFINISHED, arguments__step__gt=0).exists()
    if not is_early and step < len(names):
        _counted(job.project, names[step])
    rest = max(REST * (timezone.now() - started), SHORTEST_REST)

    def commit() -> None:
        own.filter(state=JobState.DONE).delete()
        if is_early:  # Any that a change has queued meanwhile gives way to this one, which is older.
            own.filter(state=JobState.WAITING, arguments__step=0).delete()
        if (following := step if is_early else step + 1) < len(names):
            jobs.enqueue(RECOUNT, job.project_id, Queue.BULK, after=rest, since=job.arguments["since"], step=following)

    return commit


def _recount_later(project_ids: Collection[int]) -> None:
    for pk in project_ids:
        if not _next_round(pk) and _is_large(pk):
            jobs.enqueue(RECOUNT, pk, Queue.BULK, after=SHORTEST_REST, since=timezone.now().isoformat(), step=0)


@Prepared
def _next_round(project_id: int) -> QuerySet[Job, int]:
    waiting = jobs.unfinished(project_id, RECOUNT).filter(state=JobState.WAITING, arguments__step=0)
    return waiting.values_list("pk", flat=True)


def _is_large(project_id: int) -> bool:
    return Transcription.objects.filter(project=project_id)[LARGE:].exists()


def _counted(project: Project, name: str) -> Any:
    cache.set(_key(project, name), counts := _counters[name](project))
    return counts


def _key(project: Project, name: str) -> str:
    return f"{project.pk}:{project.created_at.timestamp()}:{name}"
