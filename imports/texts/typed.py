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
from mdc.tree import LACUNA_CODE, Kind, Leaf, Text, leaves, sign_codes
from mdc.typed import read_typed
from mdc.writer import write
from transcription import structure
from transcription.actions.text import check_size
from transcription.editing import leaf_fields

GLYPH_COLUMNS = ("kind", "code", "marks", "modifiers")

# In MdC made of these alone, every hyphen ends a quadrat, and which leaf stands where has no bearing on the grouping.
_LEAF = re.compile(r'([A-Za-z0-9]+|"N"|//|(?<![^-])\|\d+(?![^-]))')
_JOINS = re.compile(r"[-:*&() ]*")
_LONGEST_PLAIN = 4_000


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
    """Reads many texts. A corpus has few signs and few ways of grouping them, so each is parsed only once."""

    def __init__(self, signs: SignList) -> None:
        self._signs = signs
        self._piece = lru_cache(maxsize=100_000)(self._parsed)

    def read(self, source: str) -> Typed:
        """Raises MdCError, or a Refusal."""
        if not source.strip("-"):
            return Typed()
        parts = _LEAF.split(source)
        if parts[1:] and len(source) <= _LONGEST_PLAIN and _JOINS.fullmatch("".join(parts[::2])):
            with suppress(MdCError):  # Reading the whole gives the error's position.
                return self._from_pieces(parts[1::2], f"{LACUNA_CODE} ".join(parts[::2]))
        return self._parsed(source)

    def _from_pieces(self, names: list[str], skeleton: str) -> Typed:
        """The skeleton is the text with a lacuna for each of the named leaves."""
        written, codes, _, glyphs = zip(*map(self._piece, names), strict=True)
        frames, _, shapes, _ = zip(*map(self._piece, filter(str.strip, skeleton.split("-"))), strict=True)
        mdc = "-".join(frames).replace(LACUNA_CODE, "%s") % written
        return Typed(mdc, "-".join(filter(None, codes)), ",".join(shapes), tuple(chain(*glyphs)))

    def _parsed(self, source: str) -> Typed:
        return stored(read_typed(source, self._signs))
