from urllib.parse import urlencode

import pytest
from lxml import html

from transcription.models import Glyph, Transcription


@pytest.fixture
def ask(project, viewer):
    return lambda what="search", **query: viewer.get(f"projects/{project.pk}/{what}/?{urlencode(query)}")


@pytest.fixture
def found(ask):
    return lambda **query: [(row["witness"], *(hit["found"] for hit in row["hits"])) for row in ask(**query)["results"]]


def test_signs_are_found_whatever_their_grouping_and_narrowed_by_filters(spell, found, verify):
    everywhere = [("G1T", "(F51:D21)*A40"), ("G2T", "F51-D21-A40"), ("T2L", "(F51:D21)*A40")]
    assert found(signs="F51 r A40") == found(signs="F51 r A40", spell="237") == everywhere
    assert found(signs="F51 r A40", necropolis="thebes") == found(signs="F51 r A40", witness="t2l") == everywhere[2:]
    assert found(signs="Aa27 M16") == found(signs="F51", spell="CT1") == found(signs="F51", status="verified") == []
    assert found(signs="n V13|V31 [V28] M16") == [
        ("G1T", "N35-V13-M16"),
        ("G2T", "N35-V13-M16"),
        ("T1Be", "N35-V31-V28*M16"),
    ]


def test_the_longest_queries_are_answered(cite, found):
    cite("G1T", "G17")
    assert [found(signs=unit * (1_000 // len(unit))) for unit in ("m,", "G?")] == [[("G1T", "G17")], []]


def test_a_hit_has_its_context_and_its_glyphs(spell, ask, project, viewer):
    ((hit,),) = [row["hits"] for row in ask(signs="V28")["results"]]
    glyph = Glyph.objects.get(code="V28").pk
    assert hit == {"before": "M17*Aa27-N35-V31", "found": "V28", "after": "M16-G1-D4-Q1", "glyphs": [glyph]}
    page = html.fromstring(viewer.client.get(f"/projects/{project.pk}/search/?signs=H").content)
    assert page.xpath("//*[@class='forms']//img/@src") == [f"/glyphs/{glyph}/crop/"]
    assert viewer.client.get(page.xpath("//mark/img/@src")[0]).content.startswith(b"<svg")


def test_a_line_number_is_found_with_what_follows_it(cite, found):
    cite("G1T", "A1-|108-B1-|[2]-D4")
    cite("G2T", "A1-|1080-B1")
    assert found(line="108") == [("G1T", "B1-|[2]-D4")]
    assert found(line="2", witness="G1T") == [("G1T", "D4")]


def test_words_are_found_however_they_were_typed(spell, ask):
    glosses = {"transliteration": "ḥtp⸗f jn Wsjr", "translation": "Son élu"}
    Transcription.objects.filter(copy__witness__siglum="G2T").update(**glosses)
    spellings = "ḥtp", "h\u0323tp", "Htp=f", "in wsir", "ꞽn"
    for query in [*({"transliteration": typed} for typed in spellings), {"translation": "ÉLU"}]:
        assert [row["witness"] for row in ask(**query)["results"]] == ["G2T"], query


def test_pages_of_hits_are_full_and_can_be_followed_both_ways(cite, ask, viewer):
    for number in range(6):
        cite(f"B{number}C", "A1-B1" if number % 2 else "A1-//-B1")
    first = ask(signs="A1 B1", page_size=2)
    second = viewer.client.get(first["next"]).json()
    assert [[row["witness"] for row in page["results"]] for page in (first, second)] == [["B1C", "B3C"], ["B5C"]]
    assert second["next"] is None
    assert viewer.client.get(second["previous"]).json()["results"] == first["results"]


def test_spellings_are_counted_by_grouping_witness_and_necropolis(spell, cite, ask, project, viewer):
    cite("G1T", "F51:(D21*A40)-X1-F51:D21*A40-$r-F51-$b-D21-A40-[[-F51-]]-D21-A40", "b")
    answer = ask("spellings", signs="F51 D21 A40, D4 Q1")
    assert (answer["count"], answer["attestations"], answer["unattested"]) == (2, 7, 1)
    usual, other = answer["spellings"]
    assert (usual["signs"]["mdc"], usual["signs"]["necropolises"]) == ("F51-D21-A40", {"Gebelein": 5, "Thebes": 1})
    assert {own["mdc"]: [(row["witness"], row["count"]) for row in own["witnesses"]] for own in usual["groupings"]} == {
        "(F51:D21)*A40": [("G1T", 1), ("T2L", 1)],
        "F51-D21-A40": [("G1T", 1), ("G2T", 1)],
        "F51:D21*A40": [("G1T", 2)],
    }
    assert other["signs"]["mdc"] == "D4-Q1"
    page = html.fromstring(viewer.client.get(f"/projects/{project.pk}/spellings/?signs=F51 D21 A40").content)
    assert page.xpath("//tbody/tr[1]/td[@class='count']/text()") == ["6", "5", "1"]


@pytest.mark.parametrize("query", ["signs=nonsense", "signs=%00", "status=good", "signs=" + "A1+" * 500])
def test_a_bad_search_is_told_what_is_wrong(project, viewer, query):
    assert b'role="alert"' in viewer.client.get(f"/projects/{project.pk}/search/?{query}").content
    assert viewer.client.get(f"/api/v1/projects/{project.pk}/search/?{query}").json()["error"]["code"] == "invalid"


def test_a_signs_page_has_its_forms_by_necropolis_and_witness(spell, cite, ask, project, editor):
    cite("", "A40")
    editor.post(f"glyphs/{Glyph.objects.filter(code='A40').earliest('id').pk}/accept", code="A40")
    page = html.fromstring(editor.client.get(f"/projects/{project.pk}/palaeography/a40/", follow=True).content)
    assert page.xpath("//tr/th[@colspan]/text() | //tr/th/strong/text()") == [
        "Gebelein", "G1T", "G2T", "Thebes", "T2L", "Necropolis not known", "Not yet cited",
    ]  # fmt: skip
    assert [link.get("class") for link in page.xpath("//td[@class='forms']/a")] == [None, *["unchecked"] * 3]
    assert ask("palaeography/witnesses", code="A40", necropolis="Thebes") == [
        {"witness": "T2L", "necropolis": "Thebes", "count": 1}
    ]
    assert [(form["witness"], form["is_checked"]) for form in ask("palaeography/forms", code="A40")["results"]] == [
        ("G1T", True), ("G2T", False), ("T2L", False), (None, False),
    ]  # fmt: skip
    assert ask("palaeography/signs")[0] == {"code": "A40", "count": 4}
    assert editor.client.get(f"/projects/{project.pk}/palaeography/A40/?witness=G1T").content.count(b"/crops/") == 1
