from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from mdc import font, svg
from mdc.geometry import Box, Facing, Layout
from mdc.layout import Typesetter
from mdc.parser import parse
from mdc.tree import Kind, Leaf, leaves
from tests.mdc.strategies import texts


def typeset(text, layout):
    return Typesetter(lambda leaf: svg.natural_size(leaf, font.load()), layout).set(text)


def boxes(source, layout=Layout.LINE):
    return [item.box for item in typeset(parse(source), layout).items]


def test_quadrats_run_across_a_line_and_down_a_column():
    first, second = boxes("A1-B1")
    assert first.x2 < second.x1
    first, second = boxes("A1-B1", Layout.COLUMN)
    assert first.y2 < second.y1


def test_a_tall_stack_shrinks_to_the_line():
    assert Box.around(boxes("A1:B1:G17")).height <= 1.001


def test_an_inserted_sign_lies_within_its_host():
    cobra, hand = boxes("I10&D46")
    assert cobra.overlap(hand) > 0.95 * hand.area


@given(texts, st.sampled_from(Layout))
def test_every_leaf_is_placed_once_and_inside_the_block(text, layout):
    block = typeset(text, layout)
    frame = Box(0, 0, block.width, block.height).grown(1e-6)
    assert sum(isinstance(item.node, Leaf) for item in block.items) == len(list(leaves(text)))
    assert all(frame.holds(*item.box[:2]) and frame.holds(*item.box[2:]) for item in block.items)


@given(texts, st.sampled_from(Layout), st.sampled_from(Facing))
def test_any_text_gives_well_formed_svg(text, layout, facing):
    assert ElementTree.fromstring(svg.render(text, font.load(), layout=layout, facing=facing)).tag.endswith("svg")


def drawn(**options):
    root = ElementTree.fromstring(svg.render([Leaf("A1", ref=1), Leaf("G17", ref=2)], font.load(), **options))
    (first, picture), (second, _) = root
    return "leftwards" if int(first.get("x")) > int(second.get("x")) else "rightwards", "scale(-" in picture.get(
        "transform"
    )


def test_text_that_faces_right_is_mirrored_and_runs_leftwards_unless_retrograde():
    assert drawn() == ("rightwards", False)
    assert drawn(facing=Facing.RIGHT) == ("leftwards", True)
    assert drawn(facing=Facing.RIGHT, retrograde=True) == ("rightwards", True)


def test_a_sign_with_no_picture_and_a_note_are_shown_as_text():
    root = ElementTree.fromstring(svg.render([Leaf("W22VARA"), Leaf("<script>", Kind.NOTE)], font.load()))
    assert list(root.itertext()) == ["W22VARA", "<script>"]
