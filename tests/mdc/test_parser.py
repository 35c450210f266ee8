import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdc.errors import MAX_LENGTH, MdCError
from mdc.parser import parse
from mdc.tree import Enclosure, Group, Join, Kind, Leaf, Mark, leaves, sign_codes
from mdc.writer import write
from tests.mdc.strategies import texts


@pytest.mark.parametrize(
    "source",
    [
        "Q1:D4:X1-N35:W25", "(D4:(Q1*Z1))*A40", "(F51*Z1):D21:A40", "F51*D21:A40", "I10&(X1:I9)", "X1^^^G43&&&X1",
        "D36##D58", "A1{{0,0,80}}**X1{{500,0,50}}", "<-N5-Y5:N35-L1->", "<S-G5->", "[[-A1-B1-]]-X1", "[[*A1*]]:B1",
        "#b-A1-B1-#e", "A1:B1#12", "$r-A1-$b-B1", "A1\\red:B1", '"N"-//-h/-|108-"sic"', "A1\\-G17\\R90",
        "T9D-W22VARA", "",
    ],
)  # fmt: skip
def test_a_text_is_written_back_as_it_was(source):
    assert write(parse(source)) == source


@given(texts)
def test_any_tree_survives_writing_and_parsing(text):
    assert parse(write(text)) == text


@given(st.text(st.sampled_from('A1nN-:*&#^()<>[]/\\"|+s$rb{}., !?'), max_size=20))
def test_any_string_is_parsed_or_refused_with_a_position(source):
    try:
        text = parse(source)
    except MdCError as error:
        assert 0 <= error.position <= len(source)  # noqa: PT017
    else:
        assert sign_codes(parse(write(text))) == sign_codes(text)


def test_juxtaposition_binds_tighter_than_stacking():
    assert parse("p*t:pt") == (Group(Join.STACK, (Group(Join.ROW, (Leaf("Q3"), Leaf("X1"))), Leaf("N1"))),)


def test_n_is_water_capital_n_the_crown_and_quoted_n_the_name():
    assert parse('n-N-"N"') == (Leaf("N35"), Leaf("S3"), Leaf("N", Kind.NAME))


@pytest.mark.parametrize("typed", ["-G17-Aa1", "m x", "g17-aa1", " G017\n-AA1 ", "𓅓-𓐍", "m_-=x"])
def test_the_ways_that_people_type_signs_are_one_text(typed):
    assert write(parse(typed)) == "G17-Aa1"


def test_brackets_and_shading_become_marks():
    found = {leaf.code: leaf.marks for leaf in leaves(parse("A1-[[-A2:A3*]]*A4-A5:A6#1234"))}
    restored, damaged = {Mark.RESTORED}, {Mark.DAMAGED}
    assert found == {"A1": set(), "A2": restored, "A3": restored, "A4": set(), "A5": damaged, "A6": damaged}


def test_a_cartouche_holds_its_signs():
    assert parse("<-ra-mn->") == (Enclosure((Leaf("N5"), Leaf("Y5"))),)


def test_text_between_font_switches_is_a_note():
    assert parse("+lsee A1-B1+s-A1") == (Leaf("see A1-B1", Kind.NOTE), Leaf("A1"))


@pytest.mark.parametrize(
    ("source", "position", "problem"),
    [
        ("A1-qqq", 3, "neither a sign code"), ("A1::B1", 3, "cannot stand here"), ("A1-(B1:C1", 3, "never closed"),
        ("A1-<-B1", 3, "never closed"), ("A1:", 3, "ends where"), ("A1-§", 3, "no meaning"), ("(" * 500, 20, "nested"),
        ("A1-" * MAX_LENGTH, MAX_LENGTH, "at most"),
    ],
    ids=lambda value: str(value)[:12],
)  # fmt: skip
def test_errors_give_the_position(source, position, problem):
    with pytest.raises(MdCError, match=problem) as caught:
        parse(source)
    assert caught.value.position == position
