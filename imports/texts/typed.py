"""A text's signs, in the form in which they are stored."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from mdc.errors import MdCError
from mdc.sign_list import SignList
from mdc.tree import Kind, Leaf, Text, leaves, sign_codes
from mdc.typed import read_typed
from mdc.writer import write
from transcription import structure
from transcription.actions.text import check_size
from transcription.editing import leaf_fields

GLYPH_COLUMNS = ("kind", "code", "marks", "modifiers")

# In MdC made of these alone, every hyphen ends a quadrat, and nothing in one quadrat bears on the next.
_PLAIN = re.compile(r'(?:[A-Za-z0-9:*&()-]|"N"|//|\|\d+){0,2000}')


class Typed(NamedTuple):
    mdc: str = ""
    signs: str = ""
    shape: str = ""  # The items of the stored structure, as JSON with %d for each glyph's id.
    glyphs: tuple[tuple[str, ...], ...] = ()  # In reading order, each with the GLYPH_COLUMNS.

    def structure(self, glyph_ids: Sequence[int]) -> str:
        return f"[{self.shape % tuple(glyph_ids)}]"


def stored(text: Text) -> Typed:
    """Raises a Refusal if it is more than one transcription may hold."""
    check_size(text)
    dumped = json.dumps(structure.dump(text), separators=(",", ":")).replace("%", "%%")
    shape = re.sub(r"(?<=[\[,])null(?=[,\]])", "%d", dumped)[1:-1]
    glyphs = tuple(_columns(leaf) for leaf in leaves(text) if leaf.kind is not Kind.SPACE)
    return Typed(write(text), "-".join(sign_codes(text)), shape, glyphs)


@lru_cache(maxsize=10_000)
def _columns(leaf: Leaf) -> tuple[str, ...]:
    fields = leaf_fields(leaf)
    return tuple(value if isinstance(value := fields[name], str) else json.dumps(value) for name in GLYPH_COLUMNS)


class Typist:
    """Reads many texts. A corpus has a few thousand common quadrats, so each is parsed only once."""

    def __init__(self, signs: SignList) -> None:
        self._parsed = lambda source: stored(read_typed(source, signs))
        self._quadrat = lru_cache(maxsize=200_000)(self._parsed)

    def read(self, source: str) -> Typed:
        """Raises MdCError, or a Refusal."""
        if not source.strip("-"):
            return Typed()
        if _PLAIN.fullmatch(source):
            with suppress(MdCError):  # Reading the whole gives the error's position.
                mdc, signs, shapes, glyphs = zip(*map(self._quadrat, filter(None, source.split("-"))), strict=True)
                return Typed("-".join(mdc), "-".join(filter(None, signs)), ",".join(shapes), tuple(chain(*glyphs)))
        return self._parsed(source)
