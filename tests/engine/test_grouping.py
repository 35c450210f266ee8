import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdc import font, svg
from mdc.geometry import Box, Layout
from mdc.grouping import Item, arrange
from mdc.layout import Typesetter
from mdc.parser import parse
from mdc.tree import Enclosure, Kind, Leaf, leaves
from mdc.writer import write
from recognition.engine.alignment import align
from recognition.engine.results import Candidate, Glyph


@pytest.mark.parametrize(
    ("layout", "mdc"),
    [
        (Layout.LINE, "M17-Y5:N35-R4:X1*Q3-G17"),
        (Layout.LINE, "Q3*X1:N1-I10&D46-X1^^^G43&&&X1"),
        (Layout.LINE, "M23:X1-<-N5-Y5:N35-L1->-S34"),
        (Layout.COLUMN, "M17*G43-N35-S29*(Aa1:Q3)-I10&X1-A40"),
        (Layout.COLUMN, "<-N5-Y5-L1->-S34*S29"),
    ],
)
@given(data=st.data())
def test_boxes_in_any_order_give_back_the_text_that_was_set(layout, mdc, data):
    placed = Typesetter(lambda leaf: svg.natural_size(leaf, font.load()), layout).set(parse(mdc)).items
    items = [Item(item.node, item.box) for item in placed if isinstance(item.node, Leaf)]
    rings = [item.box for item in placed if isinstance(item.node, Enclosure)]
    assert write(arrange(data.draw(st.permutations(items)), layout, rings)) == mdc


boxes = st.builds(lambda x, y, w, h: Box(x, y, x + w, y + h), *[st.integers(0, 12)] * 2, *[st.integers(1, 9)] * 2)


@given(
    st.lists(st.tuples(st.sampled_from(["I10", "G43", "X1"]), boxes), max_size=9),
    st.sampled_from(Layout),
    st.lists(boxes, max_size=2),
)
def test_however_boxes_overlap_each_sign_comes_out_once(signs, layout, rings):
    items = [Item(Leaf(code, ref=index), box) for index, (code, box) in enumerate(signs)]
    assert sorted(leaf.ref for leaf in leaves(arrange(items, layout, rings))) == list(range(len(signs)))


def test_a_known_text_takes_the_boxes_of_a_faulty_reading():
    codes = ["M17", "Z1", "G1", "N35", "A40"]
    read = [
        Glyph(Kind.SIGN, code, Box(0, n, 1, n + 1), 0.9, (Candidate(code, 0.9), Candidate("G5", 0.05)))
        for n, code in enumerate(codes)
    ]
    read[1] = Glyph(Kind.NOTE, "?", read[1].box, 0.9)
    assert align(list(leaves(parse("M17-G5-N35-X1-A40"))), read) == [read[0], read[2], read[3], None, read[4]]
