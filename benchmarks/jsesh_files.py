"""Whether JSesh files are read with no sign lost, by a count that uses neither Medu's grammar nor its lexer."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from mdc import jsesh, signs
from mdc.parser import parse
from mdc.tree import sign_codes
from mdc.writer import write

# Taken out in this order. Whatever word is left stands for a sign.
NOT_SIGNS = (
    r"\\\+",  # A plus sign in prose.
    r"(?s)\+[a-rt-z+].*?(\+s|\Z)",  # Prose and comments.
    r"\|(\\-|[^-])*",  # Line numbers.
    r'(?<!\[)"(?!\])[^"]*"|\bsic\b',  # Small text.
    r"\\R-\d+|\\[A-Za-z]*\d*|\{\{.*?\}\}",  # Modifiers and places.
    r"##|[#$][rbe]|#\d*",  # Ink and hatching.
    r"<\w{0,2}(?=-)|(?<=-)[sfh]?\d>",  # The ends of enclosures.
    r"\b[hv]/|\?\d+|=\d+%|\+s",  # Lacunae, tab stops, the space between lines.
)


def words_of(source: str) -> list[str]:
    source = source.replace("_", " ")
    for pattern in NOT_SIGNS:
        source = re.sub(pattern, " ", source)
    return re.findall(r"[A-Za-z0-9]+|`", source)


def _code(word: str) -> str:
    try:
        return signs.canonical(word)
    except signs.UnknownSign:
        return word


def measure(data: Path) -> Iterator[Figure]:
    paths = [path for path in (data / "texts" / "jsesh").iterdir() if path.suffix in (".gly", ".hie")]
    counted = same = stored = written = 0
    for path in paths:
        source = path.read_text(encoding="utf-8")
        document, expected = jsesh.read(source), [_code(word) for word in words_of(source)]
        counted += len(expected)
        same += [code for line in document.lines for code in sign_codes(line.text)] == expected
        stored += all(parse(write(line.text)) == line.text for line in document.lines)
        again = jsesh.read("".join(jsesh.write(document.lines, layout=document.layout, facing=document.facing)))
        written += (again.lines, again.layout, again.facing) == (document.lines, document.layout, document.facing)
    yield Figure("JSesh files", len(paths), at_least=134)
    yield Figure("signs in them, by an independent count", counted)
    yield Figure("files read as exactly those signs, in that order", same, at_least=len(paths))
    yield Figure("files whose every line is the same after Medu's MdC and back", stored, at_least=len(paths))
    yield Figure("files that are the same when written for JSesh and read again", written, at_least=len(paths))
