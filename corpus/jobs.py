"""Queues, claims and runs jobs, so that each takes effect exactly once whatever dies on the way."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Event, Thread
from time import monotonic
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from corpus.models import Job, Page, Upload
from corpus.models.jobs import UNFINISHED, JobState, Queue
from corpus.outages import outage_of

log = logging.getLogger(__name__)

TASK_NAME = "medu.work"
MAX_ATTEMPTS = 3
ENOUGH_MESSAGES = 16  # Waiting in one queue. Each wakes one process, which then works until nothing is due.

Commit = Callable[[], object]
# A handler does its slow work with no transaction open, and returns the function that stores the result.
Handler = Callable[[Job], Commit]
_handlers: dict[str, Handler] = {}


class JobFailed(Exception):
    """Trying again would not help. The message is shown to the user."""


def handles(kind: str) -> Callable[[Handler], Handler]:
    return lambda handler: _handlers.setdefault(kind, handler)


def enqueue(
    kind: str,
    project_id: int,
    queue: Queue,
    *,
    upload: Upload | None = None,
    page: Page | None = None,
    after: timedelta = timedelta(),
    **arguments: Any,
) -> Job:
    job = Job.objects.create(
        kind=kind,
        project_id=project_id,
        queue=queue,
        upload=upload,
        page=page,
        arguments=arguments,
        due_at=timezone.now() + after,
    )
    if not after:  # If the broker is down the message is lost. The sweeper sends another, as it does for later jobs.
        transaction.on_commit(lambda: wake(queue), robust=True)
    return job


def wake(queue: str) -> None:
    with current_app.producer_or_acquire() as producer:
        if producer.channel.queue_declare(queue).message_count < ENOUGH_MESSAGES:
            current_app.send_task(TASK_NAME, [queue], queue=queue, producer=producer, retry=False, ignore_result=True)


def sweep() -> None:
    for queue in _due().values_list("queue", flat=True).distinct():
        wake(queue)


def run_next(queue: str) -> bool:
    """Run one job, if any is due."""
    job = claim(queue)
    if job is not None:
        run(job)
    return job is not None


def due(queue: str) -> QuerySet[Job]:
    return _due().filter(queue=queue)


def unfinished(project_id: int, kind: str) -> QuerySet[Job]:
    return Job.objects.filter(project=project_id, kind=kind, state__in=UNFINISHED)


def report(job: Job, progress: float) -> None:
    """For a long job, which is stopped here if somebody has cancelled it."""
    if not _held(job).update(progress=progress):
        raise JobFailed("It was cancelled.")


def _end_of_lease() -> datetime:
    return timezone.now() + settings.JOB_LEASE


def _due() -> QuerySet[Job]:
    return Job.objects.filter(state__in=UNFINISHED, due_at__lte=timezone.now())


def _held(job: Job) -> QuerySet[Job]:
    """The job's row, while this attempt is still the current one."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt, state=JobState.RUNNING)


def claim(queue: str, **only: str) -> Job | None:
    """In order of pages, so that a volume's first page is read before its last is imported."""
    while job := due(queue).filter(**only).order_by(F("page_id").asc(nulls_first=True), "id").first():
        unclaimed = _due().filter(pk=job.pk, attempt=job.attempt)
        if job.attempt >= MAX_ATTEMPTS:
            error = job.error or f"The worker stopped {job.attempt} times while on this, perhaps for lack of memory."
            unclaimed.update(state=JobState.FAILED, error=error)
        elif unclaimed.update(state=JobState.RUNNING, attempt=job.attempt + 1, due_at=_end_of_lease(), error=""):
            job.attempt += 1
            return job
    return None


def run(job: Job) -> None:
    facts, started = {"job": job.pk, "kind": job.kind, "project": job.project_id, "attempt": job.attempt}, monotonic()
    try:
        with _lease_renewed(job):
            commit = _handlers[job.kind](job)
        worked = monotonic()
        with transaction.atomic():
            if _held(job).update(state=JobState.DONE):
                commit()
        seconds = {"seconds": round(monotonic() - started, 3), "storing_seconds": round(monotonic() - worked, 3)}
        log.info("Job %s is done", job, extra=facts | seconds)
    except JobFailed as failure:
        log.info("Job %s failed: %s", job, failure, extra=facts)
        _held(job).update(state=JobState.FAILED, due_at=timezone.now(), error=str(failure))
    except Exception as error:
        if outage := outage_of(error):  # It is no fault of the job's, which keeps its attempt and waits.
            log.warning("Job %s has to wait: %s", job, error, extra=facts)
            _put_off(job, job.attempt - 1, str(outage))
        else:
            log.exception("Attempt %d at job %s failed", job.attempt, job, extra=facts)
            _put_off(job, job.attempt, f"Medu met an error ({type(error).__name__}). The worker's log has the details.")


def _put_off(job: Job, attempt: int, why: str) -> None:
    later = timezone.now() + settings.JOB_LEASE / 6
    _held(job).update(state=JobState.WAITING, attempt=attempt, due_at=later, error=why)


@contextmanager
def _lease_renewed(job: Job) -> Iterator[None]:
    finished = Event()

    def renew() -> None:
        while not finished.wait(settings.JOB_LEASE.total_seconds() / 3):
            try:
                _held(job).update(due_at=_end_of_lease())
            except DatabaseError:
                log.exception("The lease of job %s was not renewed", job)
            finally:
                connection.close()

    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
