"""Whatever is typed is refused with a position, or survives all that Medu then does with it."""

from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.references import natural_key, parse_reference, reference_key, spell_code
from mdc import jsesh, svg
from mdc.collation import collate
from mdc.errors import MdCError
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from mdc.tree import sign_codes
from mdc.typed import read_typed
from mdc.writer import write

SOUND = [
    "M17*G43-N35:X1-A40", "<-N5-L1:(A1*B1)->-<S-A1-s2>", '$r-[[-[?-A1-//-"N"-?]-]]-$b-|108-"sic"-+lprose+s',
    "#b-I10&D46-#e-A1:B1#12-X1^^^G43&&&X1-D36##D58", "A1{{0,0,80}}**X1{{500,0,50}}-G1\\R90\\80-‹Möller 1›-..-h/-!",
    "𓇋𓐱𓅱𓈖𓐰𓏏𓍹𓐼𓇳𓐽𓍺𓀀𓑀", "++JSesh_Info 1.0 +s\n+bTitle+s-!\nA1-o-$-B1-#-C1-!!\n",
]  # fmt: skip
PIECES = [
    *"-:*&#^()<>[]/\\\"|+$!{},.?' \n\0‹›٣²",
    *["[[", "]]", "##", "**", "A1", "n", "99999", "-1", "\U00013430", "\U00013437", "\U00013438"],
]


def mutated(sources, pieces):
    """A sound text with a few stretches replaced gets further into a parser than random text does."""

    def change(source, edits):
        for place, length, piece in edits:
            source = source[: place % (len(source) + 1)] + piece + source[place % (len(source) + 1) + length :]
        return source

    edit = st.tuples(st.integers(0, 99), st.integers(0, 4), st.sampled_from([*pieces, ""]))
    return st.builds(change, st.sampled_from(sources), st.lists(edit, min_size=1, max_size=3))


def check_usable(text):
    stored = parse(write(text))
    assert sign_codes(stored) == sign_codes(text)
    assert write(parse(write(stored))) == write(stored)
    to_unicode(text).encode()
    assert svg.render(text, lambda code: None).startswith("<svg")
    collate([text, parse("A1-B1")])


@given(mutated(SOUND, PIECES))
@settings(max_examples=600)
def test_mdc_and_unicode(source):
    try:
        text = read_typed(source)
    except MdCError as error:
        assert 0 <= error.position <= len(source)  # noqa: PT017
    else:
        check_usable(text)


@given(mutated(SOUND, PIECES))
@settings(max_examples=400)
def test_jsesh(source):
    try:
        document = jsesh.read(source)
    except jsesh.JSeshError as error:
        assert 1 <= error.line <= source.count("\n") + 1  # noqa: PT017
    else:
        for line in document.lines:
            check_usable(line.text)
        again = jsesh.read("".join(jsesh.write(document.lines)))
        assert [sign_codes(line.text) for line in again.lines] == [sign_codes(line.text) for line in document.lines]


@given(
    mutated(
        ["CT VII 62 a", "ii 378c-379a1", "III 307 a - b", "Pyr. 144a", "Spell 237", "PT 59A"],
        [*" .,-–0aAıİſⅦ٣²\u00a0\u0301", "CT", "VIII", "0000"],
    )
)
@settings(max_examples=600)
def test_references(typed):
    reference, code = parse_reference(typed), spell_code(typed)
    assert parse_reference(reference.code_text) == parse_reference(reference.token) == reference
    assert spell_code(code) == code
    assert bytes.fromhex(reference_key(reference.code_text) + natural_key(code))
