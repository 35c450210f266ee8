from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.errors import Refusal
from mdc.sign_list import GARDINER, OwnSign, SignList
from mdc.tree import Kind, Mark, leaves
from mdc.writer import write
from study.search.outline import NAME, WORD, Match, matches, outline, word_for
from study.search.patterns import read_pattern
from tests.mdc import strategies

TEXT = 'M17*G43-|108-"sic"-$r-N35:X1-$b-<-Q1-D4\\->-"N"-G17-//-A40-Aa1'  # Signs 0 to 9.


def places(typed, mdc=TEXT, signs=GARDINER):
    return [list(match.places) for match in matches(read_pattern(typed, signs).regex, mdc)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((typed, [[1, 2, 3]]) for typed in ("G43 N35 X1", "w-n:t", "g43*n35*x1", "𓅱𓈖𓐰𓏏", "w ? t", "w-[[-n-]]-t")),
        *((typed, [[0, 1, 2, 3]]) for typed in ("M17 * X1", "M17-*-X1", "M17...X1", "𓇋…𓏏", "* i G? n [A1] t *")),
        ("G?", [[1], [7]]),
        ("A?", [[8]]),
        ("G4", []),
        ('D4 "N"', [[5, 6]]),
        ("G17 A40", []),
        ("G17 * A40", []),
        ("X1 Q1|Q2 [D4|D21]", [[3, 4, 5]]),
        ("Q1, Q1 D4, Aa1", [[4, 5], [9]]),
    ],
)
def test_what_a_pattern_finds(typed, expected):
    assert places(typed) == expected


def test_a_projects_own_codes_are_found_whatever_they_hold():
    signs = SignList(map(OwnSign, ["A1+B1", "A1", "Möller 196B", "a?"]), is_egyptian=False)
    mdc = "‹A1+B1›:‹Möller 196B›-A1-‹a?›"
    expected = {"A1": [[2]], "möller 196b": [[1]], "A1+B1 ?": [[0, 1]], "‹Möller 196B› * ‹a?›": [[1, 2, 3]]}
    assert {typed: places(typed, mdc, signs) for typed in expected} == expected


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("A1 zzz", "zzz"), ("? ?", "at least"), (",", "at least"), ("[A1]", "at least"), ("A1 |", "between"),
        ("A1|?", "between"), ("A1 [B1 D4]", "brackets"), ("A1 [B1", "brackets"), ("A1-//", "lacuna"), ("J?", "groups"),
        ("A1 * B1 * D4 * X1", "too many"),
    ],
)  # fmt: skip
def test_a_refusal_names_the_cause(typed, message):
    with pytest.raises(Refusal, match=message):
        read_pattern(typed, GARDINER)


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*'?*|[],.…"‹›-:( \\/+', "A1", "G", "m", "𓀀", '"N"']), max_size=8).map("".join))
def test_anything_typed_is_a_pattern_or_is_refused(typed):
    with suppress(Refusal):
        assert all(match.places for match in matches(read_pattern(typed, GARDINER).regex, "A1-G17-A1"))


@settings(max_examples=60)
@given(strategies.texts)
def test_an_outline_has_the_signs_and_lacunae_of_its_text_and_knows_what_is_restored(text):
    reduced = outline(write(text))
    signs = [leaf for leaf in leaves(text) if leaf.kind in (Kind.SIGN, Kind.NAME)]
    words = list(WORD.finditer(reduced))
    assert [word[0] for word in words] == [word_for(leaf.code) if leaf.kind is Kind.SIGN else NAME for leaf in signs]
    assert ("/" in reduced) == any(leaf.kind is Kind.LACUNA for leaf in leaves(text))
    assert [Match(reduced, *word.span()).is_attested for word in words] == [
        leaf.marks.isdisjoint({Mark.RESTORED, Mark.ADDED}) for leaf in signs
    ]
