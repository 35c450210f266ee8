"""One person in a project of their own, with the workers' jobs run in turn."""

from collections.abc import Mapping
from pathlib import Path
from uuid import uuid4

from django.core.files.base import ContentFile
from django.utils import timezone

from corpus import jobs
from corpus.actions import editions, people
from corpus.history import Act
from corpus.models import Edition, Job, Page, Project, Script, User
from corpus.models.jobs import JobState, Queue
from transcription.actions import glyphs
from transcription.models import Glyph

Curves = dict[str, list[tuple[int, float]]]  # By name: signs reviewed, and the percentage of errors then.


class Reviewer:
    def __init__(self, script: Script = Script.EGYPTIAN) -> None:
        self.user = User.objects.create_user(uuid4().hex)
        self.project = Project.objects.get(pk=people.create_project(self.act, "Benchmark", script))
        self.edition = Edition.objects.get(pk=editions.create_edition(self.act, self.project, "Edition"))

    @property
    def act(self) -> Act:
        return Act(self.user)

    def upload(self, image: Path) -> Page:
        """The page is imported, but not read."""
        editions.upload_files(
            self.act, self.edition, [ContentFile(image.read_bytes(), image.name)], editions.Numbering()
        )
        work(without=editions.READ_PAGE)
        return self.edition.pages.latest("pk")

    def review(self, truth: Mapping[int, str]) -> None:
        self.settle(truth)
        work()

    def settle(self, truth: Mapping[int, str]) -> None:
        """Accept or correct each glyph."""
        for pk, glyph in Glyph.objects.in_bulk(truth).items():
            if glyph.code == truth[pk]:
                glyphs.accept_glyph(self.act, glyph, seen_code=glyph.code)
            else:
                glyphs.relabel_glyph(self.act, glyph, truth[pk], seen_version=glyph.version)


def work(without: str = "") -> None:
    while True:
        Job.objects.filter(kind=without).delete()
        Job.objects.filter(state=JobState.WAITING, attempt=0).update(due_at=timezone.now())
        if not any(jobs.run_next(queue) for queue in Queue):
            break
    if stuck := Job.objects.exclude(state=JobState.DONE).first():
        raise RuntimeError(f"{stuck}: {stuck.error}")


def readings(truth: Mapping[int, str]) -> dict[int, str]:
    return dict(Glyph.objects.filter(pk__in=list(truth)).values_list("pk", "code"))
