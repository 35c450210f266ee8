import re
from io import BytesIO

from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from mdc.spreadsheets import as_text, from_text
from tests.platform.exports.conftest import OUTLINE, records, table
from transcription.models import Glyph, Transcription

HEADER = (
    "spell,code_text,witness,copy,position,support,token,attestation,mdc,signs,unicode,"
    "transliteration,translation,revision,verified_by,verified_at,id"
)


def test_a_row_holds_the_keys_and_every_mark(export, read, verify):
    text = read('|108-Q1:D4-#b-A40-#e-"N"-//', spell="CT858", section="VII 62a", witness="Sq3C")
    read(spell="CT858", section="VII 62b", witness="Sq3C")
    verify(text)
    header, row = export("mortexvar").decode().splitlines()
    assert header == HEADER
    start = 'CT858,VII 062 a,Sq3C,,,coffin,CT VII 62 a,present,"|108-Q1:D4-#b-A40-#e-""N""-//",Q1-D4-A40,'
    assert re.fullmatch(re.escape(start) + rf"𓊨\U00013430𓁹𓀭\U00013455N\U00013443,,,1,reviewer,20\S+Z,{text['id']}", row)


def test_rows_come_in_spell_section_and_witness_order(export, read, verify):
    keys = [
        ("CT75", "I 349 z", "B2L"),
        ("CT75", "I 349 z", "B10C"),
        ("CT75", "I 349 aa", "A1C"),
        ("CT237", "I 001 a", "A1C"),
    ]
    verify(*(read(spell=spell, section=section, witness=witness) for spell, section, witness in reversed(keys)))
    assert [(row["spell"], row["code_text"], row["witness"]) for row in table(export("mortexvar"))] == keys


def test_a_suffix_pronoun_is_never_a_formula_and_is_exact_where_it_can_be(export, editor, text, verify):
    editor.post(f"drafts/{text['id']}/gloss", version=text["version"], transliteration="=f", translation='a, "b"\nc')
    verify(text)
    (row,) = table(export("mortexvar"))
    assert (row["transliteration"], row["translation"]) == ("'=f", 'a, "b"\nc')
    assert records(export("jsonl"))[0]["transliteration"] == "=f"
    header, cells = load_workbook(BytesIO(export("xlsx"))).active.rows
    cell = {name.value: cell for name, cell in zip(header, cells, strict=True)}
    assert ",".join(cell) == HEADER
    assert (cell["transliteration"].value, cell["transliteration"].data_type, cell["id"].value) == (
        "=f",
        "s",
        text["id"],
    )


@given(st.text(st.sampled_from("'=+-@\t\rf"), max_size=4))
def test_the_formula_escape_is_undone_as_the_docs_say(cell):
    assert not as_text(cell).startswith(tuple("=+-@\t\r"))
    assert re.sub(r"^'(?='*[=+\-@\t\r])", "", as_text(cell)) == from_text(as_text(cell)) == cell


def test_markup_in_a_workbook_is_text(export, text):
    Transcription.objects.update(translation="<r>a & b</r>")
    assert "<r>a & b</r>" in list(load_workbook(BytesIO(export("xlsx", text="working"))).active.values)[1]


def test_a_workbook_is_refused_rather_than_cut_short(viewer, project, text):
    Transcription.objects.update(translation="a" * 40_000)
    response = viewer.client.get(f"/api/v1/projects/{project.pk}/exports/xlsx/?text=working")
    assert f"the translation of text {text['id']}" in response.json()["error"]["message"]


def test_a_sign_has_its_box_its_reviewer_and_the_machines_word(export, editor, page, text, verify):
    editor.relabel(text["glyphs"][1], "G1")
    Glyph.objects.filter(pk=text["glyphs"][0]["id"]).update(outline=OUTLINE)
    verify(text)
    first, second, *others = table(export("signs"))
    assert [row["code"] for row in others] == ["N35", "X1", "A40"]
    assert (first["outline"], first["reviewer"]) == ("M0,0 40,0 0,10ZM30,12 40,12 40,18Z", "")
    wanted = {"witness": "G1T", "number": "2", "code": "G1", "unicode": "𓄿", "page": "307", "y1": "20", "y2": "38"}
    wanted |= {"reviewer": "editor", "predicted": "G43", "confidence": "0.8", "verified_by": "reviewer"}
    assert {name: second[name] for name in wanted} == wanted


def test_the_ocr_tools_top_five_are_given_only_if_every_sign_has_five(export, read, verify):
    texts = [read("M17-G43", spell="CT76", section="II 2g", witness=siglum) for siglum in ("B1C", "B2L")]
    five = [{"code": f"A{number}", "confidence": 0.1} for number in range(1, 6)]
    Glyph.objects.exclude(pk=texts[1]["glyphs"][0]["id"]).update(prediction={"code": "M17", "candidates": five})
    verify(*texts)
    whole, partial = table(export("ocr-pt-ct"))
    assert re.fullmatch(r"image_\d{4}-\d\d-\d\d_II 002 g_76_B1C\.png", whole.pop("img_name"))
    assert whole == {
        "spell": "76", "witness": "B1C", "comment": "verified", "Manuel_de_Codage": "M17-G43", "Predictions": "M17",
        "Top5_hierogliphs": "A1 A2 A3 A4 A5 A1 A2 A3 A4 A5",
    }  # fmt: skip
    assert partial["Top5_hierogliphs"] == ""


def test_texts_are_filtered(export, read, text, verify):
    verify(text, read(spell="CT75", section="I 1 a", witness="A1C"))
    read(spell="CT237", section="a", witness="T2L")
    read()
    for query, found in [
        ({"witness": "g1t"}, ["G1T"]),
        ({"spell": "75"}, ["A1C"]),
        ({"starts_with": "III 307"}, ["G1T"]),
        ({"text": "working"}, ["A1C", "G1T", "T2L", ""]),
        ({"text": "working", "status": "draft"}, ["T2L", ""]),
    ]:
        rows = table(export("mortexvar", **query))
        assert ([row["witness"] for row in rows], "status" in rows[0]) == (found, "text" in query), query


def test_a_filter_that_is_not_understood_is_refused(viewer, project):
    for query in ("text=all", "edition=III", "witnes=B1C", "address=ftp://host/", "spell=%00"):
        response = viewer.client.get(f"/api/v1/projects/{project.pk}/exports/mortexvar/?{query}")
        assert response.json()["error"]["message"].startswith(query.partition("=")[0])
