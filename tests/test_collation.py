import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdc.collation import Absence, Variation, collate, groupings, segments, wording
from mdc.collation.agreement import agreement
from mdc.collation.alignment import align
from mdc.collation.tokens import tokens
from mdc.collation.transpositions import moves
from mdc.parser import parse

QUADRATS = st.sampled_from(
    [
        "A1",
        "B1",
        "D4",
        "‹Möller 196›",
        "X1",
        "A1:B1",
        "D4*X1",
        "(A1:X1)*B1",
        "//",
        "X1://",
        '"N"',
        "[[-D4-]]",
        "<-A1-B1->",
    ]
)
TEXTS = st.lists(st.lists(QUADRATS, max_size=9).map("-".join), min_size=1, max_size=5)


def collated(*sources, base=None):
    return collate([source if isinstance(source, Absence) else parse(source) for source in sources], base)


def entries(found):
    return [
        (segment.lemma.mdc, *((reading.kind, reading.mdc, reading.witnesses) for reading in segment.others))
        for segment in found
        if segment.is_variant
    ]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("M17-G43-N35-V31-A40-Y1", [("V13", ("substitution", "V31", (1,)))]),
        ("M17-N35-V13-A40-Y1", [("G43", ("omission", "", (1,)))]),
        ("M17-G43-V28-N35-V13-A40-Y1", [("", ("addition", "V28", (1,)))]),
        ("M17-N35-G43-V13-A40-Y1", [("G43-N35", ("transposition", "N35-G43", (1,)))]),
        ("V13-A40-M17-G43-N35-Y1", [("M17-G43-N35-V13-A40", ("transposition", "V13-A40-M17-G43-N35", (1,)))]),
        ("M17-D4-V13-A40-Y1", [("G43-N35", ("substitution", "D4", (1,)))]),
        ('M17-G43-N35-V13-"N"-Y1', [("A40", ("substitution", '"N"', (1,)))]),
        ("M17-[&-G43-&]-N35-V13-A40-Y1", [("G43", ("omission", "", (1,)))]),
        ("M17-//-A40-Y1", []),
        ("//-N35-//", []),
        ("M17-[[-D4-]]-N35-V13-A40-Y1", []),
        ('|108-M17*G43-"sic"-$r-N35:V13-$b-A40\\-Y1', []),
    ],
)
def test_each_kind_of_difference_is_named(other, expected):
    assert entries(segments(collated("M17-G43-N35-V13-A40-Y1", other))) == expected


def test_a_common_sign_lacking_here_and_added_far_off_has_not_moved():
    found = entries(segments(collated("X1-M17-G43-N35-V13-A40", "M17-G43-N35-V13-A40-X1")))
    assert [entry[1][0] for entry in found] == ["omission", "addition"]


def test_a_sign_that_passes_no_other_has_not_moved():
    assert list(moves(["A1", "", "", "X1"], ["A1", "X1", "B1", "D4"])) == []


def test_a_sign_in_the_place_that_another_has_left_is_added():
    assert collated("Q1-D4", "D4-Q1-A40").rows[1].variations.count(Variation.SUBSTITUTION) == 0


def test_grouping_alone_is_told_apart_from_signs():
    collation = collated("(F51:D21)*A40-M17*G43", "(F51:D21)*A40-M17*G43", "F51:D21*A40-M17*Z7")
    assert entries(groupings(collation)) == [("(F51:D21)*A40", ("grouping", "F51:D21*A40", (2,)))]
    assert entries(segments(collation)) == [("G43", ("substitution", "Z7", (2,)))]
    assert collation.rows[2].variations == ["grouping"] * 3 + ["agreement", "substitution"]


def test_lost_omitted_and_untranscribed_stay_apart():
    collation = collate(
        [wording(*stored) for stored in [("present", "A1"), ("omitted", ""), ("present", "//"), ("present", "")]]
    )
    assert collation.absent == {1: Absence.OMITTED, 2: Absence.LOST, 3: Absence.PENDING}


def test_the_lemma_is_the_commonest_reading_or_the_bases_where_it_is_preserved():
    texts = "A1-V31-N35-//", "A1-V13-N35-X1", "A1-V13-N35-X1"
    assert collated(*texts).lemma == ["A1", "V13", "N35", "X1"]
    assert collated(*texts, base=0).lemma == ["A1", "V31", "N35", "X1"]
    assert collated("A1", "A1", "A1-Y1", "A1-Y2", "A1-Z1").lemma == ["A1", "Y1"]


def test_a_sign_that_most_have_stays_in_the_lemma_though_they_place_it_differently():
    sources = "M17-Aa27-N35-I10", "M17-N35-Aa27-I10", "M17-Aa27-N35-I10", "M17-Aa27-I10", "M17-Aa27-I10"
    assert entries(segments(collated(*sources))) == [
        ("Aa27-N35", ("omission", "Aa27", (3, 4)), ("transposition", "N35-Aa27", (1,)))
    ]


def test_agreement_counts_neither_lacunae_nor_shared_gaps():
    found = agreement(
        [collated("A1-B1-D4-X1", "M17-N35-G43-Y1", "A1-B1-//", "A1-B1-D4-Z1-X1", Absence.OMITTED).rows], 5
    )
    assert [found.share(0, other) for other in range(5)] == [1, 0, 1, 4 / 5, None]
    assert found.by_likeness()[:3] == [0, 2, 3]


def test_long_unrelated_texts_keep_all_their_signs():
    texts = [[f"{group}{number}" for number in range(300)] for group in "AB"]
    assert [list(filter(None, row)) for row in align(texts)] == texts


@settings(max_examples=80)
@given(TEXTS, st.none() | st.just(0))
def test_every_witness_can_be_read_back_from_the_table_and_the_apparatus(sources, base):
    collation = collated(*sources, base=base)
    found = segments(collation)
    assert all(segment.lemma.kind in (Variation.AGREEMENT, Variation.LOST) for segment in found)
    for witness, row in collation.rows.items():
        assert list(filter(None, row.tokens)) == tokens(parse(sources[witness]))
        readings = [own for segment in found for own in (segment.lemma, *segment.others) if witness in own.witnesses]
        assert len(readings) == len(found)
        assert [key for own in readings for key in own.signs if key != "//"] == [
            k for k in row.keys if k not in ("", "//")
        ]
    for entry in groupings(collation):
        for reading in entry.others:
            assert reading.mdc != entry.lemma.mdc
            assert [t.key for t in tokens(parse(reading.mdc))] == [t.key for t in tokens(parse(entry.lemma.mdc))]


@settings(max_examples=50)
@given(st.lists(st.lists(st.sampled_from(["A1", "B1", "D4", "//"]), max_size=8), max_size=4))
def test_the_witnesses_order_does_not_change_the_alignment(texts):
    assert align(texts[::-1]) == align(texts)[::-1]
