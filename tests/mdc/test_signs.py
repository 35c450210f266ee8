import pytest

from mdc import signs
from mdc.mnemonics import MNEMONICS
from mdc.sign_list import GARDINER


def test_the_basic_block_is_listed_by_gardiner_code():
    assert len(signs.basic()) == 1071
    assert [signs.character(code) for code in ("A1", "Aa1", "NL1", "O28")] == ["𓀀", "𓐍", "𓈠", "𓉺"]


def test_every_mnemonic_names_a_well_formed_code():
    assert {signs.canonical(code) for code in MNEMONICS.values()} == set(MNEMONICS.values())


@pytest.mark.parametrize("code", ["G190", "H38", "R17A", "T9D", "Z1A", "W22VARA", "US1A6BEXTU"])
def test_codes_beyond_the_basic_block_are_kept(code):
    assert signs.canonical(code) == code


@pytest.mark.parametrize("name", ["", "J1", "17", "G17+M17", "G" + "1" * 40])
def test_anything_else_is_no_sign(name):
    with pytest.raises(signs.UnknownSign):
        signs.canonical(name)


@pytest.mark.parametrize(("query", "first"), [("g17", "G17"), ("nfr", "F35"), ("owl", "G17"), ("quail chick", "G43")])
def test_search_puts_the_exact_match_first(query, first):
    assert GARDINER.search(query)[0] == first


def test_codes_sort_as_gardiner_lists_them():
    assert sorted(["Aa1", "A10", "Z1", "A2A", "A2"], key=signs.sort_key) == ["A2", "A2A", "A10", "Z1", "Aa1"]
