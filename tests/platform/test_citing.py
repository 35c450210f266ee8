import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.models import Copy, Section, Spell, Witness
from corpus.references import VOLUMES, natural_key, parse_reference, reference_key, spell_code


@pytest.mark.parametrize(
    ("typed", "code_text", "token"),
    [
        ("CT VII 62 a", "VII 062 a", "CT VII 62 a"),
        ("vii 62a", "VII 062 a", "CT VII 62 a"),
        (" VII,  062 A ", "VII 062 a", "CT VII 62 a"),
        ("II 097 g 2", "II 097 g 2", "CT II 97 g 2"),
        ("II 378c–379a1", "II 378 c - 379 a 1", "CT II 378 c - 379 a 1"),
        ("I 7 a-c", "I 007 a - c", "CT I 7 a - c"),
        ("VIII 90", "VIII 090", "CT VIII 90"),
        ("Pyr. 144a", "Pyr. 144a", "Pyr. 144a"),
        ("col. 97", "col. 97", "col. 97"),
    ],
)
def test_references_are_understood_or_kept(typed, code_text, token):
    reference = parse_reference(typed)
    assert (reference.code_text, reference.token) == (code_text, token)


@given(st.text(st.sampled_from("CTIV 0129abz-.,"), max_size=14))
def test_both_forms_of_a_reference_read_back_as_it(typed):
    reference = parse_reference(typed)
    assert parse_reference(reference.code_text) == parse_reference(reference.token) == reference


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(1, 999), st.integers(1, 2), st.sampled_from("abz"))))
def test_sections_sort_by_volume_page_and_letter_with_aa_after_z(places):
    references = [
        parse_reference(f"{VOLUMES[v]} {page} {letter * n}").code_text for v, page, n, letter in sorted(places)
    ]
    assert sorted(references, key=reference_key) == references


def test_sigla_sort_naturally():
    sigla = ["B1C", "B2Bo", "B10C", "L-JMH1", "M.C.105", "Pap.Gard.II", "S1Tü", "T1N.Y."]
    assert sorted(sigla[3:] + sigla[:3], key=natural_key) == sigla


@pytest.mark.parametrize(
    ("typed", "code"), [("ct 237", "CT237"), ("237", "CT237"), ("pt59a", "PT59A"), ("Hymn 2", "Hymn 2")]
)
def test_spell_codes(typed, code):
    assert spell_code(typed) == code


def test_a_citation_typed_another_way_makes_nothing_new(read, text):
    other = read(spell="237", section="ct iii 307b", witness="g1t")
    read(section="III 307 a", witness="G2T")
    assert (text["section"], other["section"], other["witness"]) == ("III 307 a", "III 307 b", "G1T")
    assert [model.objects.count() for model in (Spell, Section, Witness, Copy)] == [1, 2, 2, 2]


def test_a_witness_can_carry_a_spell_twice(read, text):
    second = read(spell="CT237", section="a", witness="G1T", copy="b", position="lid")
    assert (second["copy"], second["position"], text["copy"]) == ("b", "lid", "")


def test_a_cell_has_one_text_which_can_run_over_regions_and_be_parted_again(editor, read, text):
    more, citation = read("D21:N35-A1"), {"spell": "CT237", "section": "a", "witness": "G1T"}
    assert editor.step("cite", more, expect=409, **citation)["taken_by"] == text["id"]
    editor.step("cite", more, continues=True, **citation)
    joined = editor.draft(text)
    assert joined["mdc"] == f"{text['mdc']}-{more['mdc']}"
    assert joined["glyphs"] == text["glyphs"] + more["glyphs"]
    parted = editor.post(f"regions/{more['regions'][0]['id']}/detach", version=joined["version"])
    assert (parted["glyphs"], parted["witness"], editor.draft(text)["mdc"]) == (more["glyphs"], "", text["mdc"])


def test_verified_text_keeps_its_id_under_new_keys_which_only_a_reviewer_may_give(editor, reviewer, text, verify):
    verify(text)
    citation = {"spell": "CT237", "section": "a", "witness": "A1C"}
    editor.step("cite", text, expect=403, **citation)
    reviewer.step("cite", text, **citation)
    assert [(row["id"], row["witness"]) for row in editor.get("transcriptions/")["results"]] == [(text["id"], "A1C")]
