"""Gardiner's list: codes, mnemonics, Unicode characters and descriptions.

A sign is identified by its code, never by its code point: users' codes go beyond Unicode, and a
well-formed code that has no character or picture is still a sign.
"""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from mdc.extended import EXTENDED
from mdc.mnemonics import MNEMONICS

BASIC_BLOCK = range(0x13000, 0x1342F)
GROUPS = (*"ABCDEFGHIKLMN", "NL", "NU", *"OPQRSTUVWXYZ", "Aa", "Ff")
MAX_CODE_LENGTH = 24

_CODE = re.compile(rf"(US\d+)?({'|'.join(GROUPS)})0*(\d+)([A-Z]*)", re.IGNORECASE | re.ASCII)
_GROUP_SPELLING = {group.upper(): group for group in GROUPS}
# The Manuel writes "v" and "h" for a sign stood up or laid flat; Unicode numbers them as variants.
_TURNED = {"O29v": "O29A", "Y1v": "Y1A", "P8h": "P8A", "Aa7v": "Aa7A"}


class UnknownSign(ValueError):
    def __init__(
        self, name: str, problem: str = "is neither a sign code, such as G17, nor a mnemonic, such as m"
    ) -> None:
        super().__init__(f"“{name[:40]}{'…' * (len(name) > 40)}” {problem}.")


def canonical(name: str) -> str:
    """The code for a mnemonic, a hieroglyph, or a code in any letter case."""
    if code := MNEMONICS.get(name) or _TURNED.get(name) or (not name.isascii() and _codes().get(name)):
        return code
    match = _CODE.fullmatch(name) if len(name) <= MAX_CODE_LENGTH else None
    if not match:
        raise UnknownSign(name)
    owner, group, number, variant = match.groups("")
    # Any other lower-case "v" or "h" is a turned sign too, which JSesh tells from variants V and H.
    variant = variant if variant in ("v", "h") else variant.upper()
    return f"{owner.upper()}{_GROUP_SPELLING[group.upper()]}{number}{variant}"


@lru_cache(maxsize=16384)
def is_gardiner(code: str) -> bool:
    """Whether it has the form of one of Gardiner's codes, as `canonical` spells them."""
    try:
        return canonical(code) == code
    except UnknownSign:
        return False


def group_of(code: str) -> str:
    """The letter of Gardiner's group: "G" for the birds."""
    return GROUPS[sort_key(code)[0]]


def sort_key(code: str) -> tuple[int, int, str]:
    match = _CODE.fullmatch(code)
    if not match:
        raise UnknownSign(code)
    return GROUPS.index(_GROUP_SPELLING[match[2].upper()]), int(match[3]), match[4]


@cache
def basic() -> dict[str, str]:
    """Gardiner's list with its supplements, as Unicode's basic block has it: code to character."""
    return {canonical(unicodedata.name(chr(point)).split()[-1]): chr(point) for point in BASIC_BLOCK}


def character(code: str) -> str | None:
    return basic().get(code) or EXTENDED.get(code)


@cache
def _codes() -> dict[str, str]:
    return {char: code for code, char in (EXTENDED | basic()).items()}


def mnemonics(code: str) -> list[str]:
    return [name for name, named in MNEMONICS.items() if named == code]


def description(code: str) -> str:
    return _descriptions().get(character(code) or "", "")


@cache
def _descriptions() -> dict[str, str]:
    import wikitextparser  # Slow to import, and only the sign picker needs it.

    table = files("gardiner2unicode.data").joinpath("wikipedia_table.wiki").read_text(encoding="utf-8")
    rows = ({a.name.strip(): a.value for a in row.arguments} for row in wikitextparser.parse(table).templates)
    return {
        chr(int(row["unicode"], 16)): " ".join(wikitextparser.remove_markup(row["desc"].replace("<br />", " ")).split())
        for row in rows
        if "unicode" in row and "desc" in row
    }
