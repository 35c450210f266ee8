"""Making a release: its rows are frozen at once, and then a job writes it in each format."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from enum import StrEnum
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.text import slugify

from corpus import jobs
from corpus.access import require
from corpus.actions.people import lock_project
from corpus.errors import Refusal, Taken
from corpus.history import Act, action
from corpus.models import Action, Job, Project, Role
from corpus.models.jobs import UNFINISHED, JobState, Queue
from corpus.references import natural_key, tidy
from exports import vault
from exports.choosing import FILTERS, Choice
from exports.formats import FORMATS, Format
from exports.models import Release, ReleaseFile
from exports.source import Source
from exports.streams import encoded, to_json
from transcription.rows import Row

WRITE_FILE = "write_release_file"


class State(StrEnum):
    WRITING = "writing"
    KEPT = "kept"
    FAILED = "failed"


class File(NamedTuple):
    """How far one format of a release has come."""

    key: str
    state: State
    error: str = ""
    kept: ReleaseFile | None = None

    @property
    def title(self) -> str:
        return FORMATS[self.key].title if self.key in FORMATS else self.key


def make_release(act: Act, project: Project, name: str, description: str, filters: Mapping[str, Any]) -> int:
    """The rows come from one query, so they are those of one moment, and nobody's editing waits while they are read."""
    require(act.by, project.pk, Role.LEAD)
    name = tidy(name)
    if not Action.objects.filter(key=act.key).exists():
        _require_free(project, name)
    source, numbers = Choice(project, {key: filters[key] for key in FILTERS if key in filters}).source(), count()
    kept = vault.keep(project.pk, encoded(to_json(row) + "\n" for row, _ in zip(source.rows(), numbers, strict=False)))
    fields = {"description": description, "filters": source.filters, "rows": kept.path, "text_count": next(numbers)}
    return _record(act, project, name, source.at, **fields)


@action
def _record(act: Act, /, project: Project, name: str, at: datetime, **fields: Any) -> int:
    by = require(act.by, project.pk, Role.LEAD)
    lock_project(project.pk)
    _require_free(project, name)
    if not fields["text_count"]:
        raise Refusal("There is no verified text to release.")
    release = Release.objects.create(
        project=project, name=name, sort_key=natural_key(name), title=f"{project}, release {name}", created_by=by,
        created_at=at, **fields,
    )  # fmt: skip
    for each in FORMATS.values():
        if each.is_released:
            jobs.enqueue(WRITE_FILE, project.pk, Queue.LONG, release=release.pk, format=each.key)
    return act.created("release", release, "name", "filters", "text_count")


def named(project: Project, name: str) -> QuerySet[Release]:
    return Release.objects.filter(project=project, sort_key=natural_key(tidy(name)))


def _require_free(project: Project, name: str) -> None:
    if not name:
        raise Refusal("Give the release a name.")
    if taken := named(project, name).first():
        raise Taken(f"There is already a release “{taken}”. A release never changes, so choose another name.")


def source_of(release: Release) -> Source:
    return Source(
        release.project, partial(_rows, release), release.title, filters=release.filters, at=release.created_at
    )


def _rows(release: Release) -> Iterator[Row]:
    with vault.opened(str(release.rows)) as lines:
        yield from map(json.loads, lines)


def file_name(title: str, format: Format) -> str:
    return f"{slugify(title.replace('.', '-'), allow_unicode=True) or 'medu'}-{format.key}.{format.suffix}"


def jobs_of(release: Release) -> QuerySet[Job]:
    return Job.objects.filter(project=release.project_id, kind=WRITE_FILE, arguments__release=release.pk).order_by("id")


def files_of(release: Release) -> list[File]:
    """The formats that Medu had when the release was made. Jobs are read first: one that is done has its file."""
    files = {}
    for job in jobs_of(release):
        key, is_coming = job.arguments["format"], job.state in UNFINISHED
        files[key] = File(key, State.WRITING) if is_coming else File(key, State.FAILED, job.error)
    files |= {kept.format: File(kept.format, State.KEPT, kept=kept) for kept in release.files.all()}
    return list(files.values())


@action
def retry(act: Act, release: Release) -> int:
    require(act.by, release.project_id, Role.LEAD)
    for job in jobs_of(release).select_for_update().exclude(state__in=[*UNFINISHED, JobState.DONE]):
        act.change("retry", job, state=JobState.WAITING, attempt=0, error="")
    return release.pk


@jobs.handles(WRITE_FILE)
def write_file(job: Job) -> jobs.Commit:
    release, format = Release.objects.get(pk=job.arguments["release"]), FORMATS[job.arguments["format"]]
    try:
        kept = vault.keep(release.project_id, format.write(source_of(release)))
    except Refusal as refusal:
        raise jobs.JobFailed(str(refusal)) from refusal
    return ReleaseFile(
        project_id=release.project_id, release=release, format=format.key, name=file_name(release.title, format),
        media_type=format.media_type, size=kept.size, sha256=kept.sha256, gzipped=kept.path,
    ).save  # fmt: skip
