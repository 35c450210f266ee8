from urllib.parse import quote
from uuid import uuid4

import pytest

from corpus.models import Project, Sign
from corpus.sign_list import signs_of
from mdc.parser import parse
from transcription.models import Transcription
from transcription.typeset import typeset


def teach(person, glyph, code, expect=200, **fields):
    return person.post(f"glyphs/{glyph['id']}/teach", expect, **{"version": glyph["version"], "code": code} | fields)


def picture(person, project, code):
    return person.client.get(f"/projects/{project.pk}/sign-list/{quote(code)}.svg").text


def test_a_new_sign_is_taught_from_one_crop(project, text, editor, scanned):
    draft = teach(editor, text["glyphs"][1], " Buck  1", name="chick with a tail")
    assert draft["mdc"] == "M17*‹Buck 1›-N35:X1-A40"
    assert draft["glyphs"][1]["reviewed_by"] == "editor"
    assert "data:image/jpeg" in draft["svg"]
    assert editor.get(f"projects/{project.pk}/signs/search/?q=tail chick")[0]["code"] == "Buck 1"
    assert "data:image/jpeg" in picture(editor, project, "Buck 1")
    assert "Buck%201.svg" in editor.client.get(f"/projects/{project.pk}/history/").text
    assert editor.relabel(draft["glyphs"][0], "buck1")["mdc"].startswith("‹Buck 1›*‹Buck 1›")


def test_an_extended_sign_is_shown_by_a_crop_only_while_a_person_reads_it_so(project, page, read, editor, scanned):
    glyph, action = read("W22VARA")["glyphs"][0], str(uuid4())
    assert "<image" not in picture(editor, project, "W22VARA")
    editor.post(f"glyphs/{glyph['id']}/accept", code="W22VARA", action=action)
    assert "<image" in picture(editor, project, "W22VARA")
    editor.post(f"pages/{page.pk}/undo", target=action)
    assert "<image" not in picture(editor, project, "W22VARA")


def test_neither_signs_nor_crops_cross_between_projects(text, editor, outsider, scanned):
    teach(editor, text["glyphs"][0], "Buck 1")
    theirs = Project.objects.get(name="Pyramids")
    assert "<image" not in picture(outsider, theirs, "Buck 1")
    assert outsider.get(f"projects/{theirs.pk}/signs/search/?q=Buck 1") == []
    assert outsider.get(f"projects/{theirs.pk}/signs/")["results"] == []


@pytest.mark.parametrize(
    ("code", "version", "status", "message"),
    [("g17", 1, 400, "one of Gardiner's"), ("nfr", 1, 400, "mnemonic of F35"), ("B-1", 1, 400, "holds '-'"),
     ("Buck 1", 1, 409, "in the sign list already"), ("Buck 2", 7, 409, "has changed")],
)  # fmt: skip
def test_a_refused_lesson_changes_nothing(text, editor, add, code, version, status, message):
    add("Buck 1")
    assert message in teach(editor, text["glyphs"][0], code, status, version=version)["message"]
    assert (Sign.objects.count(), editor.draft(text)["mdc"]) == (1, text["mdc"])


def test_a_text_of_another_script_goes_from_typing_to_a_client(project, text, editor, add, verify, other_script):
    for fields in [("T1",), ("113",), ("Möller 196B",), ("LUGAL", "king", "U+12217")]:
        add(*fields)
    assert "not in this project's sign list" in editor.retype(text, "T1-m", expect=400)["message"]
    assert "<path" not in editor.retype(text, "T1:113-Möller196B-lugal")["svg"]
    verify(text)
    (row,) = editor.get("transcriptions/")["results"]
    assert (row["mdc"], row["unicode"]) == ("T1:‹113›-‹Möller 196B›-‹LUGAL›", "‹T1›‹113›‹Möller 196B›𒈗")
    assert Transcription.objects.get().signs == "T1-113-Möller 196B-LUGAL"


def test_review_by_sign_takes_the_projects_codes(project, read, editor, add, other_script):
    add("A1+B1", "man and woman")
    add("m")
    right, wrong = (glyph["id"] for glyph in read("‹A1+B1›-‹A1+B1›")["glyphs"])
    url = f"/projects/{project.pk}/signs/A1%2BB1/"
    assert "man and woman" in editor.client.get(url).text
    editor.client.post(url, {"shown": [right, wrong], "wrong": [wrong], "true_code": "m"})
    assert Transcription.objects.get().signs == "A1+B1-m"


def test_a_sign_is_removed_only_when_no_reading_has_it_and_can_come_back(project, text, reviewer, add):
    draft, sign = teach(reviewer, text["glyphs"][0], "Buck 1", name="first"), Sign.objects.get()
    assert "stands in a text" in reviewer.post(f"signs/{sign.pk}/remove", 400)["message"]
    reviewer.relabel(draft["glyphs"][0], "A1")
    assert reviewer.post(f"signs/{sign.pk}/remove")["is_removed"]
    assert signs_of(project.pk).own == {}
    assert reviewer.get(f"projects/{project.pk}/signs/")["results"] == []
    assert (add("Buck 1", "second"), signs_of(project.pk).description("Buck 1")) == (sign.pk, "second")


def test_the_script_changes_only_while_no_code_would_change_its_meaning(project, lead, add, read):
    path = f"projects/{project.pk}/signs/script"
    assert lead.post(path, script="other") == {"script": "other"}
    add("T1")
    assert "one of Gardiner's" in lead.post(path, 400, script="egyptian")["message"]
    read("T1")
    assert "have signs already" in lead.post(path, 400, script="egyptian")["message"]


def test_the_screen_keeps_names_as_text_and_saves_a_row_as_it_shows_it(project, editor, add):
    sign = add("<b>1", "<i>owl", "𒈗")
    screen = editor.client.get(f"/projects/{project.pk}/sign-list/?q=owl").text
    assert ("<b>1" in screen, "<i>owl" in screen, "G17" in screen, 'value="U+12217"' in screen) == (0, 0, 1, 1)
    editor.client.post(f"/signs/{sign}/", {"name": "crow", "character": "U+12217"})
    assert list(Sign.objects.values_list("name", "character")) == [("crow", "𒈗")]


def test_queries_do_not_grow_with_the_signs(project, editor, add, django_assert_max_num_queries):
    codes = [f"A{number}VAR" for number in range(30)]
    for code in codes:
        add(code)
    with django_assert_max_num_queries(4):
        typeset(parse("-".join(codes)), project_id=project.pk)
    with django_assert_max_num_queries(8):
        editor.client.get(f"/projects/{project.pk}/sign-list/")
