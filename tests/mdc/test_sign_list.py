from contextlib import suppress
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdc import svg, unikemet
from mdc.errors import MdCError
from mdc.from_unicode import from_unicode
from mdc.geometry import Facing
from mdc.parser import parse
from mdc.sign_list import GARDINER, OwnSign, SignList, own_character, own_code
from mdc.signs import UnknownSign, description
from mdc.to_unicode import to_unicode
from mdc.tree import Leaf, sign_codes
from mdc.typed import read_typed
from mdc.writer import write

CODES = ["T1", "T528", "T01", "113", "839v", "A1+B1", "Möller 196B", "m", "598a", "598A", "|GA₂.AN|"]
OTHER = SignList([*map(OwnSign, CODES), OwnSign("LUGAL", "great man, king", "𒈗")], is_egyptian=False)
EGYPTIAN = SignList([OwnSign("Buck 1", "owl with a crown"), OwnSign("A1F", character="\U00013460")])


def test_codes_of_real_lists_are_typed_bare_and_stored_so_that_no_list_is_needed():
    text = read_typed("T1:T528-T01*113-839v-A1+B1-lugal-Möller196B-‹Möller 196B›-m", OTHER)
    assert write(text) == "T1:T528-‹T01›*‹113›-‹839v›-‹A1+B1›-‹LUGAL›-‹Möller 196B›-‹Möller 196B›-‹m›"
    assert parse(write(text)) == text


@given(st.text(max_size=8))
def test_whatever_may_be_a_code_survives_mdc_unicode_and_the_flat_list(typed):
    with suppress(UnknownSign):
        code = own_code(typed)
        text = (Leaf(code), Leaf(code))
        assert parse(write(text)) == from_unicode(to_unicode(text)) == text
        assert "-".join(sign_codes(text)).split("-") == [code, code]


@pytest.mark.parametrize("typed", ["", " ", "?", "M-1", "1/2", "‹a›", "a\0", "a\u202eb", "x" * 41])
def test_what_cannot_be_a_code_is_refused(typed):
    with pytest.raises(UnknownSign):
        own_code(typed)


@pytest.mark.parametrize("typed", ["G17", "nfr", "𓅓", "5 9 8 a"])
def test_another_script_knows_nothing_egyptian_and_guesses_at_nothing(typed):
    with pytest.raises(UnknownSign, match="not in this project's sign list"):
        OTHER.canonical(typed)


def test_thompsons_t1_is_not_the_mace():
    assert (OTHER.character("T1"), OTHER.description("T1"), OTHER.group_of("T1")) == (None, "", "")
    assert to_unicode(parse('T1:‹LUGAL›-//-[[-‹LUGAL›-]]-"sic"'), OTHER) == "‹T1›𒈗…[𒈗]"


def test_characters_are_pasted_and_written_by_the_list():
    assert sign_codes(read_typed("𒈗 𒈗𒈗", OTHER)) == ["LUGAL"] * 3
    text = read_typed("\U00013460\U00013430𓅓", EGYPTIAN)
    assert (write(text), to_unicode(text, EGYPTIAN)) == ("A1F:G17", "\U00013460\U00013430𓅓")
    with pytest.raises(MdCError, match="Character 1"):
        read_typed("\U00013460", GARDINER)


@pytest.mark.parametrize(
    ("signs", "query", "first"),
    [(OTHER, "king", "LUGAL"), (OTHER, "196", "Möller 196B"), (OTHER, "ga2", "|GA₂.AN|"), (OTHER, "t5", "T528"),
     (EGYPTIAN, "buck", "Buck 1"), (EGYPTIAN, "owl crown", "Buck 1"), (EGYPTIAN, "m", "G17")],
)  # fmt: skip
def test_search_finds_own_signs(signs, query, first):
    assert signs.search(query)[0] == first


def test_own_codes_sort_by_their_numbers_after_gardiners():
    codes = ["MZL10", "Aa1", "113", "MZL9", "Z1", "20"]
    assert sorted(codes, key=GARDINER.sort_key) == ["Z1", "Aa1", "20", "113", "MZL9", "MZL10"]


@pytest.mark.parametrize("typed", ["𒈗", "U+12217", "u+12217 ", "0x12217", "12217"])
def test_a_character_is_given_as_itself_or_its_number(typed):
    assert own_character(typed) == "𒈗"


@pytest.mark.parametrize(("turns", "mirrored"), [(True, 2), (False, 0)])
def test_a_picture_is_embedded_once_and_turns_only_if_it_is_a_hieroglyph(turns, mirrored):
    drawn = svg.render(parse("T1-T1"), {"T1": svg.Picture(1, 1, b"jpeg", turns)}.get, facing=Facing.RIGHT)
    root = ElementTree.fromstring(drawn)
    assert (len(root.findall(".//{*}image")), len(root.findall(".//{*}use"))) == (1, 2)
    assert drawn.count("scale(-") == mirrored


def test_unikemet_names_a_sign_by_jsesh_then_by_unicode_then_by_its_code_point():
    records = {
        "13000": {"JSesh": "A1", "Desc": "Gardiner has it."},
        "13460": {"JSesh": "A900", "UniK": "HJ A900", "Desc": "A man."},
        "13461": {"JSesh": "A2", "UniK": "A002Q"},
        "13462": {"UniK": "A900"},
    }
    lines = [f"U+{point}\tkEH_{tag}\t{value}" for point, own in records.items() for tag, value in own.items()]
    assert unikemet.read("\r\n".join(["# A remark", "", *lines])) == [
        OwnSign("A900", "A man.", "\U00013460"),
        OwnSign("A2Q", "", "\U00013461"),
        OwnSign("U+13462", "", "\U00013462"),
    ]


def test_the_lines_of_a_description_stay_separate_words():
    assert description("F35") == "heart and windpipe"
