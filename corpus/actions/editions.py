"""Editions, uploads, pages and their printed numbers."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.files import File

from corpus import jobs
from corpus.access import require
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Edition, Job, Page, Project, Role, Upload
from corpus.models.jobs import JobState, Queue
from corpus.references import natural_key

OPEN_UPLOAD, IMPORT_PAGE, READ_PAGE = "open_upload", "import_page", "read_page"


@dataclass(frozen=True)
class Numbering:
    """A batch's first printed number, and how many leaves come before the one that bears it."""

    first_number: int | None = None
    unnumbered_leaves: int = 0


@action
def create_edition(act: Act, /, project: Project, title: str, **details: str) -> int:
    """The details are its volume and source."""
    require(act.by, project.pk, Role.EDITOR)
    edition = Edition.objects.create(project=project, title=title, **details)
    return act.created("create", edition, "title", "volume", "source")


def edition_called(act: Act, project: Project, title: str, volume: str = "") -> Edition:
    """Within an action that holds the project's lock. It is made if there is none."""
    editions = Edition.objects.filter(project=project, title=title, volume=volume)
    return editions.first() or editions.get(pk=create_edition(act, project, title, volume=volume))


def upload_files(act: Act, edition: Edition, files: Sequence["File[bytes]"], numbering: Numbering) -> list[str]:
    """Keep the files, in the natural order of their names, and queue them. Returns the names of those kept before.

    Files are copied before the transaction opens, so that a large one never holds up an editor.
    """
    require(act.by, edition.project_id, Role.EDITOR)
    known = set(edition.uploads.values_list("sha256", flat=True))
    uploads, repeats = [], []
    for file in sorted(files, key=lambda file: natural_key(file.name or "")):
        digest = hashlib.sha256()
        for chunk in file.chunks():
            digest.update(chunk)
        upload = Upload(
            project=edition.project, edition=edition, name=(file.name or "")[:255], sha256=digest.hexdigest()
        )
        if upload.sha256 in known:
            repeats.append(upload.name)
            continue
        known.add(upload.sha256)
        upload.file.save(upload.name, file, save=False)
        uploads.append(upload)
    if uploads:
        uploads[0].first_number, uploads[0].unnumbered_leaves = numbering.first_number, numbering.unnumbered_leaves
    add_uploads(act, edition, uploads)
    return repeats


@action
def add_uploads(act: Act, edition: Edition, uploads: Sequence[Upload]) -> int:
    """Their files are stored already. One whose content the edition has is passed over, and stays unsaved."""
    known = set(_locked(edition).uploads.values_list("sha256", flat=True))
    for upload in (upload for upload in uploads if upload.sha256 not in known):
        known.add(upload.sha256)
        upload.save()
        act.created("upload", upload, "name", "sha256", "first_number", "unnumbered_leaves")
        jobs.enqueue(OPEN_UPLOAD, edition.project_id, Queue.BULK, upload=upload)
    return edition.pk


@action
def add_pages(act: Act, upload: Upload, count: int) -> int:
    edition = _locked(upload.edition)
    pages = [Page(project_id=upload.project_id, edition=edition, upload=upload, index=index) for index in range(count)]
    for page in Page.objects.bulk_create(pages):
        jobs.enqueue(IMPORT_PAGE, page.project_id, Queue.BULK, upload=upload, page=page)
    _renumber(edition)
    act.event("open", upload, None, {"pages": count}).save()
    return upload.pk


@action
def finish_import(act: Act, page: Page, width: int, height: int) -> int:
    if not page.is_imported:
        jobs.enqueue(READ_PAGE, page.project_id, Queue.BULK, upload=page.upload, page=page)
    return act.change("import", page, width=width, height=height)


@action
def describe_edition(act: Act, /, edition: Edition, **details: str) -> int:
    require(act.by, edition.project_id, Role.EDITOR)
    return act.change("describe", _locked(edition), **details)


@action
def set_removed(act: Act, page: Page, *, is_removed: bool) -> int:
    """A removed page takes no number, so the later ones move up."""
    require(act.by, page.project_id, Role.EDITOR)
    edition = _locked(page.edition)
    act.change("remove" if is_removed else "bring_back", Page.objects.get(pk=page.pk), is_removed=is_removed)
    _renumber(edition)
    if not is_removed and page.is_imported:  # It may have been removed before it was read.
        jobs.enqueue(READ_PAGE, page.project_id, Queue.BULK, upload=page.upload, page=page)
    return page.pk


def restore_tiles(page: Page) -> None:
    """Tiles are a cache: if they have been deleted, have them made again."""
    if (
        page.is_imported
        and not page.tiles_folder.exists()
        and not page.jobs.filter(kind=IMPORT_PAGE).exclude(state=JobState.DONE)
    ):
        jobs.enqueue(IMPORT_PAGE, page.project_id, Queue.NOW, upload=page.upload, page=page)


@action
def number_page(act: Act, page: Page, number: int | None) -> int:
    """Fix the page's printed number, or with None say that it has none. Later pages count on from it."""
    require(act.by, page.project_id, Role.EDITOR)
    edition = _locked(page.edition)
    page.refresh_from_db()
    act.change(
        "number", page, number=number, numbering=Page.Numbering.UNNUMBERED if number is None else Page.Numbering.FIXED
    )
    _renumber(edition)
    return page.pk


@action
def retry_job(act: Act, job: Job) -> int:
    return act.change("retry", _failed(act, job), state=JobState.WAITING, attempt=0, error="")


@action
def dismiss_job(act: Act, job: Job) -> int:
    return act.change("dismiss", _failed(act, job), state=JobState.DISMISSED)


def _failed(act: Act, job: Job) -> Job:
    require(act.by, job.project_id, Role.EDITOR)
    job = Job.objects.select_for_update().get(pk=job.pk)
    if job.state != JobState.FAILED:
        raise Refusal("Somebody has already seen to this.")
    return job


def _locked(edition: Edition) -> Edition:
    return Edition.objects.select_for_update(no_key=True).get(pk=edition.pk)


def _renumber(edition: Edition) -> None:
    following: int | None = None
    to_skip, changed = 0, []
    for upload in edition.uploads.prefetch_related("pages"):
        following = following if upload.first_number is None else upload.first_number
        to_skip += upload.unnumbered_leaves
        for page in (page for page in upload.pages.all() if not page.is_removed):
            if page.numbering == Page.Numbering.FIXED:
                following, to_skip = page.number, 0
            number = None if to_skip or page.numbering == Page.Numbering.UNNUMBERED else following
            to_skip = max(to_skip - 1, 0)
            following = following if number is None else number + 1
            if page.number != number:
                page.number = number
                changed.append(page)
    Page.objects.bulk_update(changed, ["number"], batch_size=500)
