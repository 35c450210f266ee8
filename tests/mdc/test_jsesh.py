from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdc import jsesh
from mdc.errors import MAX_LENGTH
from mdc.geometry import Facing, Layout
from mdc.parser import parse
from mdc.sign_list import GARDINER, OwnSign, SignList
from mdc.tree import Kind, Leaf, map_leaves
from mdc.writer import write
from tests.mdc.strategies import texts

MAYA = SignList([OwnSign("T1")], is_egyptian=False)
FILE = """++JSesh_Info 1.0 +s
++JSesh_page_direction RIGHT_TO_LEFT +s
++JSesh_page_orientation VERTICAL +s
+bSpell 1,+s-+i B1C+s-!
!
|1-i-$r-m:n-!
t-$b-+lso!+s-p-!!
"""


@pytest.mark.parametrize("saved", [FILE, "\ufeff" + FILE, FILE.replace("\n", "\r\n"), FILE.replace("\n", "\r")])
def test_a_file_is_its_headings_and_lines(saved):
    document = jsesh.read(saved)
    assert (document.layout, document.facing) == (Layout.COLUMN, Facing.RIGHT)
    assert [(line.heading, write(line.text), line.ends_page) for line in document.lines] == [
        ("Spell 1, B1C", "", False),
        ("", "|1-M17-$r-G17:N35-$b", False),
        ("", '$r-X1-$b-"so!"-Q3', True),
    ]


@pytest.mark.parametrize(
    ("written", "means"),
    [
        ("m-([[-t:n-p-]])-w", "G17-[[-X1:N35-Q3-]]-G43"),
        ("([[-t-p-]]):n", "[[*X1*Q3*]]:N35"),
        ("[(-A1-)]", "[&-A1-&]"),
        ("+s-m-n-+lfree+s", 'G17-N35-"free"'),
        ("m-++COORDS=1, 2+s-n", "G17-N35"),
        ("m-+lthe ++hidden+s-n", 'G17-"the "-N35'),
        ("?300-m-%[id=1]-n-%clear-{l0,200}-t-!=200%", "G17-N35-X1"),
        ("m-$-n-$-t-#-p-#-w", "G17-$r-N35-$b-X1-#b-Q3-#e-G43"),
        ("a#b-t#-a#m-a#12", "D36-#b-X1-D36##G17-D36#12-#e"),
        ("t^^w&&&t-m{{0,0,80}}&&t{{9,9,50}}", "X1^^^G43&&&X1-G17{{0,0,80}}**X1{{9,9,50}}"),
        ("m\\R-30-n", "G17\\R-30-N35"),
        ('zA&&&sic_-m\\sic-"a \\"b\\""', 'G39&&&"sic"-G17\\sic-+la "b"+s'),
        ("m-o-n-O-PF2", "G17-‹o›-N35-‹O›-‹PF2›"),
        ("[?-m\\-?]-[?*n\\?]", "[?-G17\\-N35\\-?]"),
    ],
)
def test_what_jsesh_and_its_forerunners_write_is_understood(written, means):
    assert [line.text for line in jsesh.read(written).lines] == [parse(means)]


def test_a_word_that_is_no_sign_is_kept_and_reported():
    document = jsesh.read("m-n-xyzzy-t")
    assert (write(document.lines[0].text), document.unlisted) == ("G17-N35-‹xyzzy›-X1", ("xyzzy",))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("++JSesh_Info\n1.0 +s\nm-!\nn::t-!", "Line 4: “:” cannot stand here."),
        ("m-!\n<-ra-!\nn", "Line 2: “<” is never closed."),
        ("Dear colleague here are those files", "most of its words, such as “Dear”"),
        ("(" * 50 + "m", "nested at most"),
        ("m" * (MAX_LENGTH + 1), "at most 1,000,000 characters"),
    ],
    ids=range(5),
)
def test_an_error_names_its_line_and_cause(source, message):
    with pytest.raises(jsesh.JSeshError, match=message):
        jsesh.read(source)


def test_signs_of_another_script_are_not_written_as_hieroglyphs():
    assert list(jsesh.write([jsesh.Line(parse("T1"))], MAYA))[-1] == '"‹T1›"-!\n'


@given(texts, st.text('a +\\s-!"\n', max_size=6), st.sampled_from([GARDINER, MAYA]))
def test_what_is_written_is_read_back(text, heading, signs):
    text = (
        *map_leaves(text, lambda leaf: leaf if leaf.kind is not Kind.NOTE or leaf.code.strip() else None),
        Leaf("A1"),
    )
    lines = (jsesh.Line(heading=" ".join(["On", *heading.split()])), jsesh.Line(text, ends_page=True))
    assert jsesh.read("".join(jsesh.write(lines, signs)), signs).lines == lines


PIECES = [*"-:*&^#$!?%|()<>[]{}\"'\\+=_./\n‹›", "m", "A1", "+l", "+s", "++", "[[", "]]", "#b", "sic", "12", "{{1,2,3}}"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_anything_is_read_into_storable_lines_or_refused(source):
    with suppress(jsesh.JSeshError):
        for line in jsesh.read(source).lines:
            assert parse(write(line.text)) == line.text
