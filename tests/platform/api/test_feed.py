import csv
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from io import StringIO
from pathlib import Path
from random import Random
from threading import Event
from uuid import uuid4

import pytest
from django.db import IntegrityError, connection, transaction

from corpus.actions import catalogue
from corpus.history import Act
from corpus.models import Role, Witness
from mdc.spreadsheets import from_text
from tests.platform.conftest import Person
from tests.platform.test_concurrency import together
from transcription.actions import workflow
from transcription.models import Change, Transcription


def exported(person, project):
    download = person.client.get(f"/api/v1/projects/{project.pk}/exports/mortexvar/").getvalue().decode("utf-8-sig")
    rows = csv.DictReader(StringIO(download, newline=""))
    return {int(row["id"]): {name: from_text(cell) for name, cell in row.items()} for row in rows}


def as_cells(rows):
    return {row["id"]: {name: "" if value is None else str(value) for name, value in row.items()} for row in rows}


class Follower:
    """Keeps a copy, and checks that each change is the next one and starts from the row that it has."""

    def __init__(self, person, project):
        self.person, self.project, self.after, self.rows = person, project, 0, {}

    def catch_up(self):
        kinds = []
        while changes := self.person.get(f"projects/{self.project.pk}/changes/?after={self.after}&page_size=5")[
            "results"
        ]:
            for change in changes:
                old = self.rows.pop(change["id"], None)
                assert change["number"] == self.after + 1
                assert change["old_keys"] == (old and {name: old[name] for name in change["old_keys"]})
                assert change["row"] != old
                self.rows |= {change["id"]: change["row"]} if change["row"] else {}
                self.after = change["number"]
                kinds.append(change["kind"])
        return kinds

    def news(self):
        kinds = self.catch_up()
        assert as_cells(self.rows.values()) == exported(self.person, self.project)
        return kinds


@pytest.fixture
def follower(viewer, project, with_token):
    return Follower(with_token(viewer), project)


def test_verifying_and_withdrawing_are_changes_and_work_in_progress_is_none(follower, editor, reviewer, text, verify):
    editor.step("cite", text, spell="CT237", section="b", witness="G1T")
    assert follower.news() == []
    verify(text)
    assert follower.news() == ["verified"]
    editor.retype(text, "A1")
    assert follower.news() == []
    verify(text)
    reviewer.step("withdraw", text)
    assert (follower.news(), follower.rows) == (["verified", "withdrawn"], {})


def test_every_way_to_change_a_row_is_a_change_and_so_is_undoing_it(follower, reviewer, project, page, read, verify):
    first, second = (read(spell="CT237", section=letter, witness="G1T") for letter in "ab")
    verify(first, second)
    follower.news()
    witness, cited = f"witnesses/{Witness.objects.get().pk}/describe", {"spell": "CT237", "witness": "G1T"}

    def do(path, **body):
        action, seen = str(uuid4()), {"id": first["id"], "version": reviewer.draft(first)["version"]}
        reviewer.post(path, action=action, **seen, **body, transcriptions=[seen | body])
        return action

    for path, body, kinds in [
        (f"pages/{page.pk}/cite", cited | {"section": "c"}, ["rekeyed"]),
        (f"drafts/{first['id']}/move_column", {"witness": "G2T", "copy": "b"}, ["rekeyed"] * 2),
        (f"drafts/{first['id']}/gloss", {"transliteration": "=f", "translation": 'a, "b"\nc'}, ["amended"]),
    ]:
        action = do(path, **body)
        assert follower.news() == kinds
        reviewer.post(f"projects/{project.pk}/drafts/undo", target=action)
        assert follower.news() == kinds
    for path, body, kinds in [
        (f"pages/{page.pk}/cite", cited | {"section": "a", "position": "lid"}, ["amended"] * 2),
        (witness, {"support": "mask"}, ["amended"] * 2),
        (witness, {"siglum": "G9T"}, ["rekeyed"] * 2),
        (witness, {"dating": "Dynasty XI"}, []),
    ]:
        do(path, **body)
        assert follower.news() == kinds


def test_a_refused_or_repeated_action_leaves_no_change(follower, editor, reviewer, page, read, text):
    editor.step("submit", text)
    reviewer.step("verify", text, read(), expect=400)
    body = {"action": str(uuid4()), "transcriptions": [editor.draft(text)]}
    for _ in range(2):
        reviewer.post(f"pages/{page.pk}/verify", **body)
    assert follower.news() == ["verified"]
    with pytest.raises(IntegrityError, match="history cannot be changed"), transaction.atomic():
        Change.objects.all().delete()


def test_a_client_that_is_ahead_of_the_feed_is_told_to_start_again(viewer, project):
    response = viewer.client.get(f"/api/v1/projects/{project.pk}/changes/?after=7")
    assert (response.status_code, "from 0" in response.json()["error"]["message"]) == (409, True)


def test_a_client_that_follows_concurrent_verification_ends_with_the_export(committing, follower, project, read):
    size, rounds = (6, 6) if connection.vendor == "postgresql" else (3, 4)
    team = [Person(f"reviewer{number}", project, Role.REVIEWER) for number in range(size)]
    texts = [read("N35", spell="CT1", section=f"I {number} a", witness=f"B{number % 2}C") for number in range(2 * size)]
    steps, witnesses, working = (
        f"projects/{project.pk}/drafts",
        [*Witness.objects.values_list("pk", flat=True)],
        [*team],
    )

    def work(person):
        number, rng = team.index(person), Random(person.user.username)
        submitter, own = Person(f"editor{number}", project, Role.EDITOR), texts[2 * number : 2 * number + 2]
        for turn in range(rounds):
            drafts = [submitter.retype(text, f"A{turn + 1}") for text in own]
            drafts = submitter.post(f"{steps}/submit", transcriptions=drafts)
            seen = [rng.choice(person.post(f"{steps}/verify", transcriptions=drafts))]
            name = f"X{number}.{turn}"
            path, body = rng.choice([
                (f"{steps}/withdraw", {"transcriptions": seen}),
                (f"{steps}/cite", {"transcriptions": [seen[0] | {"section": name, "witness": f"B{turn % 2}C"}]}),
                (f"drafts/{seen[0]['id']}/gloss", seen[0] | {"transliteration": "=f", "translation": name}),
                (f"witnesses/{rng.choice(witnesses)}/describe", {rng.choice(["siglum", "support"]): name}),
            ])  # fmt: skip
            person.post(path, **body)

    def take_part(person):
        if person is follower:
            while working:
                follower.catch_up()
                Event().wait(0.02)
            return
        try:
            work(person)
        finally:
            working.remove(person)

    together(take_part, [follower, *team])
    assert follower.after > 0, "It must have followed while they worked."
    follower.news()
    assert follower.after >= 2 * size * rounds


def test_a_witness_renamed_during_a_slow_verification_reaches_its_row(committing, follower, editor, reviewer, text):
    """The verification starts first and commits last, which is what a cursor on ids or times would miss."""
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time.")
    editor.step("submit", text)
    seen, witness = {text["id"]: editor.draft(text)["version"]}, Witness.objects.get()
    verified, renamed = Event(), Event()

    def verify_slowly():
        with transaction.atomic():
            workflow.verify(Act(reviewer.user), seen)
            verified.set()
            assert not renamed.wait(0.3), "The renaming must wait its turn in the feed."

    def rename():
        verified.wait(30)
        catalogue.describe_witness(Act(reviewer.user), witness, siglum="G9T")
        renamed.set()

    together(lambda task: task(), [verify_slowly, rename])
    assert follower.news() == ["verified", "rekeyed"]


def test_a_witness_is_renamed_without_waiting_for_a_text_that_is_being_published(committing, reviewer, text, verify):
    """The publisher is about to wait for the feed, so the two would deadlock."""
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time.")
    verify(text)
    held, renamed = Event(), Event()

    def publish():
        with transaction.atomic():
            Transcription.objects.update(published=None, status="in_review")
            held.set()
            assert renamed.wait(20)

    def rename():
        held.wait(30)
        catalogue.describe_witness(Act(reviewer.user), Witness.objects.get(), siglum="G9T")
        renamed.set()

    together(lambda task: task(), [publish, rename])


def test_the_client_in_the_docs_keeps_a_copy_in_step(
    committing, live_server, follower, reviewer, project, read, verify, tmp_path
):
    client = re.search(r"```python\n(.*?)```", (Path(__file__).parents[3] / "docs/api.md").read_text(), re.DOTALL)[1]
    assert len(client.splitlines()) <= 20

    def copy():
        feed, file = f"{live_server.url}/api/v1/projects/{project.pk}/changes/", tmp_path / "copy.sqlite3"
        token = {"MEDU_TOKEN": follower.person.token["secret"]}
        subprocess.run([sys.executable, "-c", client, feed, file], env=token, check=True, timeout=60)
        with closing(sqlite3.connect(file)) as database:
            return as_cells(json.loads(row) for (row,) in database.execute("SELECT data FROM lines"))

    kept, moved, gone = (read(spell="CT237", section=letter, witness="G1T") for letter in "abc")
    verify(kept, moved, gone)
    assert len(copy()) == 3
    reviewer.step("withdraw", gone)
    reviewer.step("cite", moved, spell="CT238", section="a", witness="G2T")
    assert copy() == exported(reviewer, project)
