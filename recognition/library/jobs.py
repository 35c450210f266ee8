"""The jobs that make a project's models. They have a queue of their own, so pages are read meanwhile."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction

from corpus import jobs
from corpus.history import Act, Fields
from corpus.models import Job
from recognition.library import actions
from recognition.models import TrainedModel

Maker = Callable[[TrainedModel, Job], Fields | None]  # Fills the model's folder, and may return a comparison.


def makes(kind: str) -> Callable[[Maker], jobs.Handler]:
    return lambda make: jobs.handles(kind)(partial(_run, make))


def _run(make: Maker, job: Job) -> jobs.Commit:
    from recognition.engine.model import Model

    model = TrainedModel.objects.get(job=job)
    model.folder.mkdir(parents=True, exist_ok=True)
    try:
        comparison = make(model, job)
    except (jobs.JobFailed, ValueError) as error:
        shutil.rmtree(model.folder)
        _drop_file(job)
        raise jobs.JobFailed(str(error)) from error
    version = Model(model.folder).version

    def commit() -> None:
        actions.finish(Act(None), model, version, comparison)
        transaction.on_commit(partial(_drop_file, job))

    return commit


def _drop_file(job: Job) -> None:
    if job.arguments["file"]:
        default_storage.delete(job.arguments["file"])


@makes(actions.FINE_TUNE)
def fine_tune(model: TrainedModel, job: Job) -> Fields:
    if not actions.has_torch():
        raise jobs.JobFailed(actions.NO_TORCH)
    from recognition.library.tuning import tune

    os.nice(10)  # This queue's worker has a new process for each job.
    return tune(model, job.arguments["base"], partial(jobs.report, job))


@makes(actions.UNPACK)
def unpack(model: TrainedModel, job: Job) -> None:
    from recognition.library.packing import unpack_model

    unpack_model(Path(default_storage.path(job.arguments["file"])), model)


@makes(actions.TEACH)
def teach(model: TrainedModel, job: Job) -> None:
    from recognition.library.teaching import teach_set

    teach_set(
        Path(default_storage.path(job.arguments["file"])), model, job.arguments["base"], partial(jobs.report, job)
    )


@makes(actions.PRETRAINED)
def pretrained(model: TrainedModel, _job: Job) -> None:
    from recognition.engine.contract import Source
    from recognition.training.pretrained.features import make_model

    make_model(model.folder, settings.RESNET_WEIGHTS, Source(model.source))
