"""Questions that take a worker to answer. An answer is kept until review has changed what it rests on."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from corpus import jobs
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Fields
from corpus.models import Job, Project, User
from corpus.models.jobs import UNFINISHED, JobState, Queue
from recognition.models import Finding, Learning

FIND = "find"
REPORT, MAP, MISLABELLED, PICTURE, LABELLED_SET = "report", "map", "mislabelled", "picture", "labelled_set"
# Each kind's function, which only a worker imports, and its queue.
KINDS = {
    REPORT: ("recognition.insight.report.report", Queue.BULK),
    MAP: ("recognition.insight.sign_map.sign_map", Queue.BULK),
    MISLABELLED: ("recognition.insight.mislabelled.mislabelled", Queue.BULK),
    PICTURE: ("recognition.insight.pictures.search", Queue.NOW),
    LABELLED_SET: ("recognition.library.labelled_sets.write_set", Queue.LONG),
}
FRESH = timedelta(seconds=5)  # So that a screen comes to rest while people go on reviewing.
FORGOTTEN = timedelta(days=7)
MOST_WAITING, MOST_PICTURE_BYTES = 20, 20 * 2**20


def ask(project: Project, kind: str, **arguments: object) -> Finding:
    key = hashlib.sha256(json.dumps(arguments, sort_keys=True).encode()).hexdigest()
    stamp = Learning.objects.filter(project=project).values_list("stamp", flat=True).first()
    known = Finding.objects.filter(project=project, kind=kind, key=key).select_related("job").first()
    if known and (is_working(known) or timezone.now() - (known.answered_at or known.job.due_at) < FRESH):
        return known
    is_current = known and known.state == JobState.DONE and known.stamp == stamp
    if known and is_current and (kind != LABELLED_SET or file_of(known).exists()):
        return known
    return _queued(project, kind, key, {"arguments": arguments, "stamp": stamp})


def search_by_picture(project: Project, user: User, picture: "File[bytes]", source: str) -> Finding:
    """Each person's last search is kept."""
    if picture.size > MOST_PICTURE_BYTES:
        raise Refusal(f"The picture is over {MOST_PICTURE_BYTES // 2**20} MB. Cut it down to the one sign.")
    return _queued(
        project, PICTURE, str(user.pk), {"arguments": {"source": source}, "picture": picture.read(), "answer": None}
    )


def is_working(finding: Finding) -> bool:
    return finding.job.state in UNFINISHED


def file_of(finding: Finding) -> Path:
    return Path(settings.CACHE_DIR, "findings", f"{finding.project_id}-{finding.key}.zip")


@transaction.atomic
def _queued(project: Project, kind: str, key: str, values: Fields) -> Finding:
    lock_project(project.pk)
    own = Finding.objects.filter(project=project)
    if own.filter(job__state__in=UNFINISHED).count() >= MOST_WAITING:
        raise Refusal("The workers have many of this project’s questions to answer first. Try again in a minute.")
    own.filter(answered_at__lt=timezone.now() - FORGOTTEN).delete()
    job = jobs.enqueue(FIND, project.pk, KINDS[kind][1])
    return own.update_or_create(project=project, kind=kind, key=key, defaults=values | {"job": job, "error": ""})[0]


@jobs.handles(FIND)
def find(job: Job) -> jobs.Commit:
    asked = Finding.objects.filter(job=job)
    if not (finding := asked.first()):  # It has been asked again since.
        return lambda: None
    work: Callable[..., Fields] = import_string(KINDS[finding.kind][0])
    try:
        answer = work(finding, **finding.arguments)
    except jobs.JobFailed as failure:  # It concerns the asker alone, and is no failed job for a lead to see to.
        return partial(asked.update, answer=None, error=str(failure), answered_at=timezone.now())
    return lambda: asked.update(answer=answer, answered_at=timezone.now())
