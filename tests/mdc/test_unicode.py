import pytest
from hypothesis import given

from mdc.errors import MdCError
from mdc.from_unicode import from_unicode
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from mdc.tree import sign_codes
from mdc.writer import write
from tests.mdc.strategies import texts


@pytest.mark.parametrize(
    ("mdc", "unicode"),
    [
        ("Q3*X1:N1", "𓊪\U00013431𓏏\U00013430𓇯"),
        ("(Q1:D4)*A40", "\U00013437𓊨\U00013430𓁹\U00013438\U00013431𓀭"),
        ("I10&D46", "𓆓\U00013433𓂧"),
        ("X1^^^G43&&&X1", "𓅱\U00013433𓏏\U00013434𓏏"),
        ("D36##D58", "𓂝\U00013436𓃀"),
        ("<-N5->", "𓍹\U0001343c𓇳\U0001343d𓍺"),
        ("A1\\-A1\\R90", "𓀀\U00013440𓀀\ufe00"),
        ("#b-A1-#e-A1#12-//", "𓀀\U00013455𓀀\U0001344b\U00013443"),
        ("[[-A1-A2-]]", "[𓀀𓀁]"),
        ('"N"-G190-W22VARA', "N\U00013c5b‹W22VARA›"),
    ],
)
def test_mdc_and_unicode_convert_both_ways(mdc, unicode):
    assert to_unicode(parse(mdc)) == unicode
    assert write(from_unicode(unicode)) == mdc


def test_shading_over_the_top_of_a_stack_damages_the_upper_sign():
    assert to_unicode(parse("N35:X1#12")) == "𓈖\U00013455\U00013430𓏏"


def test_notes_and_line_numbers_are_left_out():
    assert to_unicode(parse('|108-A1*"sic"')) == "𓀀"


@given(texts)
def test_no_sign_is_lost_on_the_way_there_and_back(text):
    assert sorted(sign_codes(from_unicode(to_unicode(text)))) == sorted(sign_codes(text))


def test_a_joiner_with_nothing_after_it_is_an_error_with_a_position():
    with pytest.raises(MdCError) as caught:
        from_unicode("𓀀\U00013430\U00013430")
    assert caught.value.position == 2
