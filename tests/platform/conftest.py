"""One small cast: a project with a member in each role, an outsider, and a page that the machine has read."""

from dataclasses import replace
from itertools import count
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client

from corpus.actions import people
from corpus.history import Act
from corpus.models import Edition, Member, Page, Project, Role, Upload, User
from mdc.geometry import Box, Facing, Layout
from mdc.parser import parse
from mdc.tree import leaves, map_leaves
from transcription.actions import machine


class Person:
    """A user with a browser."""

    def __init__(self, name, project=None, role=None):
        self.user = User.objects.create_user(name, password="a long password")
        if project:
            Member.objects.create(project=project, user=self.user, role=role)
        self.client = self.new_client()

    def new_client(self):
        client = Client()
        client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        return client

    def get(self, path):
        response = self.client.get(f"/api/v1/{path}")
        assert response.status_code == 200, response.content
        return response.json()

    def post(self, path, expect=200, **body):
        response = self.client.post(f"/api/v1/{path}/", {"action": str(uuid4()), **body}, "application/json")
        assert response.status_code == expect, response.content
        return response.json() if expect < 300 else response.json()["error"]

    def draft(self, text):
        return self.get(f"drafts/{text['id']}/")

    def step(self, step, *texts, expect=200, **fields):
        """Takes the step on the texts as they now stand."""
        drafts = [self.draft(text) for text in texts]
        rows = [{name: draft[name] for name in ("id", "version", "machine_version")} | fields for draft in drafts]
        return self.post(f"pages/{drafts[0]['regions'][0]['page']}/{step}", expect, transcriptions=rows)

    def retype(self, text, mdc, expect=200):
        return self.post(f"drafts/{text['id']}/retype", expect, version=self.draft(text)["version"], mdc=mdc)

    def relabel(self, glyph, code, expect=200, **fields):
        return self.post(f"glyphs/{glyph['id']}/relabel", expect, version=glyph["version"], code=code, **fields)


def reading(mdc, left=0):
    """What the machine might make of a column, with a box for each sign."""
    numbers = count()
    text = map_leaves(parse(mdc), lambda leaf: replace(leaf, ref=next(numbers)))
    predictions = [
        {"kind": leaf.kind, "code": leaf.code, "confidence": 0.8, "typicality": 0.7, "candidates": [], "model": "test"}
        for leaf in leaves(text)
    ]
    boxes = [Box(left, 20 * index, left + 40, 20 * index + 18) for index in range(len(predictions))]
    return machine.Reading(Box(left, 0, left + 40, 900), Layout.COLUMN, Facing.RIGHT, text, boxes, predictions)


@pytest.fixture(autouse=True)
def cache_folder(settings, tmp_path):
    """Rows have the same ids from test to test, so no test may find another's tiles."""
    settings.CACHE_DIR = tmp_path / "cache"


@pytest.fixture
def project(db):
    return Project.objects.create(name="Coffins")


@pytest.fixture
def lead(project):
    return Person("lead", project, Role.LEAD)


@pytest.fixture
def reviewer(project):
    return Person("reviewer", project, Role.REVIEWER)


@pytest.fixture
def editor(project):
    return Person("editor", project, Role.EDITOR)


@pytest.fixture
def viewer(project):
    return Person("viewer", project, Role.VIEWER)


@pytest.fixture
def outsider(db):
    person = Person("outsider")
    people.create_project(Act(person.user), "Pyramids")
    return person


@pytest.fixture
def everybody(outsider, viewer, editor, reviewer, lead):
    return outsider, viewer, editor, reviewer, lead


@pytest.fixture
def edition(project):
    return Edition.objects.create(project=project, title="Coffin Texts", volume="III")


@pytest.fixture
def page(edition):
    upload = Upload.objects.create(project=edition.project, edition=edition, name="p.png", sha256="0", first_number=307)
    return Page.objects.create(
        project=edition.project, edition=edition, upload=upload, index=0, number=307, width=9000, height=1000
    )


@pytest.fixture
def read(page, editor):
    """Has the machine find another column on the page, and gives its draft."""
    lefts = count(0, 50)

    def read(mdc="M17*G43-N35:X1-A40", **citation):
        machine.propose_regions(Act(None), page, [reading(mdc, next(lefts))])
        text = editor.get(f"pages/{page.pk}/")["transcriptions"][-1]
        if citation:
            editor.step("cite", text, **citation)
        return editor.draft(text)

    return read


@pytest.fixture
def text(read):
    return read(spell="CT237", section="a", witness="G1T")


@pytest.fixture
def verify(editor, reviewer):
    def verify(*texts):
        editor.step("submit", *texts)
        reviewer.step("verify", *texts)
        return editor.draft(texts[0])

    return verify


@pytest.fixture
def committing(transactional_db):
    """For tests with threads. Emptying SQLite afterwards is a DELETE, which history's triggers would refuse."""
    yield
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            for (name,) in cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
                cursor.execute(f"DROP TRIGGER {name}")
