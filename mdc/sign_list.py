"""The signs that one project knows: Gardiner's with its own added, or for another script its own alone."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from mdc import signs
from mdc.extended import EXTENDED
from mdc.mnemonics import MNEMONICS
from mdc.signs import UnknownSign

MAX_CODE_LENGTH = 40
MAX_CHARACTERS = 16  # A compound sign is several.
# A hyphen separates codes, a slash the parts of an address, and guillemets enclose a code in MdC.
_RESERVED = "-/‹›"


@dataclass(frozen=True, slots=True)
class OwnSign:
    code: str
    name: str = ""
    character: str = ""


def own_code(typed: str) -> str:
    """A code from any list, such as `839v`, `A1+B1` or `Möller 196B`, in the form in which it is kept."""
    code = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(code) > MAX_CODE_LENGTH:
        raise UnknownSign(code, f"is too long: a code has at most {MAX_CODE_LENGTH} characters")
    if wrong := [char for char in code if char in _RESERVED or unicodedata.category(char) in ("Cc", "Cf", "Cs")]:
        raise UnknownSign(code, f"cannot be a code, as it holds {wrong[0]!r}")
    if not any(char.isalnum() for char in code):
        raise UnknownSign(code, "cannot be a code, as it has no letter or digit")
    return code


def own_character(typed: str) -> str:
    """A sign's character, typed as it is or as `U+12000`."""
    points = re.sub(r"(?i)\b(?:U\+|0x)?(10[0-9A-F]{4}|[0-9A-F]{4,5})\b", lambda match: chr(int(match[1], 16)), typed)
    character = "".join(points.split())
    if len(character) > MAX_CHARACTERS or any(
        char.isascii() or unicodedata.category(char) in ("Cc", "Cs") for char in character
    ):
        raise UnknownSign(typed, "is not a sign's character. Give the sign itself, or U+12000 or the like")
    return character


class SignList:
    def __init__(self, own: Iterable[OwnSign] = (), *, is_egyptian: bool = True) -> None:
        self.own = {sign.code: sign for sign in own}
        self.is_egyptian = is_egyptian

    def canonical(self, name: str) -> str:
        """The code for what somebody typed: a code, a character or a mnemonic. Raises UnknownSign.

        An own code is also known without its spaces and in any letter case, if that leaves only one.
        """
        if name in self.own:
            return name
        if self.is_egyptian:
            with suppress(UnknownSign):
                return signs.canonical(name)
        code = self._by_character.get(name) or self._by_loose_code.get(_loose(name))
        if code:
            return code
        raise UnknownSign(name) if self.is_egyptian else UnknownSign(name, "is not in this project's sign list")

    def new_code(self, typed: str) -> str:
        """The code under which a sign would be listed. Raises UnknownSign."""
        code = own_code(typed)
        if not self.is_egyptian:
            return code
        if code in MNEMONICS:
            raise UnknownSign(code, f"is the mnemonic of {MNEMONICS[code]} in an Egyptian project")
        with suppress(UnknownSign):
            code = signs.canonical(code)
        if code in signs.basic():
            raise UnknownSign(code, "is one of Gardiner's signs, which an Egyptian project has already")
        return code

    def character(self, code: str) -> str | None:
        standard = signs.character(code) if self.is_egyptian else None
        return standard or (self.own[code].character if code in self.own else None) or None

    def description(self, code: str) -> str:
        name = self.own[code].name if code in self.own else ""
        return name or (signs.description(code) if self.is_egyptian else "")

    def mnemonics(self, code: str) -> list[str]:
        return signs.mnemonics(code) if self.is_egyptian else []

    def group_of(self, code: str) -> str:
        """Gardiner's group, or "" for a code that is in none."""
        return signs.group_of(code) if self.is_egyptian and signs.is_gardiner(code) else ""

    def sort_key(self, code: str) -> tuple[int, Sequence[tuple[str, int]], str]:
        """Gardiner's order, and then other codes with their numbers in order."""
        group = self.group_of(code)
        parts = [(letters.casefold(), int(digits or -1)) for letters, digits in re.findall(r"(\D*)(\d*)", code)]
        return signs.GROUPS.index(group) if group else len(signs.GROUPS), parts, code

    @cached_property
    def codes(self) -> list[str]:
        """All that are listed, in order."""
        return sorted({*self.own, *(signs.basic() | EXTENDED if self.is_egyptian else ())}, key=self.sort_key)

    def search(self, query: str, limit: int | None = 24) -> list[str]:
        """Codes that match by code, character, mnemonic, group or description, the most exact first."""
        query, found = query.strip(), []
        if not query:
            return []
        with suppress(UnknownSign):
            found.append(self.canonical(query))
        if self.is_egyptian and query in signs.GROUPS:  # All of it, after any sign that has its letter for a mnemonic.
            return list(dict.fromkeys([*found, *(code for code in self.codes if self.group_of(code) == query)]))
        if self.is_egyptian:
            found += [code for name, code in MNEMONICS.items() if name.lower() == query.split()[0].lower()]
        loose, words = _loose(query), _words(query)
        found += [code for code, written, _ in self._index if written.startswith(loose)]
        described = [
            (len(about), code) for code, _, about in self._index if words and all(word in about for word in words)
        ]
        found += [code for _, code in sorted(described, key=lambda pair: pair[0])]
        found += [code for code, written, _ in self._index if loose in written and not self.group_of(code)]
        return list(dict.fromkeys(found))[:limit]

    @cached_property
    def _index(self) -> list[tuple[str, str, str]]:
        return [(code, _loose(code), "".join(_words(self.description(code)))) for code in self.codes]

    @cached_property
    def _by_character(self) -> dict[str, str]:
        """Of two signs that have one character, the first in the list's order."""
        return {self.own[code].character: code for code in sorted(self.own, key=self.sort_key, reverse=True)} | {"": ""}

    @cached_property
    def _by_loose_code(self) -> dict[str, str]:
        codes: dict[str, str] = {}
        for code in self.own:
            codes[_loose(code)] = "" if _loose(code) in codes else code
        return codes


def _loose(code: str) -> str:
    return "".join(unicodedata.normalize("NFKC", code).casefold().split())


def _words(text: str) -> list[str]:
    """Each after a space, so that one is found only at the start of another."""
    return [f" {word}" for word in re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())]


GARDINER = SignList()
