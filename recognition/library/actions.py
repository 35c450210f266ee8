"""What a lead does with models."""

from importlib.util import find_spec
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from corpus import jobs
from corpus.access import require
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Job, Project, Role
from corpus.models.jobs import UNFINISHED, JobState, Queue
from recognition.learning.jobs import catch_up
from recognition.library import shelf
from recognition.library.verified import FEWEST_PAGES, FEWEST_SIGNS, is_enough
from recognition.models import ModelChoice, TrainedModel

FINE_TUNE, UNPACK, TEACH, PRETRAINED = "fine_tune", "unpack_model", "teach_model", "pretrained_model"
MOST_BYTES = 2**30  # Of a file, and of what it unpacks to.
NO_TORCH = (
    "Fine-tuning needs torch, which is not installed. In Medu’s folder, run “./run train --help” once, which "
    "installs it, and start Medu again. With pip, install Medu’s extra “train”."
)


def has_torch() -> bool:
    return find_spec("torch") is not None


@action
def choose_model(act: Act, project: Project, source: str, address: str) -> int:
    """Unreviewed signs are then named again by it. What people have reviewed stays, and becomes its exemplars."""
    require(act.by, project.pk, Role.LEAD)
    lock_project(project.pk)
    if address not in [entry.address for entry in shelf.entries(project, source)]:
        raise Refusal("The project has no such model.")
    choice, _ = ModelChoice.objects.get_or_create(project=project, source=source)
    if address != choice.address:
        act.change("choose_model", choice, address=address, previous=choice.address)
        catch_up(project.pk)
    return project.pk


@action
def fine_tune(act: Act, project: Project, source: str, name: str) -> int:
    require(act.by, project.pk, Role.LEAD)
    if not is_enough(project, source):
        raise Refusal(f"Fine-tuning needs {FEWEST_SIGNS} verified signs, on {FEWEST_PAGES} pages or more.")
    return _begin(act, project, FINE_TUNE, source, name)


@action
def add_pretrained(act: Act, project: Project, source: str) -> int:
    require(act.by, project.pk, Role.LEAD)
    if project.is_egyptian:
        raise Refusal("A pretrained network knows no hieroglyphs. It is for a project in another script.")
    return _begin(act, project, PRETRAINED, source, "A pretrained network’s middle layers")


def import_file(act: Act, project: Project, source: str, name: str, file: "File[bytes]", holds: str) -> int:
    """A model that Medu exported, or a labelled set to teach to the one in use. The copying is in no transaction."""
    require(act.by, project.pk, Role.LEAD)
    if file.size > MOST_BYTES:
        raise Refusal(f"The file is over {MOST_BYTES // 2**20:,} MB.")
    path = default_storage.save(f"{project.pk}/{uuid4().hex}.zip", file)
    return _begin(
        act, project, UNPACK if holds == "model" else TEACH, source, name or (file.name or "")[:120], file=path
    )


@action
def cancel(act: Act, model: TrainedModel) -> int:
    """This also clears away one that has failed."""
    require(act.by, model.project_id, Role.LEAD)
    job = Job.objects.select_for_update().get(pk=model.job_id)
    if job.state not in (*UNFINISHED, JobState.FAILED):
        raise Refusal("It has already ended.")
    act.change("cancel", job, state=JobState.CANCELLED)
    return model.pk


@action
def finish(act: Act, model: TrainedModel, version: str, comparison: dict[str, object] | None) -> int:
    return act.change("train", model, version=version, comparison=comparison)


@action
def _begin(act: Act, project: Project, kind: str, source: str, name: str, file: str = "") -> int:
    base = shelf.address_in_use(project, source)
    job = jobs.enqueue(kind, project.pk, Queue.LONG, base=base, file=file)
    model = TrainedModel.objects.create(
        project=project, name=name, source=source, job=job, created_by=require(act.by, project.pk, Role.LEAD)
    )
    return act.created(kind, model, "name", "source")
