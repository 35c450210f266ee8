from uuid import uuid4

import pytest
from django.db import IntegrityError, transaction

from corpus.history import Act
from corpus.models import Event, Job
from tests.platform.conftest import reading
from transcription.actions import machine
from transcription.models import Glyph, Region, Revision


def ids(draft):
    return [glyph["id"] for glyph in draft["glyphs"]]


def test_a_correction_keeps_the_prediction_beside_it_and_updates_the_caches(editor, text):
    draft = editor.relabel(text["glyphs"][1], "m")
    assert (draft["mdc"], draft["status"]) == ("M17*G17-N35:X1-A40", "in_review")
    assert (draft["glyphs"][1]["prediction"]["code"], draft["glyphs"][1]["reviewed_by"]) == ("G43", "editor")
    assert editor.get(f"transcriptions/{text['id']}/?text=working")["signs"] == "M17-G17-N35-X1-A40"


def test_a_signs_history_names_who_changed_what(editor, text):
    editor.relabel(text["glyphs"][1], "G17")
    corrected, read = editor.get(f"glyphs/{text['glyphs'][1]['id']}/history/")
    assert (corrected["by"], corrected["before"]["code"], corrected["after"]["code"]) == ("editor", "G43", "G17")
    assert (read["by"], read["verb"], read["after"]["code"]) == (None, "read", "G43")


def test_edits_to_different_signs_both_land(editor, reviewer, text):
    editor.relabel(text["glyphs"][0], "S29")
    assert reviewer.relabel(text["glyphs"][4], "A1")["mdc"] == "S29*G43-N35:X1-A1"


def test_a_stale_edit_is_refused_with_the_current_state(editor, reviewer, text):
    editor.relabel(text["glyphs"][0], "S29")
    assert reviewer.relabel(text["glyphs"][0], "Z1", 409)["current"]["mdc"] == "S29*G43-N35:X1-A40"
    reviewer.post(f"glyphs/{text['glyphs'][0]['id']}/accept", 409, code="M17")
    reviewer.post(f"drafts/{text['id']}/retype", 409, version=text["version"], mdc="A1")


def test_a_repeated_request_changes_nothing_more(editor, reviewer, text):
    action = str(uuid4())
    first = editor.relabel(text["glyphs"][0], "S29", action=action)
    events = Event.objects.count()
    assert editor.relabel(text["glyphs"][0], "S29", action=action) == first
    assert Event.objects.count() == events
    reviewer.relabel(text["glyphs"][1], "S29", 400, action=action)


def test_an_unknown_sign_is_refused_and_a_code_with_no_picture_is_kept(editor, text):
    assert "neither a sign code" in editor.relabel(text["glyphs"][0], "owl", 400)["message"]
    assert "W22VARA" in editor.relabel(text["glyphs"][0], "W22VARA")["svg"]


def test_marks_kinds_and_deletions_show_in_the_mdc(editor, text):
    first, second, third, fourth, fifth = text["glyphs"]
    editor.post(f"glyphs/{first['id']}/remove", version=1)
    editor.post(f"glyphs/{second['id']}/mark", version=1, marks=["damaged"])
    editor.relabel(third, "", kind="name")
    editor.post(f"glyphs/{fourth['id']}/remove", version=1)
    assert editor.relabel(fifth, "108", kind="line_number")["mdc"] == '#b-G43-#e-"N"-|108'


def test_retyping_keeps_the_boxes_of_signs_that_stay_move_or_are_typed_over(editor, text):
    i, w, n, t, god = ids(text)
    assert ids(editor.retype(text, "G43-M17-N35-X1-A40")) == [w, i, n, t, god]
    draft = editor.retype(text, "G43-M17-D21-X1-A40-Z1")
    assert ids(draft)[:5] == [w, i, n, t, god]
    assert [bool(glyph["box"]) for glyph in draft["glyphs"]] == [True] * 5 + [False]
    assert ids(editor.retype(text, "G43-A40")) == [w, god]


def test_hieroglyphs_can_be_pasted(editor, text):
    assert editor.retype(text, "𓈖\U00013430𓏏𓀭")["mdc"] == "N35:X1-A40"


def test_bad_mdc_is_refused_with_its_position_and_changes_nothing(editor, text):
    assert editor.retype(text, "A1-B1::C1", 400)["position"] == 6
    assert "at most 5,000" in editor.retype(text, "n-" * 5001, 400)["message"]
    assert editor.draft(text) == text


def read_again(text, mdc):
    machine.record_reading(Act(None), Region.objects.get(pk=text["regions"][0]["id"]), reading(mdc))


def test_the_machine_replaces_an_untouched_draft(editor, text):
    read_again(text, "A1-B1")
    assert editor.draft(text)["mdc"] == "A1-B1"


def test_the_machine_leaves_what_a_person_did(editor, text):
    editor.relabel(text["glyphs"][0], "S29")
    editor.post(f"glyphs/{text['glyphs'][1]['id']}/accept", code="G43")
    editor.post(f"glyphs/{text['glyphs'][2]['id']}/remove", version=1)
    read_again(text, "A1-A2-A3-A4-A5")
    assert editor.draft(text)["mdc"] == "S29*G43-A4-A5"
    assert Glyph.objects.get(pk=text["glyphs"][3]["id"]).first_prediction["code"] == "X1"


def test_a_text_in_review_follows_its_region_but_keeps_what_a_person_has_checked(editor, text):
    editor.relabel(text["glyphs"][0], "S29")
    change = f"regions/{text['regions'][0]['id']}/change"
    editor.post(change, version=editor.draft(text)["version"], box=[0, 40, 40, 900])
    read_again(text, "M17*G43-N35:X1-A40-B1")
    assert editor.draft(text)["mdc"] == "S29-N35:X1-A40-B1"


def test_the_machine_leaves_a_submitted_text(editor, text):
    editor.step("submit", text)
    read_again(text, "A1")
    assert editor.draft(text)["mdc"] == text["mdc"]


def test_reading_a_page_again_brings_back_no_region_that_was_discarded(editor, page, text):
    editor.post(f"regions/{text['regions'][0]['id']}/discard", version=text["version"])
    machine.propose_regions(Act(None), page, [reading("A1")])
    assert editor.get(f"pages/{page.pk}/")["transcriptions"] == []


def test_a_drawn_region_is_cut_to_the_page_and_read_ahead_of_bulk_work(editor, page):
    assert editor.post(f"pages/{page.pk}/draw", box=[-5, 10, 60, 5000])["regions"][0]["box"] == [0, 10, 60, 1000]
    assert list(Job.objects.exclude(kind="learn").values_list("kind", "queue")) == [("read_region", "now")]
    editor.post(f"pages/{page.pk}/draw", 400, box=[10, 10, 11, 500])


@pytest.mark.parametrize("model", [Event, Revision])
def test_the_database_refuses_to_change_history(text, verify, model):
    verify(text)
    for attempt in (lambda rows: rows.update(project=rows.first().project), lambda rows: rows._raw_delete("default")):
        with pytest.raises(IntegrityError, match="history cannot be changed"), transaction.atomic():
            attempt(model.objects.all())


def test_a_region_joined_before_it_was_read_is_read_into_its_place(editor, page, text):
    drawn = editor.post(f"pages/{page.pk}/draw", box=[500, 0, 560, 400])
    editor.step("cite", drawn, spell="CT237", section="a", witness="G1T", continues=True)
    read_again(drawn, "A1-B1")
    assert editor.draft(text)["mdc"] == f"{text['mdc']}-A1-B1"
