import shutil
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from corpus import jobs
from corpus.actions.editions import READ_PAGE
from corpus.models import Event, Job, Project
from corpus.models.jobs import Queue
from recognition.learning.ranking import Round
from recognition.learning.threshold import NEVER, threshold
from recognition.learning.verdicts import Verdict
from recognition.models import Exemplar
from tests.platform.learning.conftest import accept, glyphs, relabel, teach
from transcription.models import Transcription


def readings(page):
    return {glyph.pk: (glyph.code, glyph.prediction) for glyph in glyphs(page)}


def test_a_new_sign_is_taught_from_one_crop_and_undoing_takes_it_back(sample, editor, work):
    before, (first, *others), action = readings(sample), glyphs(sample, "S34"), str(uuid4())
    assert len(others) == 4
    assert not Exemplar.objects.exists()
    relabel(editor, first, "US1S34", action=action)
    work()
    assert glyphs(sample, "US1S34") == [first, *others]
    for other in glyphs(sample, "US1S34")[1:]:
        text, (event, *_) = other.transcription, editor.get(f"glyphs/{other.pk}/history/")
        assert (other.reviewed_by, other.first_prediction["code"], text.status) == (None, "S34", "draft")
        assert text.signs.startswith("US1S34-")
        assert (event["by"], event["before"]["code"], event["after"]["code"]) == (None, "S34", "US1S34")
    editor.post(f"pages/{sample.pk}/undo", target=action)
    work()
    assert readings(sample) == before
    assert not Transcription.objects.filter(mdc__contains="US1").exists()


def test_one_wrong_label_spoils_nothing_but_two_that_agree_are_believed(sample, editor, work):
    first, second, *others = glyphs(sample, "S34")
    relabel(editor, first, "G17")
    work()
    assert glyphs(sample, "S34") == [second, *others]
    relabel(editor, second, "G17")
    work()
    assert glyphs(sample, "S34") == []


def test_later_pages_and_editions_gain_and_other_projects_do_not(sample, editor, outsider, edition, upload, work):
    theirs = upload(outsider)
    teach(editor, glyphs(sample, "S34")[0])
    work()
    assert len(glyphs(theirs, "S34")) == 5
    for page in (upload(editor, edition), upload(editor)):
        assert [glyph.first_prediction["code"] for glyph in glyphs(page, "US1X1")] == ["US1X1"] * 5
    # An edition's own hand outweighs what it borrows.
    accepted = glyphs(page, "US1X1")[:1]
    for glyph in accepted:
        relabel(editor, glyph, "S34")
    work()
    assert (len(glyphs(page, "S34")), len(glyphs(sample, "US1X1"))) == (5, 5)
    theirs = {glyph.pk for glyph in glyphs(theirs)}
    assert not theirs & {tile["id"] for tile in editor.get(f"glyphs/{accepted[0].pk}/similar/")}


def test_reviewed_signs_and_submitted_texts_are_left_alone(sample, editor, work):
    first, checked, submitted, *others = glyphs(sample, "S34")
    editor.post(f"glyphs/{checked.pk}/relabel", version=1, code="Q7")
    editor.step("cite", {"id": submitted.transcription_id}, spell="CT1", section="col. 1", witness="W")
    editor.step("submit", {"id": submitted.transcription_id})
    teach(editor, first)
    work()
    assert (glyphs(sample, "Q7"), glyphs(sample, "S34")) == ([checked], [submitted])
    assert glyphs(sample, "US1X1") == [first, *others]


def test_the_others_like_a_correction_are_offered_fixed_at_once_and_undone(sample, editor, reviewer, work):
    first, taken, *others = glyphs(sample, "S34")
    assert editor.get(f"glyphs/{first.pk}/look-alikes/") == []
    relabel(editor, first, "G17")
    offered = [tile["id"] for tile in editor.get(f"glyphs/{first.pk}/look-alikes/")]
    assert sorted(offered) == [glyph.pk for glyph in (taken, *others)]
    accept(reviewer, taken)
    editor.post(f"glyphs/{first.pk}/fix", 409, code="A1", others=offered)
    editor.post(f"glyphs/{first.pk}/fix", code="G17", others=offered, action=(action := str(uuid4())))
    assert glyphs(sample, "S34") == [taken]
    assert all(glyph.reviewed_by == editor.user for glyph in glyphs(sample) if glyph in others)
    editor.post(f"pages/{sample.pk}/undo", target=action)
    assert glyphs(sample, "S34") == [taken, *others]


def test_edits_that_never_stop_leave_room_for_reading_pages(sample, editor, monkeypatch):
    first, second, *_ = glyphs(sample)
    accept(editor, first)
    Job.objects.update(due_at=timezone.now())
    monkeypatch.setattr(Round, "work", lambda *_: accept(editor, second))
    monkeypatch.setattr("recognition.learning.jobs.PAUSE", timedelta(minutes=1))
    assert jobs.run_next(Queue.BULK)
    reading = jobs.enqueue(READ_PAGE, sample.project_id, Queue.BULK, page=sample)
    assert (jobs.unfinished(sample.project_id, "learn").count(), jobs.claim(Queue.BULK)) == (1, reading)


def test_a_lost_cache_is_made_again(sample, editor, settings, work):
    first, *others = glyphs(sample, "S34")
    accept(editor, others[0])
    work()
    shutil.rmtree(settings.CACHE_DIR / "embeddings")
    assert editor.get(f"glyphs/{first.pk}/similar/") == []
    work()
    assert {tile["id"] for tile in editor.get(f"glyphs/{first.pk}/similar/")[:4]} == {other.pk for other in others}
    assert [tile["id"] for tile in editor.get(f"glyphs/{first.pk}/reasons/")] == [others[0].pk]


def test_another_script_is_named_by_exemplars_alone(project, editor, lead, edition, upload, work):
    Project.objects.update(script="other")
    page = upload(editor, edition)
    assert {glyph.code for glyph in glyphs(page)} <= {"?", "//"}
    texts = editor.get(f"pages/{page.pk}/")["transcriptions"]
    firsts = [next(g for g in editor.draft(text)["glyphs"] if g["kind"] == "note") for text in texts[5:]]
    editor.post(f"projects/{project.pk}/signs", 201, code="113", name="life")
    editor.relabel(firsts[0], "113")
    work()
    sure = {glyph.pk for glyph in glyphs(page, "113") if glyph.reviewed_by or glyph.prediction["confidence"] > 0.5}
    assert sure == {glyph["id"] for glyph in firsts}


def judged(*runs):
    return [
        Verdict(0, "A1", "A1" if right else "A2", confidence, "")
        for count, confidence, right in runs
        for _ in range(count)
    ]


@pytest.mark.parametrize(
    ("runs", "lowest", "highest"),
    [
        ([], 0.9, 0.9),
        ([(500, 0.999, True), (200, 0.7, True)], 0.5, 0.5),
        ([(500, 0.999, True), (50, 0.95, True), (30, 0.95, False)], 0.951, 0.97),
        ([(20, 0.999, True), (5, 0.93, False)], 0.931, 0.95),
        ([(50, 1, True), (5, 1, False)], NEVER, NEVER),
    ],
)
def test_the_threshold_is_the_lowest_that_review_bears_out(runs, lowest, highest):
    assert lowest <= threshold(judged(*runs), 0.99) <= highest


def test_the_threshold_follows_the_leads_target_and_then_the_review(sample, project, lead, editor, work):
    assert lead.post(f"projects/{project.pk}/reading/target", percent=99.5)["sure_from"] == 0.95
    for glyph in glyphs(sample, "N35")[:3]:
        relabel(editor, glyph, "N36")
    work()
    project.refresh_from_db()
    assert project.sure_from > max(glyph.prediction["confidence"] for glyph in glyphs(sample) if glyph.reviewed_by)
    assert Event.objects.filter(verb="threshold", action__actor=None).exists()
