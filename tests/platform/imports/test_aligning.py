"""Imported texts, from no page to a box for each sign."""

from io import BytesIO
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from PIL import Image

from corpus.actions import editions
from corpus.history import Act
from corpus.models import Job, Page
from recognition.sample import TEXTS
from tests.platform.imports.conftest import texts, work
from transcription.models import Glyph, Revision

HEADER = "spell,code_text,witness,mdc,translation\n"
COLUMN = 90, 590, 205, 1015


def boxes(draft):
    return [glyph["box"] for glyph in draft["glyphs"]]


@pytest.fixture
def column(editor, edition, sample_png):
    """Section b of the sample's first witness, as the machine reads it from a drawn region."""
    editions.upload_files(Act(editor.user), edition, [ContentFile(sample_png, "p.png")], editions.Numbering(307))
    work("open_upload")
    page = Page.objects.get()
    Page.objects.update(width=798, height=1104)  # So that the whole page is not read.
    page.jobs.all().delete()
    drawn = editor.post(f"pages/{page.pk}/draw", box=COLUMN)
    work()
    return editor.draft(drawn)


def test_a_region_that_is_cited_as_an_imported_text_gives_it_boxes(bring, editor, column):
    mdc = TEXTS["X1A"][1].replace("V31", "V13") + "-A1"
    bring("lines", f"{HEADER}237,III 307 b,X1A,{mdc},Life")
    (imported,) = [pk for pk in texts("id") if pk != column["id"]]
    editor.step("cite", column, spell="237", section="b", witness="X1A")
    work()
    draft = editor.draft({"id": imported})
    assert (texts("id"), draft["mdc"], draft["translation"]) == ([imported], mdc, "Life")
    assert boxes(draft) == [*boxes(column), None]
    assert draft["glyphs"][3]["prediction"]["code"] == "V31"


def test_a_pasted_text_is_aligned_around_a_persons_box_and_that_can_be_undone(editor, column):
    editor.retype(column, "")
    first, key = editor.retype(column, TEXTS["X1A"][1])["glyphs"][0], str(uuid4())
    typed = editor.post(f"glyphs/{first['id']}/box", version=first["version"], box=[95, 595, 105, 605])
    editor.post(f"drafts/{column['id']}/align", version=typed["version"], action=key)
    work()
    assert boxes(editor.draft(column)) == [[95, 595, 105, 605], *boxes(column)[1:]]
    editor.post(f"pages/{column['regions'][0]['page']}/undo", target=key)
    assert boxes(editor.draft(column)) == boxes(typed) == [[95, 595, 105, 605], *[None] * 7]


def test_review_stops_where_medu_disagrees_with_the_other_tool(bring, editor, sample_png):
    Image.open(BytesIO(sample_png)).crop(COLUMN).save(crop := BytesIO(), "PNG")
    name, mdc = "image_2024-01-01_III 307 b_237_X1A.png", TEXTS["X1A"][1].replace("V31", "V13")
    bring("ocr", {"t.csv": f"img_name,Manuel_de_Codage\n{name},-{mdc}", name: crop.getvalue()})
    while Job.objects.filter(state="waiting").update(due_at=timezone.now()):
        work()
    draft = editor.draft({"id": texts("id")[0]})
    assert (draft["mdc"], draft["status"], all(boxes(draft))) == (mdc, "draft", True)
    assert [g["code"] for g in draft["glyphs"] if g["prediction"]["confidence"] < 0.3] == ["V13"]


@pytest.mark.parametrize("mdc", ["", "G1-G2"])
def test_citing_the_wrong_text_is_undone_without_loss(bring, editor, read, mdc):
    bring("lines", f"{HEADER}237,III 307 a,G1T,{mdc},So")
    found, key = read(), str(uuid4())
    before = texts("id", "mdc", "translation", "regions")
    citing = {"id": found["id"], "version": found["version"], "section": "a", "witness": "G1T"}
    page = found["regions"][0]["page"]
    editor.post(f"pages/{page}/cite", action=key, transcriptions=[citing])
    assert texts("mdc", "translation", "status") == [(mdc or found["mdc"], "So", "in_review" if mdc else "draft")]
    editor.post(f"pages/{page}/undo", target=key)
    assert texts("id", "mdc", "translation", "regions") == before
    assert not Glyph.objects.filter(code="G1", region__isnull=False).exists()


def test_a_persons_corrections_are_never_dropped_for_an_imported_text(bring, editor, read):
    bring("lines", f"{HEADER}237,III 307 a,G1T,G1,")
    assert editor.step("cite", editor.retype(read(), "G2"), expect=409, section="a", witness="G1T")["code"] == "taken"


def test_a_text_on_no_page_is_corrected_and_verified_in_the_browser(bring, editor, reviewer):
    bring("lines", f"{HEADER}237,III 307 a,G1T,G1,\n237,III 307 b,G1T,G2,")
    first, second = texts("id")
    address = f"/texts/{first}/unplaced/"
    assert editor.client.get(f"/texts/{first}/").url == f"{address}#text-{first}"
    assert f'value="submit {first}:1 {second}:1"' in editor.client.get(address).text
    wording = {"version": 1, "attestation": "present", "translation": "A bird"}
    refused = editor.client.post(f"{address}wording/", wording | {"mdc": "G1-(G3"})
    assert (refused.status_code, "never closed" in refused.text, ">A bird<" in refused.text) == (400, True, True)
    editor.client.post(f"{address}wording/", wording | {"mdc": "G3"})
    editor.client.post(f"{address}step/", {"step": f"submit {first}:3 {second}:1"})
    reviewer.client.post(f"{address}step/", {"step": f"verify {first}:4"})
    assert Revision.objects.values_list("mdc", "translation").get() == ("G3", "A bird")
    editor.post(f"drafts/{first}/remove", 400, version=5)
    editor.client.post(f"/texts/{second}/unplaced/step/", {"step": f"remove {second}:2"})
    assert texts("id") == [first]
