from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdc.parser import parse
from mdc.regrouping import inserted_after, rejoined, swapped
from mdc.tree import Join, Leaf, leaves, map_leaves
from mdc.writer import write
from tests.mdc.strategies import texts


def numbered(text):
    refs = count(1)
    return map_leaves(text, lambda leaf: replace(leaf, ref=next(refs)))


@pytest.mark.parametrize(
    ("before", "ref", "join", "after"),
    [
        ("A1-A2-A3", 1, Join.STACK, "A1:A2-A3"),
        ("A1:A2-A3:A4", 2, Join.ROW, "A1:A2*A3:A4"),
        ("A1*A2:A3", 1, None, "A1-A2:A3"),
        ("A1*A2:A3", 2, Join.ROW, "A1*A2*A3"),
        ("<-A1-A2->-A3", 1, Join.STACK, "<-A1:A2->-A3"),
        ("I10-D46*X1", 1, Join.LIGATURE, "I10&D46*X1"),
        ("A1-A2", 2, Join.ROW, "A1-A2"),
    ],
)
def test_an_operator_goes_between_two_signs_as_if_typed_there(before, ref, join, after):
    assert write(rejoined(numbered(parse(before)), ref, join)) == after


def test_signs_change_places_and_are_inserted_within_cartouches():
    text = numbered(parse("A1:A2-<-A3-A4->"))
    assert write(swapped(text, 2, 3)) == "A1:A3-<-A2-A4->"
    assert write(inserted_after(text, 3, Leaf("Z1"))) == "A1:A2-<-A3-Z1-A4->"


@given(texts.map(numbered), st.sampled_from([None, Join.STACK, Join.ROW, Join.LIGATURE]), st.data())
def test_regrouping_keeps_every_leaf_in_its_order(text, join, data):
    refs = [leaf.ref for leaf in leaves(text)]
    if refs:
        regrouped = rejoined(text, data.draw(st.sampled_from(refs)), join)
        assert [leaf.ref for leaf in leaves(regrouped)] == refs
        assert parse(write(regrouped)) == regrouped
