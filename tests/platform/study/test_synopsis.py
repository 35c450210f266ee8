import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from corpus.models import Copy, Project, Script, Witness
from study.api.collation import AgreementSerializer, CollationSerializer
from transcription.models import Glyph


def view(person, address):
    response = person.client.get(address)
    assert response.status_code == 200, response.content
    return html.fromstring(response.content)


def notes(page):
    return [" ".join(note.text_content().split()) for note in page.xpath("//td[@class='notes']/p[@class='entry']")]


def test_the_view_marks_each_difference_and_gives_the_apparatus(spell, viewer):
    page = view(viewer, f"/spells/{spell.pk}/")
    assert page.xpath("//thead//a/text()") == ["G1T", "G2T", "T1Be", "T2L"]
    marked = {kind: page.xpath(f"//td[@class='{kind}']/a/text()") for kind in ("substitution", "addition", "grouping")}
    assert marked == {"substitution": ["V31", "D4", "Q1"], "addition": ["V28"], "grouping": ["F51", "D21", "A40"]}
    assert notes(page) == ["V13] V31V28 T1Be lost T2L", "F51D21A40] D4Q1 T1Be"]


def test_a_sign_leads_to_its_crop_and_its_place_on_the_page(spell, viewer, page):
    (link,) = view(viewer, f"/spells/{spell.pk}/").xpath("//td[@class='addition']/a[@data-crop]/@href")
    glyph = Glyph.objects.get(code="V28")
    assert viewer.client.get(link)["Location"] == f"/pages/{page.pk}/#{glyph.transcription_id}-{glyph.pk}"
    assert viewer.client.get(f"{link}crop/")["Location"].startswith(f"/pages/{page.pk}/crops/")


def test_lost_omitted_and_untranscribed_are_three_things(spell, cite, editor):
    cite("G1T", "A1-B1", "b")
    for witness, attestation in (("G2T", "omitted"), ("T1Be", "lost")):
        text = cite(witness, "A1", "b")
        editor.post(f"drafts/{text['id']}/attest", version=text["version"], attestation=attestation)
    assert view(editor, f"/spells/{spell.pk}/").xpath("//td[contains(@class, 'absent')]//text()") == [
        "Omitted", "Lost", "Not yet transcribed",
    ]  # fmt: skip
    rows = editor.get(f"spells/{spell.pk}/collation/?text=working")["sections"][1]["rows"]
    assert [row["absence"] for row in rows] == [None, "omitted", "lost", "pending"]


def test_witnesses_and_a_base_can_be_chosen(spell, viewer):
    first, _, third, _ = Copy.objects.order_by("id").values_list("id", flat=True)
    page = view(viewer, f"/spells/{spell.pk}/?base={third}&copy={first}")
    assert notes(page) == ["V31V28] V13 G1T", "D4Q1] F51D21A40 G1T"]
    assert viewer.client.get(f"/spells/{spell.pk}/?base=999").status_code == 400


def test_the_api_collates_verified_text_as_it_was_verified(cite, verify, editor):
    first, second, _ = cite("G1T", "A1-V13-N35"), cite("G2T", "A1-V31-N35"), cite("T2L", "A1-X1-N35")
    verify(first, second)
    second = editor.draft(second)
    editor.relabel(second["glyphs"][1], "V13")
    answer = editor.get(f"spells/{Copy.objects.first().spell_id}/collation/")
    CollationSerializer(data=answer).is_valid(raise_exception=True)
    (section,) = answer["sections"]
    assert [row["signs"] for row in section["rows"]] == [["A1", "V13", "N35"], ["A1", "V31", "N35"], []]
    assert section["rows"][1]["glyphs"] == [glyph["id"] for glyph in second["glyphs"]]
    assert [reading["mdc"] for entry in section["apparatus"] for reading in entry["readings"]] == ["V31"]


def test_agreement_is_counted_and_drawn(spell, viewer):
    answer = viewer.get(f"spells/{spell.pk}/agreement/?text=working")
    AgreementSerializer(data=answer).is_valid(raise_exception=True)
    assert [(pair["same"], pair["compared"]) for pair in answer["pairs"][:3]] == [(9, 9), (5, 10), (7, 7)]
    assert [copy["witness"] for copy in answer["copies"]] == ["G1T", "G2T", "T2L", "T1Be"]
    assert "G1T and T1Be: 5 of 10 places" in view(viewer, f"/spells/{spell.pk}/agreement/").xpath("//td/a/@title")


def test_a_long_spell_comes_in_parts(spell, cite, viewer, monkeypatch):
    cite("G1T", "A1", "b")
    monkeypatch.setattr("study.synopsis.CELLS_AT_ONCE", 10)
    first = viewer.get(f"spells/{spell.pk}/collation/?text=working")
    second = viewer.client.get(first["next"]).json()
    assert [section["code_text"] for section in first["sections"] + second["sections"]] == ["III 307 a", "III 307 b"]
    assert second["next"] is None
    assert view(viewer, f"/spells/{spell.pk}/?part=2").xpath("//h2/a/text()") == ["III 307 b"]


def test_a_section_with_no_spell_is_listed_and_collated(read, project, viewer):
    for witness, mdc in (("Unas", "A1-V13"), ("Teti", "A1-V31")):
        read(mdc, section="Pyr. 144a", witness=witness)
    (link,) = view(viewer, f"/projects/{project.pk}/collation/").xpath("//ul[contains(@class, 'spells')]//a/@href")
    assert notes(view(viewer, link)) == ["V31] V13 Unas"]


def test_sigla_and_a_projects_own_codes_stay_text(cite, viewer):
    cite("<b>1", "‹<i>7›-‹113›")
    cite("Dresden", '‹<i>8›-"?"')
    Project.objects.update(script=Script.OTHER)
    Witness.objects.update(necropolis="<u>")
    page = view(viewer, f"/spells/{Copy.objects.first().spell_id}/")
    assert notes(page) == ["<i>7] <i>8 Dresden"]  # The box that nobody has named is no omission.
    assert page.xpath("//thead//a/text()")[0] == "<b>1"
    assert not page.xpath("//u")


@pytest.mark.parametrize(
    "address", ["/spells/{spell}/", "/projects/{project}/search/?signs=M17", "/projects/{project}/palaeography/M17/"]
)
def test_queries_do_not_grow_with_the_texts(cite, viewer, project, address):
    counts = []
    for witness, section in (("G1T", "a"), ("G2T", "a"), ("T2L", "b")):
        cite(witness, "M17-A1", section)
        with CaptureQueriesContext(connection) as queries:
            view(viewer, address.format(spell=project.spell_set.get().pk, project=project.pk))
        counts.append(len(queries))
    assert counts[1] == counts[2]


def readings(parallel, name="readings"):
    return [(reading["code"], [own["witness"] for own in reading["witnesses"]]) for reading in parallel[name]]


def test_parallels_say_what_the_others_have_and_change_nothing(spell, cite, editor):
    text = editor.draft(cite("A1C", "M17-N35-Aa27-X1-M16-G1-F51-D21-A40"))
    found = editor.get(f"drafts/{text['id']}/parallels/")["glyphs"]
    assert [parallel["glyph"] for parallel in found] == [glyph["id"] for glyph in text["glyphs"]]
    assert readings(found[1]) == [("N35", ["G1T", "G2T", "T1Be"]), ("", ["T2L"])]  # Transposed, but there.
    assert readings(found[3]) == [("V13", ["G1T", "G2T"]), ("V31", ["T1Be"])]
    assert readings(found[3], "following") == [("V28", ["T1Be"])]
    assert [parallel["is_disputed"] for parallel in found] == [index == 3 for index in range(9)]
    assert editor.draft(text) == text


def test_a_text_with_no_citation_or_no_parallel_has_none(read, text, editor):
    assert [editor.get(f"drafts/{own['id']}/parallels/")["glyphs"] for own in (read(), text)] == [[], []]
