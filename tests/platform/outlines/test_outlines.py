from io import BytesIO
from uuid import uuid4

import cv2
import numpy as np
import pytest
from django.core.files.base import ContentFile
from PIL import Image, ImageDraw

from corpus import jobs
from corpus.models import Edition, Event, Job
from corpus.models.jobs import Queue
from recognition.training import pretrained

TRIANGLE = [(4, 16), (20, 2), (36, 16)]  # In the first glyph's box.


@pytest.fixture
def page(page):
    image, file = Image.new("L", (200, 200), 230), BytesIO()
    ImageDraw.Draw(image).polygon(TRIANGLE, 30)
    image.save(file, "PNG")
    page.upload.file.save("page.png", ContentFile(file.getvalue()))
    return page


@pytest.fixture
def first(editor, text):
    """The first glyph as it now stands."""
    return lambda: editor.draft(text)["glyphs"][0]


@pytest.fixture
def do(editor, first):
    """Does something to the first glyph, and gives the action's id."""

    def do(verb, **fields):
        key, glyph = str(uuid4()), first()
        editor.post(f"glyphs/{glyph['id']}/{verb}", action=key, version=glyph["version"], **fields)
        return key

    return do


@pytest.fixture
def undo(editor, page):
    def undo(target):
        key = str(uuid4())
        editor.post(f"pages/{page.pk}/undo", action=key, target=target)
        return key

    return undo


def work():
    while jobs.run_next(Queue.NOW):
        pass


def is_the_triangle(outline):
    (polygon,) = outline
    distances = [cv2.pointPolygonTest(np.array(TRIANGLE), point, True) for point in polygon]
    return max(map(abs, distances)) < 2 and cv2.contourArea(np.array(polygon)) == pytest.approx(32 * 7, rel=0.25)


def test_a_box_becomes_an_outline_that_one_undo_takes_back(editor, text, first, do, undo):
    asked = do("trace")
    assert first()["outline"] == []
    before = editor.draft(text)
    work()
    traced = first()
    assert is_the_triangle(traced["outline"])
    assert (traced["version"], editor.draft(text)["version"]) == (before["glyphs"][0]["version"], before["version"])
    assert (traced["reviewed_by"], before["status"]) == (None, "in_review")
    undone = undo(asked)
    assert first()["outline"] is None
    undo(undone)
    assert first()["outline"] == traced["outline"]


@pytest.mark.parametrize("verb", ["box", "split", "remove_outline"])
def test_an_outline_goes_with_its_box_and_comes_back_with_it(first, do, undo, verb):
    do("trace")
    work()
    changed = do(verb, **{"box": {"box": [0, 0, 30, 18]}, "split": {"across": True}}.get(verb, {}))
    assert first()["outline"] is None
    undo(changed)
    assert is_the_triangle(first()["outline"])


def test_a_tracing_that_is_overtaken_leaves_nothing(first, do, undo):
    undo(do("trace"))
    do("trace")
    do("box", box=[0, 0, 20, 18])
    work()
    assert first()["outline"] is None


def test_of_two_tracings_the_later_lands_and_is_undone(first, do, undo):
    undo(do("trace"))
    later = do("trace")
    work()
    assert Event.objects.filter(verb="outline").count() == 1
    undo(later)
    assert first()["outline"] is None


def test_going_back_to_an_earlier_box_leaves_no_outline_of_a_later_one(editor, text, first, do):
    do("box", box=[0, 0, 20, 18])
    then = Event.objects.filter(verb="box").get()
    do("box", box=[0, 0, 40, 18])
    do("trace")
    work()
    editor.post(f"drafts/{text['id']}/restore", version=editor.draft(text)["version"], event=then.pk)
    assert (first()["box"], first()["outline"]) == ([0, 0, 20, 18], None)


def test_tracing_reopens_a_verified_text_and_never_changes_one(editor, text, page, verify, first, do):
    verify(text)
    do("trace")
    assert editor.draft(text)["status"] == "in_review"
    verify(text)
    work()
    assert not first()["outline"]
    assert "verified meanwhile" in editor.get(f"pages/{page.pk}/")["failure"]


def test_an_empty_box_and_a_typed_sign_are_explained(editor, text, page):
    editor.post(f"glyphs/{text['glyphs'][3]['id']}/trace", version=1)
    work()
    assert "nothing in the box stands out" in editor.get(f"pages/{page.pk}/")["failure"]
    typed = editor.post(f"glyphs/{text['glyphs'][-1]['id']}/insert", code="A1")["glyphs"][-1]
    assert "has no box" in editor.post(f"glyphs/{typed['id']}/trace", 400, version=1)["message"]


def test_a_photograph_is_traced_by_sam2_if_the_extra_is_there_and_by_its_shadows_if_not(first, do, settings, tmp_path):
    Edition.objects.update(source=Edition.Source.PHOTO)
    settings.SAM2_WEIGHTS = str(tmp_path)
    do("trace")
    work()
    if pretrained.has_extra():
        assert "MEDU_SAM2 does not work" in Job.objects.get(kind="trace_outline").error
    else:
        assert is_the_triangle(first()["outline"])
