from io import BytesIO
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from corpus import jobs
from corpus.models import Event
from corpus.models.jobs import Queue
from transcription.models import Transcription


def zipped(files):
    archive = BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()


def png(width=40, height=200):
    file = BytesIO()
    Image.new("L", (width, height), 255).save(file, "PNG")
    return file.getvalue()


def work(kind=None):
    """Runs the jobs that are due, or only as many as there are of one kind, which then come first."""
    while (kind is None or jobs._due().filter(kind=kind).exists()) and any(jobs.run_next(queue) for queue in Queue):
        pass


def counts(result):
    return {
        counted["things"]: {outcome: n for outcome, n in counted.items() if n and outcome != "things"}
        for counted in result["report"]["counts"]
    }


def errors(result):
    assert result["state"] == "refused"
    return [(error["place"], error["cause"]) for error in result["report"]["errors"]]


def texts(*fields):
    rows = Transcription.objects.filter(is_deleted=False).order_by("section__order", "copy__witness__sort_key", "pk")
    return list(rows.values_list(*fields, flat=len(fields) == 1))


def history():
    """How much has happened to anything but imports themselves."""
    return Event.objects.exclude(subject_type="import").count()


class Importing:
    """A person's imports, through the API."""

    def __init__(self, person, project):
        self.person, self.project = person, project

    def preview(self, kind, files=None, **options):
        files = {"table.csv": files} if isinstance(files, str | bytes) else files or {}
        uploads = [SimpleUploadedFile(n, c.encode() if isinstance(c, str) else c) for n, c in files.items()]
        body = {"action": uuid4(), "kind": kind, "files": uploads, **options}
        response = self.person.client.post(f"/api/v1/projects/{self.project.pk}/imports/", body)
        assert response.status_code == 201, response.content
        return self.outcome(response.json())

    def confirm(self, previewed, **fields):
        assert previewed["state"] == "previewed", previewed
        return self.outcome(self.person.post(f"imports/{previewed['id']}/confirm", **fields))

    def outcome(self, started):
        work("run_import")
        return self.person.get(f"imports/{started['id']}/")

    def __call__(self, kind, files=None, overwrite=False, **options):
        done = self.confirm(self.preview(kind, files, **options), overwrite=overwrite)
        assert done["state"] == "done", done
        return done


@pytest.fixture
def bring(reviewer, project):
    return Importing(reviewer, project)
