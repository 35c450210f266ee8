"""The sample page, really read, with jobs run in this process."""

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from corpus import jobs
from corpus.actions import editions
from corpus.history import Act
from corpus.models import Edition, Job, Page
from corpus.models.jobs import Queue
from recognition.engine.reader import Reader
from transcription.models import Glyph

_READINGS = {}


@pytest.fixture(autouse=True)
def read_once(monkeypatch):
    """Every page here is the sample, so each model need find its signs only once."""
    read_page = Reader.read_page

    def remembered(reader, pixels):
        if reader.model.version not in _READINGS:
            _READINGS[reader.model.version] = read_page(reader, pixels)
        return _READINGS[reader.model.version]

    monkeypatch.setattr(Reader, "read_page", remembered)


@pytest.fixture(autouse=True)
def models_folder(settings, tmp_path):
    settings.MODELS_DIR = tmp_path / "models"


@pytest.fixture
def work(django_capture_on_commit_callbacks):
    def work():
        for _ in range(200):
            Job.objects.filter(state="waiting", attempt=0).update(due_at=timezone.now())
            with django_capture_on_commit_callbacks(execute=True):
                if not any(jobs.run_next(queue) for queue in Queue):
                    assert list(Job.objects.filter(state__in=["waiting", "running"]).values_list("kind", "error")) == []
                    return
        pytest.fail("The jobs never come to an end.")

    return work


@pytest.fixture
def upload(sample_png, work):
    def upload(person, edition=None):
        project = person.user.memberships.get().project
        edition = edition or Edition.objects.create(project=project, title="Another")
        file = ContentFile(sample_png + bytes(Page.objects.count()), "sample.png")
        editions.upload_files(Act(person.user), edition, [file], editions.Numbering())
        work()
        return Page.objects.latest("pk")

    return upload


@pytest.fixture
def sample(upload, editor, edition):
    return upload(editor, edition)


def glyphs(page, code=None):
    own = Glyph.objects.filter(region__page=page, is_deleted=False).order_by("pk")
    return list(own.filter(code=code) if code else own)


def relabel(person, glyph, code, **fields):
    glyph.refresh_from_db()
    return person.relabel({"id": glyph.pk, "version": glyph.version}, code, **fields)


def accept(person, *own):
    for glyph in own:
        person.post(f"glyphs/{glyph.pk}/accept", code=glyph.code)


def teach(person, glyph, code="US1X1"):
    """A code that the model has no class for."""
    return relabel(person, glyph, code)


@pytest.fixture
def verify_page(editor, verify):
    def verify_page(page):
        texts = editor.get(f"pages/{page.pk}/")["transcriptions"]
        for number, text in enumerate(texts):
            editor.step("cite", text, spell="CT1", section=f"col. {page.pk}", witness=f"W{number}")
        verify(*texts)

    return verify_page
