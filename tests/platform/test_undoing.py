from uuid import uuid4

import pytest

from corpus.history import Act
from corpus.models import Event
from transcription.actions import machine
from transcription.models import Glyph

ESSENCE = ("mdc", "witness", "section", "attestation", "translation", "regions", "is_deleted")


def essence(draft):
    return {name: draft[name] for name in ESSENCE}, [(g["id"], g["box"], g["reviewed_by"]) for g in draft["glyphs"]]


def do(person, path, expect=200, **body):
    action = str(uuid4())
    answer = person.post(path, expect, action=action, **body)
    return action if expect == 200 else answer


@pytest.fixture
def undo(page):
    return lambda person, action, expect=200: do(person, f"pages/{page.pk}/undo", expect, target=action)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("glyphs/{glyph}/relabel", {"code": "A1"}),
        ("glyphs/{glyph}/accept", {"code": "M17"}),
        ("glyphs/{glyph}/mark", {"marks": ["red"]}),
        ("glyphs/{glyph}/remove", {}),
        ("glyphs/{glyph}/box", {"box": [1, 1, 30, 30]}),
        ("glyphs/{glyph}/split", {"across": True}),
        ("glyphs/{glyph}/insert", {"code": "Z1"}),
        ("regions/{region}/add_box", {"box": [0, 200, 40, 240]}),
        ("regions/{region}/change", {"faces": "left"}),
        ("regions/{region}/discard", {}),
        ("drafts/{text}/retype", {"mdc": "A1-N35-M17"}),
        ("drafts/{text}/attest", {"attestation": "lost"}),
        ("drafts/{text}/gloss", {"transliteration": "", "translation": "is"}),
        ("drafts/{text}/move_column", {"witness": "A1C"}),
    ],
    ids=lambda value: value.rpartition("/")[2] if isinstance(value, str) else "",
)
def test_an_edit_is_undone_and_redone_by_new_events(editor, text, undo, path, body):
    ids = {"glyph": text["glyphs"][0]["id"], "region": text["regions"][0]["id"], "text": text["id"]}
    action = do(editor, path.format(**ids), version=1 if path.startswith("glyphs") else text["version"], **body)
    edited, events = editor.draft(text), Event.objects.count()
    assert essence(edited) != essence(text)
    undone = undo(editor, action)
    assert essence(editor.draft(text)) == essence(text)
    undo(editor, undone)
    assert essence(editor.draft(text)) == essence(edited)
    assert Event.objects.count() > events


def test_undo_leaves_others_work_on_other_signs_and_refuses_to_take_it_back(editor, reviewer, text, undo):
    first, second = (do(editor, f"glyphs/{glyph['id']}/relabel", version=1, code="A1") for glyph in text["glyphs"][:2])
    reviewer.post(f"glyphs/{text['glyphs'][1]['id']}/accept", code="A1")
    undo(editor, first)
    assert "reviewer has worked on this" in undo(editor, second, 409)["message"]
    undo(reviewer, second, 400)
    assert editor.draft(text)["mdc"] == "M17*A1-N35:X1-A40"


def test_a_regrouping_is_not_undone_over_a_later_one(editor, reviewer, text, undo):
    action = do(editor, f"glyphs/{text['glyphs'][0]['id']}/rejoin", version=text["version"], join="-")
    reviewer.retype(text, "M17-G43-N35-X1-A40")
    undo(editor, action, 409)


def test_a_region_is_not_undrawn_under_somebody_who_has_used_it(editor, reviewer, page, undo):
    used, unused = (do(editor, f"pages/{page.pk}/draw", box=[left, 0, left + 50, 90]) for left in (0, 100))
    reviewer.retype(editor.get(f"pages/{page.pk}/")["transcriptions"][0], "A1")
    undo(editor, used, 409)
    undo(editor, unused)
    assert len(editor.get(f"pages/{page.pk}/")["transcriptions"]) == 1


def test_joining_two_texts_is_undone(editor, page, read, text, undo):
    more = read("D21-A1")
    editor.post(f"drafts/{more['id']}/comment", text="Is this B1?", glyph=more["glyphs"][1]["id"])
    row = {"id": more["id"], "version": more["version"], "section": "a", "witness": "G1T", "continues": True}
    action = do(editor, f"pages/{page.pk}/cite", transcriptions=[row])
    assert len(editor.draft(text)["comments"]) == 1
    undo(editor, action)
    assert [essence(editor.draft(each)) for each in (text, more)] == [essence(text), essence(more)]
    assert len(editor.draft(more)["comments"]) == 1


def test_an_edit_is_not_undone_once_its_sign_is_in_another_text(editor, read, text, undo):
    more = read("D21-A1")
    action = do(editor, f"glyphs/{more['glyphs'][0]['id']}/relabel", version=1, code="N35")
    editor.step("cite", more, section="a", witness="G1T", continues=True)
    undo(editor, action, 409)
    assert editor.draft(text)["mdc"].endswith("-N35-A1")


def test_undoing_a_merge_takes_back_what_the_machine_made_of_it(editor, text, undo):
    first, second = text["glyphs"][:2]
    editor.relabel(first, "S29")
    action = do(editor, f"glyphs/{first['id']}/merge", version=2, other=second["id"], other_version=1)
    machine.record_names(
        Act(None), {Glyph.objects.get(pk=first["id"]): {"kind": "sign", "code": "O6", "typicality": 1}}
    )
    assert editor.draft(text)["mdc"] == "O6-N35:X1-A40"
    undo(editor, action)
    assert editor.draft(text)["mdc"] == "S29*G43-N35:X1-A40"


def test_undoing_reopens_a_verified_text_and_verifying_is_not_undone(editor, reviewer, page, text, undo):
    action = do(editor, f"glyphs/{text['glyphs'][0]['id']}/relabel", version=1, code="A1")
    editor.step("submit", text)
    undo(reviewer, do(reviewer, f"pages/{page.pk}/verify", transcriptions=[editor.draft(text)]), 400)
    undo(editor, action)
    assert editor.draft(text)["status"] == "in_review"
    assert editor.get(f"transcriptions/{text['id']}/")["mdc"].startswith("A1")


def test_any_earlier_wording_is_restored_with_its_boxes(editor, reviewer, text):
    states = [text, editor.relabel(text["glyphs"][0], "S29"), reviewer.retype(text, "S29-Z1"), editor.retype(text, "")]
    events = [event for event in editor.get(f"drafts/{text['id']}/history/")[::-1] if "mdc" in event["after"]]
    for state, event in zip(states, events, strict=True):
        restored = editor.post(f"drafts/{text['id']}/restore", version=editor.draft(text)["version"], event=event["id"])
        assert restored["mdc"] == state["mdc"]
        assert [(g["id"], g["box"]) for g in restored["glyphs"]] == [(g["id"], g["box"]) for g in state["glyphs"]]


def test_a_discarded_region_comes_back_and_gives_way_to_the_text_that_took_its_place(editor, page, read, text):
    editor.post(f"regions/{text['regions'][0]['id']}/discard", version=text["version"])
    read(spell="CT237", section="a", witness="G1T")
    (discarded,) = editor.get(f"pages/{page.pk}/")["discarded"]
    restored = editor.post(f"regions/{discarded['id']}/restore")
    assert (restored["glyphs"], restored["witness"]) == (text["glyphs"], "")
