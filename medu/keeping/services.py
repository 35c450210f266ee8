"""Checks what Medu needs in order to work. Each check yields what is wrong, and what to do about it."""

import shutil
import tempfile
from collections.abc import Iterator
from datetime import timedelta

from celery import current_app
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Count
from django.utils import timezone
from kombu.exceptions import OperationalError

from corpus.models import Job
from corpus.models.jobs import JobState
from medu import pulse
from medu.keeping import upgrades

LEAST_ROOM = 2**29  # Bytes.
OVERDUE = timedelta(minutes=2)


def database() -> Iterator[str]:
    try:
        if upgrades.is_ahead():
            yield "A newer Medu has upgraded the database. Install that version again."
        elif upgrades.is_behind():
            yield "The database is not up to date. Start `medu serve`, which migrates it."
    except DatabaseError as error:
        connection.close()
        yield f"The database cannot be reached. Start it, or mend DATABASE_URL. It said: {str(error).strip()}"


def queue() -> Iterator[str]:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError as error:
        yield f"The queue cannot be reached, so jobs wait. Start Redis, or mend REDIS_URL. It said: {error}"


def storage() -> Iterator[str]:
    try:
        with tempfile.TemporaryFile(dir=settings.MEDIA_ROOT) as file:
            file.write(b"medu")
    except OSError as error:
        yield f"Nothing can be written in {settings.DATA_DIR} ({error.strerror}). Make room, or mend its permissions."


def room() -> Iterator[str]:
    if (free := shutil.disk_usage(settings.DATA_DIR).free) < LEAST_ROOM:
        yield f"Only {free // 2**20} MB are free in {settings.DATA_DIR}. Make room before the next upload."


def workers() -> Iterator[str]:
    if not pulse.is_beating("*"):
        yield "No workers are running. Start `medu serve`, or `medu worker` beside a server that has --no-workers."
        return
    overdue = Job.objects.filter(state=JobState.WAITING, due_at__lt=timezone.now() - OVERDUE)
    busy = Job.objects.filter(state=JobState.RUNNING, due_at__gt=timezone.now()).values("queue")
    for name, count in overdue.exclude(queue__in=busy).values_list("queue").annotate(Count("id")):
        yield f"{count:,} jobs wait in the queue “{name}”, and no worker takes them. Restart the workers."


def failures() -> Iterator[str]:
    failed = Job.objects.filter(state=JobState.FAILED, upload__isnull=False)
    for title, error, count in failed.values_list("upload__edition__title", "error").annotate(Count("id"))[:10]:
        yield f"{count:,} of the jobs of “{title}” failed: {error} Try them again, or dismiss them, on its screen."
