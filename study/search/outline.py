"""A text's cached MdC, reduced to what a regular expression can search. Parsing it would be 200 times slower.

In an outline each sign is one word, and between signs stand the joins and brackets. A lacuna is `/`, a restoration
is within `[` and `]`, an editor's addition within `{` and `}`, and anything else has become `~`.
"""

import re
from typing import NamedTuple

from mdc.signs import is_gardiner
from mdc.tree import NAME_CODE

NAME = "_"
WORD = re.compile(r"\w+")

_NO_SIGN = "".join(char for char in map(chr, range(128)) if not WORD.match(char))
_PLAIN = re.compile(r"[\w:*()-]*+")
_OTHER = re.compile(
    r"""‹[^‹›]*› | \[["&\[] | ["&\]]\] | "[^"]*"(?:\\line)? | \+l(?:\\.|[^\\])*?\+s | \|(?:\\.|[^-\\])*
    | \\R-\d+ | \\[A-Za-z]*\d* | \{\{[^}]*\}\} | \[[?{'] | [?}']\] | \$[rb] | \#\# | \#[be]?\d* | [hv]/
    | <\w*(?=-) | (?<=-)[sfh]?[0-3]> | !!?(?:=\d+%)?""",
    re.VERBOSE | re.DOTALL,
)
_SUPPLIED = ("[", "]"), ("{", "}")
_KEPT = {"[[": "[", "]]": "]", "[&": "{", "&]": "}", f'"{NAME_CODE}"': NAME, "h/": "/", "v/": "/"}


def word_for(code: str) -> str:
    return code if is_gardiner(code) else f"_{code.encode().hex()}"


def outline(mdc: str) -> str:
    return mdc if _PLAIN.fullmatch(mdc) else _OTHER.sub(_reduced, mdc)


def _reduced(match: re.Match[str]) -> str:
    return word_for(match[0][1:-1]) if match[0][0] == "‹" else _KEPT.get(match[0], "~")


class Match(NamedTuple):
    """A stretch of a text's outline, from the start of one sign to the end of another."""

    outline: str
    start: int
    stop: int

    @property
    def written(self) -> str:
        return self.outline[self.start : self.stop]

    @property
    def places(self) -> range:
        """Among the text's signs, with the owner's name counted as one."""
        first = len(WORD.findall(self.outline, 0, self.start))
        return range(first, first + len(WORD.findall(self.written)))

    @property
    def is_attested(self) -> bool:
        """Whether it has no lacuna, and nothing that an editor supplied."""
        text, start, stop = self
        return "/" not in text[start:stop] and (
            ("[" not in text and "{" not in text)
            or all(text.rfind(opening, 0, stop) <= text.rfind(closing, 0, start) for opening, closing in _SUPPLIED)
        )


def matches(pattern: re.Pattern[str] | None, mdc: str) -> list[Match]:
    """With no pattern the whole text is one match, even if it has no signs."""
    text = outline(mdc)
    if pattern is None:
        return [Match(text, 0, len(text))]
    return [
        Match(text, found.start(), found.start() + len(found[0].rstrip(_NO_SIGN))) for found in pattern.finditer(text)
    ]
