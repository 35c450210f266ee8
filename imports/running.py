"""Reads an import's files, and carries it out: in a worker, or in the command's own process."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction

from corpus import jobs
from corpus.access import require
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Job
from imports import actions
from imports.importer import Order, Plan
from imports.importers import IMPORTERS
from imports.models import Import, ImportState
from imports.reading.sources import Source, unpacked
from imports.report import Report


@jobs.handles(actions.RUN_IMPORT)
def run_import(job: Job) -> jobs.Commit:
    row = Import.objects.get(pk=job.arguments["import_id"])
    if row.job_id != job.pk or not row.is_open:
        return lambda: None
    files = [Source(name, row.folder / str(number)) for number, name in enumerate(row.files)]
    report, plan = prepare(row, files, lambda share: Job.objects.filter(pk=job.pk).update(progress=share))
    return partial(finish, row, report, plan)


def prepare(row: Import, files: Sequence[Source], progress: Callable[[float], object]) -> tuple[Report, Plan | None]:
    """The slow part, with a plan if it is to be carried out.

    The files are read afresh for the import itself, since the project may have changed since the preview.
    """
    report, plan = Report(overwrite=row.overwrite), None
    with report.checking(str(row)), unpacked(files) as sources:
        order = Order(row.project, sources, row.options, row.folder, progress)
        planned = IMPORTERS[row.kind].plan(order, report)
        if row.state == ImportState.IMPORTING and not report.has_errors and _is_as_previewed(row, report):
            planned.gather()
            plan = planned
    return report, plan


def _is_as_previewed(row: Import, report: Report) -> bool:
    """Leave to overwrite covers only what the preview listed."""
    if row.overwrite and row.report and row.report["contested"] != report.contested:
        report.error(str(row), "Somebody has worked on these since the preview. Check the import again.")
    return not report.has_errors


@transaction.atomic
def finish(row: Import, report: Report, plan: Plan | None) -> dict[str, Any]:
    if plan:
        with report.checking(str(row)):
            _apply(Act(row.by), row, plan)
    row.report = report.as_json()
    row.state = ImportState.REFUSED if report.has_errors else ImportState.DONE if plan else ImportState.PREVIEWED
    row.save()
    if row.state == ImportState.DONE:
        transaction.on_commit(partial(actions.remove_files, row))
    return report.as_json()


@action
def _apply(act: Act, row: Import, plan: Plan) -> int:
    require(act.by, row.project_id, IMPORTERS[row.kind].role)
    lock_project(row.project_id)
    try:
        plan.apply(act)
    except IntegrityError as error:
        raise Refusal("Somebody has added some of the same things meanwhile. Check the import again.") from error
    return row.project_id
