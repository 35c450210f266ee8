"""The OCR-PT-CT tool's files, and JSesh's."""

from corpus.models import Edition, Job, Page
from tests.platform.imports.conftest import counts, errors, history, png, texts, zipped
from transcription.models import Comment, Glyph, Region

HEADER = "img_name,spell,witness,comment,Manuel_de_Codage,Predictions,Top5_hierogliphs\n"
FIRST, SECOND = "image_2023-07-28_II 002 g - 003 a_76_B1C.png", "image_2023-09-04_II 099 a 1_101_S1Tü.png"
READINGS = f"""{HEADER}{FIRST},,,Left,-N35:G17+M17,N35,N35 T11B D35 Aa8 C32B G17+M17 G6 F3 M20 G30
{SECOND},,,Left,-D36:P6,D56,D56 D58 M6 M5B Z1 D36 D39 D40 D38 D37
{SECOND},,,Faint,-D56,D36,
"""
CROPS = {f"crops/{FIRST}": png(40), f"crops/{SECOND}": png(41)}
GLY = "++JSesh_Info 1.0 +s\n+bA title+s-!\ni*w-|2-m-!\n!\nn:t-#b-A1-#e-!\n"


def test_a_team_moves_over_in_one_step(bring):
    archive = {"all.zip": zipped({"export.csv": READINGS, **CROPS})}
    assert counts(bring("ocr", archive))["crops"] == {"new": 2}
    keys = "section__spell__code", "section__reference", "copy__witness__siglum"
    assert texts(*keys, "mdc", "status", "regions__x2", "regions__page__edition__volume") == [
        ("CT76", "II 002 g - 003 a", "B1C", "N35:G17*M17", "draft", 40, "II"),
        ("CT101", "II 099 a 1", "S1Tü", "D36:P6-D56", "draft", 41, "II"),
    ]
    glyph = Glyph.objects.get(code="D36")
    assert (glyph.reviewed_by, glyph.region.x2, glyph.first_prediction["model"]) == (None, 41, "OCR-PT-CT")
    assert [each["code"] for each in glyph.prediction["candidates"]] == ["D36", "D39", "D40", "D38", "D37"]
    assert Comment.objects.get().text == "Faint"
    assert [Job.objects.filter(kind=kind).count() for kind in ("align_text", "import_page", "read_page")] == [2, 2, 0]
    before = history()
    assert counts(bring("ocr", archive))["crops"] == {"unchanged": 2}
    assert history() == before


def test_crops_may_follow_their_table_and_a_typed_text_keeps_its_signs(bring):
    bring("lines", "spell,code_text,witness,mdc\n76,II 2 g - 3 a,B1C,G1")
    assert "crop is missing" in bring("ocr", READINGS)["report"]["notes"][-1]["remark"]
    bring("ocr", {"all.zip": zipped({"export.csv": READINGS, **CROPS})})
    assert texts("mdc", "regions__x2") == [("G1", 40), ("D36:P6-D56", 41)]


def test_an_earlier_crop_of_the_same_text_is_not_lost(bring):
    earlier = FIRST.replace("07-28", "07-01")
    files = {"t.csv": f"{HEADER}{FIRST},,,,-G1,,\n{earlier},,,,-G2,,", FIRST: png(40), earlier: png(50)}
    for _ in range(2):
        bring("ocr", files)
    assert set(texts("mdc", "copy__witness__siglum", "regions__x2")) == {("G1", "B1C", 40), ("G2", None, 50)}


def test_a_damaged_crop_or_a_name_without_keys_stops_the_import(bring):
    refused = bring.preview("ocr", {"t.csv": f"{READINGS}scan.png,,,,-G1,,", FIRST: png()[:60]})
    assert [(place, cause[:24]) for place, cause in errors(refused)] == [
        (FIRST, "The file is damaged or i"), ("t.csv, row 5", "“scan” is not named as i"),
    ]  # fmt: skip
    assert not any(model.objects.exists() for model in (Edition, Page, Region))


def test_each_line_of_a_jsesh_file_is_a_section(bring):
    for _ in range(2):
        bring("jsesh", {"Stela 7.gly": GLY})
    assert texts("section__reference", "copy__witness__siglum", "signs", "status") == [
        ("Stela 7, line 1", "Stela 7", "M17-G43-G17", "in_review"),
        ("Stela 7, line 2", "Stela 7", "N35-X1-A1", "in_review"),
    ]
    assert Comment.objects.get().text == "A title"


def test_a_whole_jsesh_file_can_be_one_section(bring):
    bring("jsesh", {"a.gly": GLY}, spell="160", witness="S2P", section="ii 373a")
    assert texts("section__spell__code", "section__reference", "copy__witness__siglum", "mdc") == [
        ("CT160", "II 373 a", "S2P", "M17*G43-|2-G17-!-N35:X1-#b-A1-#e")
    ]


def test_headings_say_which_text_is_which(bring):
    lines = ["+bTitle+s", "+bCT237 | III 307 a | G1T | b+s", "i*w", "+bTranslation: So+s", "+b| col. 9 | X+s"]
    bring("jsesh", {"a.gly": "-!\n".join([*lines, "+bAttestation: omitted+s"])})
    assert texts("section__reference", "copy__label", "mdc", "translation", "attestation") == [
        ("III 307 a", "b", "M17*G43", "So", "present"), ("col. 9", "", "", "", "omitted"),
    ]  # fmt: skip


def test_an_error_in_a_jsesh_file_names_its_line(bring):
    assert errors(bring.preview("jsesh", {"a.gly": GLY, "b.gly": "i*w-!\nm-(n:t"}))[0][0] == "b.gly, line 2"
