from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from corpus.models import Page
from recognition.sample import TEXTS
from tests.platform.test_importing import upload, work


@pytest.fixture
def column(editor, edition, sample_png):
    """The sample's last column of section a, as the real engine read it."""
    upload(editor, edition, SimpleUploadedFile("sample.png", sample_png))
    draft = editor.draft(editor.get(f"pages/{Page.objects.get().pk}/")["transcriptions"][4])
    assert draft["mdc"] == TEXTS["Z1C"][0]
    return draft


def after_reading(person, text):
    work()
    return person.draft(text)


@pytest.mark.parametrize("index", [0, 1, 3, 6])
def test_a_box_drawn_around_a_missed_sign_is_named_and_put_in_its_place(editor, column, index):
    glyph = column["glyphs"][index]
    editor.post(f"glyphs/{glyph['id']}/remove", version=1)
    editor.post(f"regions/{glyph['region']}/add_box", box=glyph["box"])
    assert after_reading(editor, column)["mdc"] == column["mdc"]


def test_a_moved_box_is_read_again_unless_a_person_has_named_it(editor, column):
    *_, p, w = column["glyphs"]
    eye = column["glyphs"][3]["box"]
    editor.post(f"glyphs/{p['id']}/accept", code="Q3")
    for glyph, version in ((p, 2), (w, 1)):
        editor.post(f"glyphs/{glyph['id']}/box", version=version, box=eye)
    *_, p, w = after_reading(editor, column)["glyphs"]
    assert (p["code"], p["prediction"]["code"], w["code"]) == ("Q3", "D4", "D4")


def test_two_signs_are_merged_and_split_again(editor, column):
    *_, p, w = column["glyphs"]
    x1, y1, x2, y2 = w["box"]
    editor.post(f"glyphs/{p['id']}/box", version=1, box=[x1, 2 * y1 - y2, x2, y1])
    merged = editor.post(f"glyphs/{p['id']}/merge", version=2, other=w["id"], other_version=1)["glyphs"][-1]
    assert (merged["id"], merged["box"]) == (p["id"], [x1, 2 * y1 - y2, x2, y2])
    editor.post(f"glyphs/{p['id']}/split", version=merged["version"], across=False)
    last = after_reading(editor, column)["glyphs"][-1]
    assert (last["code"], last["box"]) == ("G43", w["box"])


def test_signs_are_inserted_reordered_and_regrouped(editor, text):
    i, w, *_ = (glyph["id"] for glyph in text["glyphs"])
    draft = editor.post(f"glyphs/{w}/insert", code="owl", search=True)
    draft = editor.post(f"glyphs/{i}/shift", version=draft["version"], by=1)
    draft = editor.post(f"glyphs/{i}/rejoin", version=draft["version"], join=":")
    assert draft["mdc"] == "G43*M17:G17-N35:X1-A40"
    editor.post(f"glyphs/{w}/shift", 400, version=draft["version"], by=-1)


def test_a_footnote_mark_has_its_footnotes_crop_and_text(editor, column):
    glyph, page = column["glyphs"][0], column["regions"][0]["page"]
    editor.relabel(glyph, "1*", kind="note")
    draft = editor.post(f"glyphs/{glyph['id']}/footnote", version=2, box=[80, 500, 640, 540], text="Only traces.")
    assert draft["glyphs"][0]["footnote"] == {"box": [80, 500, 640, 540], "text": "Only traces."}
    assert Image.open(BytesIO(editor.client.get(f"/pages/{page}/crops/80,500,640,540.jpg").content)).size == (560, 40)
    assert editor.client.get(f"/pages/{page}/crops/80,500,99999,540.jpg").status_code == 404


def test_dragging_a_cut_moves_signs_from_one_section_to_the_next(editor, column):
    page = column["regions"][0]["page"]
    below = editor.get(f"pages/{page}/")["transcriptions"][9]
    y, (upper,), (lower,) = column["glyphs"][-1]["box"][1] - 2, column["regions"], below["regions"]
    cuts = [
        {"id": upper["id"], "version": column["version"], "box": [*upper["box"][:3], y]},
        {"id": lower["id"], "version": below["version"], "box": [lower["box"][0], y, *lower["box"][2:]]},
    ]
    editor.post(f"pages/{page}/recut", cuts=cuts)
    first, second = TEXTS["Z1C"]
    assert [after_reading(editor, text)["mdc"] for text in (column, below)] == [
        first.removesuffix("-G43"),
        f"G43-{second}",
    ]


def test_the_machines_work_makes_no_edit_stale_except_submitting(editor, column):
    editor.step("cite", column, spell="CT1", section="a", witness="B1C")
    *_, p, w = column["glyphs"]
    seen = editor.post(f"glyphs/{w['id']}/box", version=1, box=column["glyphs"][3]["box"])
    assert after_reading(editor, column)["mdc"] != seen["mdc"]
    shifted = editor.post(f"glyphs/{p['id']}/shift", version=seen["version"], by=1)
    submit = f"pages/{Page.objects.get().pk}/submit"
    refusal = editor.post(submit, 409, transcriptions=[seen | {"version": shifted["version"]}])
    assert "The machine has read" in refusal["message"]
    editor.post(submit, transcriptions=[refusal["current"]])
