"""Reads what a person types or pastes as a text."""

from contextlib import suppress

from mdc.errors import MAX_LENGTH
from mdc.from_unicode import from_unicode
from mdc.parser import parse
from mdc.sign_list import GARDINER, SignList
from mdc.signs import UnknownSign
from mdc.tree import Leaf, Text


def read_typed(source: str, signs: SignList = GARDINER) -> Text:
    """MdC, or the script's own characters. Raises MdCError."""
    is_plain = not set(source) & set("-:*")
    if signs.is_egyptian:
        is_unicode = is_plain and source.lstrip(" [⸢")[:1] >= "\U00013000"
        return from_unicode(source, signs) if is_unicode else parse(source, signs)
    characters = "".join(source.split())
    if is_plain and len(source) <= MAX_LENGTH and min(characters, default="") > "\uffff":
        with suppress(UnknownSign):
            return tuple(Leaf(signs.canonical(character)) for character in characters)
    return parse(source, signs)
