"""What people do in the installations of test_keeping.py. Each function is run by `medu shell`."""

import json
import select
import sys
from itertools import cycle
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.management import call_command

from corpus import jobs
from corpus.actions import catalogue, editions, people
from corpus.history import Act
from corpus.models import Edition, Event, Project, User
from medu.keeping import upgrades
from transcription.actions import citing, glyphs, workflow
from transcription.models import Glyph, Transcription


def set_up():
    from recognition import sample

    assert upgrades.upgrade() is None
    user = User.objects.create_user("lead")
    project = Project.objects.get(pk=people.create_project(Act(user), "Coffins"))
    edition = Edition.objects.get(pk=editions.create_edition(Act(user), project, "Sample"))
    editions.upload_files(Act(user), edition, [ContentFile(sample.png(), "sample.png")], editions.Numbering())
    while jobs.run_next("bulk"):
        pass
    text = Transcription.objects.get(pk=2)
    citation = catalogue.Citation(spell="CT1", section="col. 1", witness="W")
    citing.cite(Act(user), project.pk, [citing.Citing(text.pk, text.version, citation)])
    for step in (workflow.submit, workflow.verify):
        text.refresh_from_db()
        step(Act(user), {text.pk: text.version})


def relabel(code):
    glyph = Glyph.objects.get(pk=1)
    glyphs.relabel_glyph(Act(User.objects.get()), glyph, code, seen_version=glyph.version)


def edit_until_told():
    relabel("A1")
    print("editing", flush=True)
    for code in cycle(["A2", "A3", "A4"]):
        if select.select([sys.stdin], [], [], 0.01)[0]:
            return
        relabel(code)


def describe_and_edit():
    history = Event.objects.values("id", "verb", "before", "after", "action__key", "action__at", "action__actor")
    call_command("export", "--output", "export.csv")
    print(json.dumps({"export": Path("export.csv").read_text(), "history": list(history)}, default=str))
    relabel("A5")  # New rows' ids must go on from the restored ones.


def upgrade_from_an_older_state():
    was_behind = upgrades.is_behind()
    call_command("migrate", "sessions", "zero", verbosity=0)
    print(was_behind, upgrades.upgrade().exists(), upgrades.is_behind())
