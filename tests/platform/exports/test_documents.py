"""The formats' structure. `./run bench exchange` validates the XML against its schemas."""

import json
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from corpus.models import Job, Page
from exports import grouping
from mdc import jsesh
from mdc.writer import write
from tests.platform.exports.conftest import OUTLINE, Xml, unzipped
from transcription.models import Glyph, Region

JOINED = "0,0 40,0 0,10 0,0 30,12 40,12 40,18 30,12"


@pytest.fixture
def marked(read, editor, verify):
    """Its first sign has an outline, and its last was typed and has no box."""
    text = read('M17*G43-#b-W22VARA-#e-"N"', spell="CT237", section="a", witness="G1T")
    editor.retype(text, 'M17*G43-#b-W22VARA-#e-"N"-A40')
    Glyph.objects.filter(pk=text["glyphs"][0]["id"]).update(outline=OUTLINE)
    return verify(text)


def test_page_xml_has_each_boxed_glyph_and_the_whole_line(export, page, marked):
    xml = Xml(unzipped(export("page"))[f"page-{page.pk}.xml"])
    assert xml("//x:Page/@imageFilename") == [f"page-{page.pk}.jpg"]
    assert xml("//x:Glyph//x:PlainText/text()") == ["M17", "G43", "W22VARA", "N"]
    assert xml("//x:Glyph/x:Coords/@points")[:2] == [JOINED, "0,20 40,20 40,38 0,38"]
    assert xml("//x:TextLine/x:TextEquiv/x:Unicode/text()") == ["𓇋𓅱‹W22VARA›N𓀭"]
    assert xml("//x:TextLine/@readingDirection | //x:Baseline/@points") == ["top-to-bottom", "20,0 20,900"]
    assert xml("//x:UserAttribute[@name='witness' or @name='marks']/@value") == ["G1T", "damaged"]
    assert xml("//@conf") == []


def test_alto_has_a_string_for_each_glyph(export, page, marked):
    xml = Xml(unzipped(export("alto"))[f"page-{page.pk}.xml"])
    assert xml("//x:String/@CONTENT") == ["𓇋", "𓅱", "‹W22VARA›", "N", "𓀭"]
    assert xml("//x:String/@VPOS") == ["0", "20", "40", "60"]
    assert xml("//x:String//@POINTS") == [JOINED]
    assert xml("//x:String/@TAGREFS")[2:4] == ["sign damaged", "name"]
    assert xml("//x:OtherTag[@ID = //x:TextBlock/@TAGREFS]/@LABEL") == ["CT III 307 a G1T"]


def test_a_machine_reading_goes_out_with_its_confidence(export, editor, text):
    editor.relabel(text["glyphs"][0], "A1")
    (page,), (alto,) = (map(Xml, unzipped(export(key, text="working")).values()) for key in ("page", "alto"))
    assert page("//@conf") == alto("//@WC") == ["0.8"] * 4
    assert alto("//x:TextBlock/@CS") == ["false"]


def test_a_text_that_runs_over_a_page_break_is_on_both_pages(export, editor, page, read, text, verify):
    second = read("D21-D36")
    editor.step("cite", second, spell="CT237", section="a", witness="G1T", continues=True)
    after = Page.objects.create(
        project=page.project, edition=page.edition, upload=page.upload, index=1, width=99, height=999
    )
    Region.objects.filter(pk=second["regions"][0]["id"]).update(page=after, layout="line")
    verify(text)
    one, two = map(Xml, unzipped(export("page")).values())
    assert (len(one("//x:Glyph")), two("//x:Word/x:TextEquiv/x:PlainText/text()")) == (5, ["D21 D36"])
    assert two("//x:TextLine/@readingDirection") == ["right-to-left"]
    manifest = json.loads(unzipped(export("iiif"))["CT237.json"])
    assert [len(canvas["annotations"][1]["items"]) for canvas in manifest["items"]] == [5, 2]


def test_coco_has_boxes_outlines_and_their_categories(export, page, marked):
    coco = json.loads(export("coco"))
    names = {category["id"]: category["name"] for category in coco["categories"]}
    first, second, *_ = coco["annotations"]
    assert [names[each["category_id"]] for each in coco["annotations"]] == ["M17", "G43", "W22VARA", "name"]
    assert (first["segmentation"], first["area"]) == ([[0, 0, 40, 0, 0, 10], [30, 12, 40, 12, 40, 18]], 230)
    assert (second["bbox"], second["area"], second["image_id"]) == ([0, 20, 40, 18], 720, page.pk)
    assert [(image["id"], image["regions"]) for image in coco["images"]] == [(page.pk, [[0, 0, 40, 900]])]


def test_a_manifest_annotates_its_canvas_and_its_links_lead_somewhere(export, viewer, tiles, marked):
    files = {name: json.loads(content) for name, content in unzipped(export("iiif")).items()}
    manifest = files["CT237.json"]
    assert [item["id"] for item in files["_collection.json"]["items"]] == [manifest["id"]]
    (canvas,) = manifest["items"]
    (region,), (outlined, boxed, *_) = (each["items"] for each in canvas["annotations"])
    assert (region["target"], region["body"][1]["value"]) == (f"{canvas['id']}#xywh=0,0,40,900", "CT III 307 a G1T")
    assert boxed["target"] == f"{canvas['id']}#xywh=0,20,40,18"
    assert 'd="M0,0 40,0 0,10ZM30,12 40,12 40,18Z"' in outlined["target"]["selector"][1]["value"]
    assert viewer.client.get(manifest["id"]).json()["items"] == [canvas]
    image = Image.open(BytesIO(viewer.client.get(canvas["items"][0]["items"][0]["body"]["id"]).content)).convert("L")
    assert (image.size, image.getpixel((590, 940)), image.getpixel((690, 940))) == ((700, 950), 200, 0)


def test_published_manifests_name_the_files_that_go_beside_them(export, tiles, marked):
    manifest = json.loads(unzipped(export("iiif", address="https://example.org/ct/"))["CT237.json"])
    (image,) = unzipped(export("images"))
    assert manifest["id"] == "https://example.org/ct/CT237.json"
    assert manifest["items"][0]["items"][0]["items"][0]["body"]["id"] == f"https://example.org/ct/{image}"


def test_pictures_that_are_gone_from_the_cache_are_made_again(viewer, project, page, marked, settings, tmp_path):
    response = viewer.client.get(f"/api/v1/projects/{project.pk}/exports/images/")
    assert (response.status_code, response.json()["error"]["code"]) == (409, "not_ready")
    assert Job.objects.filter(page=page, kind="import_page").exists()


def test_a_jsesh_document_reads_back(export, editor, read, marked, verify):
    later = read("<-N5-L1->-[[-X1-]]", spell="CT237", section="b", witness="G1T")
    editor.post(f"drafts/{later['id']}/gloss", version=later["version"], transliteration="", translation="a +s b")
    verify(later)
    lines = jsesh.read(unzipped(export("jsesh"))["CT237_G1T.gly"].decode()).lines
    assert [line.heading or write(line.text) for line in lines] == [
        "Coffins", "CT237 | III 307 a | G1T", marked["mdc"], "CT237 | III 307 b | G1T", later["mdc"],
        "Translation: a +s b",
    ]  # fmt: skip


def test_tei_marks_up_groups_and_the_state_of_each_sign(export, editor, read, verify):
    text = read('|108-<-Q1:D4->-[[-A40-//-X1-]]-[?-"N"-?]-"sic"', spell="CT1", section="a", witness="B1C")
    editor.post(f"drafts/{text['id']}/gloss", version=text["version"], transliteration="=f", translation="<a>\vb")
    verify(text)
    xml = Xml(unzipped(export("tei"))["CT1.xml"])
    signs = "//x:div[@subtype='signs']//x:ab"
    tags = [element.tag.partition("}")[2] for element in xml(f"{signs}/*")]
    assert tags == ["lb", "seg", "supplied", "gap", "supplied", "unclear", "note"]
    assert xml(f"string({signs})") == "𓊨𓁹𓀭𓏏Nsic"
    assert xml(f"{signs}/x:seg[@type='cartouche']/x:seg[@type='stack']/x:g/@n") == ["Q1", "D4"]
    assert xml("//x:zone[concat('#', @xml:id) = //x:g[@n='D4']/@facs]/@uly") == ["40"]
    assert xml("//x:div[@type='translation']//x:ab/text()") == ["<a> b"]


def test_the_apparatus_tells_variants_grouping_and_absence_apart(export, editor, read, verify):
    forms = {"A1C": "M17-G43-X1-A40", "B1C": "M17-G43-X1-A40", "G1T": "M17-G43:X1-A40", "T2L": "V28-M17-G43-X1-B1"}
    texts = [read(mdc, spell="CT237", section="a", witness=siglum) for siglum, mdc in (forms | {"T3L": "//"}).items()]
    editor.post(f"drafts/{texts[-1]['id']}/attest", version=texts[-1]["version"], attestation="lost")
    verify(*texts)
    xml = Xml(unzipped(export("tei"))["CT237.xml"])
    sigla = dict(zip(xml("//x:msDesc/@xml:id"), xml("//x:msDesc//x:idno/text()"), strict=True))
    assert [(each.get("type"), each.text, sigla[each.get("wit")[1:]]) for each in xml("//x:rdg")] == [
        ("lost", None, "T3L"), ("addition", "V28", "T2L"), ("grouping", "G43:X1", "G1T"), ("substitution", "B1", "T2L"),
    ]  # fmt: skip
    pointers = {pointer for value in xml("//@wit | //@corresp | //@facs") for pointer in value.split()}
    assert pointers <= {f"#{name}" for name in xml("//@xml:id")}
    assert xml("//x:g[concat('#', @xml:id) = //x:rdg[@type='addition']/@corresp]/@n") == ["V28"]


def test_texts_of_no_spell_are_parted_between_sections(export, read, verify, monkeypatch):
    monkeypatch.setattr(grouping, "LOOSE_TEXTS_IN_A_FILE", 1)
    verify(*(read(section=section, witness=siglum) for section in ("col. 1", "col. 2") for siglum in ("U", "T")))
    files = unzipped(export("tei"))
    assert {name: Xml(content)("//x:div[@type='textpart']/@n") for name, content in files.items()} == {
        "_other-1.xml": ["col. 1"] * 2,
        "_other-2.xml": ["col. 2"] * 2,
    }


@given(
    st.lists(st.lists(st.text("a_/.%2F \\", min_size=1, max_size=3), min_size=1, max_size=2).map(tuple), unique=True)
)
def test_any_sigla_make_safe_and_distinct_file_names(keys):
    names = {grouping.file_name(*parts) for parts in keys}
    assert len(names) == len(keys)
    assert not any(set(name) & set("/\\") or name.startswith(".") for name in names)
