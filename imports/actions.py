"""Bringing files, confirming their preview, and discarding them."""

import shutil
from collections.abc import Mapping, Sequence
from functools import partial

from django.core.files import File
from django.db import transaction

from corpus import jobs
from corpus.access import require
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Job, Project
from corpus.models.jobs import UNFINISHED, JobState, Queue
from corpus.storage import DurableStorage
from imports.importer import Importer
from imports.importers import IMPORTERS
from imports.models import Import, ImportState

RUN_IMPORT = "run_import"
QUICK_BYTES = 100_000  # Files up to this size take a second or two, and so may share the queue that people wait on.


def bring(
    act: Act, project: Project, importer: Importer, files: Sequence["File[bytes]"], given: Mapping[str, str]
) -> int:
    """Keep the files, and queue their preview. They are copied before the transaction opens."""
    by = require(act.by, project.pk, importer.role)
    options = importer.checked_options(given, has_files=bool(files))
    row = Import(project=project, kind=importer.name, files=[file.name for file in files], options=options, by=by)
    try:
        for number, file in enumerate(files):
            DurableStorage(row.folder).save(str(number), file)
        return _add(act, row)
    finally:
        if not row.pk:  # A row that was saved keeps them even after an error, as its commit may have gone through.
            remove_files(row)


@action
def _add(act: Act, row: Import) -> int:
    row.save()
    act.created("create", row, "kind", "files", "options")
    return _queue(act, row, ImportState.CHECKING)


@action
def check_again(act: Act, row: Import) -> int:
    row = _locked(act, row)
    if row.is_busy:
        raise Refusal("This import is under way.")
    return _queue(act, row, ImportState.CHECKING, overwrite=False)


@action
def confirm(act: Act, row: Import, *, overwrite: bool) -> int:
    row = _locked(act, row)
    if row.state != ImportState.PREVIEWED:
        raise Refusal("Only an import whose preview has no errors can be confirmed.")
    return _queue(act, row, ImportState.IMPORTING, overwrite=overwrite, by_id=act.by and act.by.pk)


@action
def discard(act: Act, row: Import) -> int:
    """This also stops one that is under way. The job's row is taken first, as its worker takes it."""
    Job.objects.filter(pk=row.job_id or 0, state__in=UNFINISHED).update(state=JobState.CANCELLED)
    row = _locked(act, row)
    transaction.on_commit(partial(remove_files, row))
    return act.change("discard", row, state=ImportState.DISCARDED)


def remove_files(row: Import) -> None:
    shutil.rmtree(row.folder, ignore_errors=True)


def _locked(act: Act, row: Import) -> Import:
    require(act.by, row.project_id, IMPORTERS[row.kind].role)
    row = Import.objects.select_for_update(no_key=True).get(pk=row.pk)
    if not row.is_open:
        raise Refusal(f"This has already been {row.get_state_display().lower()}.")
    return row


def _queue(act: Act, row: Import, state: ImportState, **values: object) -> int:
    size = sum(path.stat().st_size for path in row.folder.glob("*"))
    has_archive = any(name.lower().endswith(".zip") for name in row.files)
    is_quick = IMPORTERS[row.kind].needs_files and size <= QUICK_BYTES and not has_archive
    job = jobs.enqueue(RUN_IMPORT, row.project_id, Queue.NOW if is_quick else Queue.BULK, import_id=row.pk)
    return act.change(state.value, row, state=state, job_id=job.pk, **values)
