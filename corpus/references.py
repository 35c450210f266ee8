"""How scholars cite spells and sections, and the order that citations and sigla sort in."""

import re
import unicodedata
from dataclasses import dataclass

VOLUMES = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")

_PLACE = r"0*(\d{1,4})\s*([a-z]{1,2})?(?:(?<=[a-z])\s*(\d{1,2}))?"
_DE_BUCK = re.compile(
    rf"(?:CT\s*)?({'|'.join(reversed(VOLUMES))})[\s,.]*{_PLACE}(?:\s*[-–]\s*(?:{_PLACE}|([a-z]{{1,2}})))?",
    re.IGNORECASE | re.ASCII,
)
_SPELL = re.compile(r"(CT|PT|BD)?\s*(?:spell|sp\.?)?\s*0*(\d+)\s*([A-Z]?)", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Reference:
    code_text: str  # As MORTEXVAR keys it: "VII 062 a".
    token: str  # As scholars cite it: "CT VII 62 a".


def tidy(text: str) -> str:
    """The same words typed twice give the same string."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def parse_reference(text: str) -> Reference:
    """De Buck's references are brought to one form. Any other is kept as typed."""
    text = tidy(text)
    match = _DE_BUCK.fullmatch(unicodedata.normalize("NFKC", text))
    if not match:
        return Reference(text, text)
    volume, *parts, last_letter = match.groups("")

    def written(digits: int) -> str:
        places = [[parts[i].zfill(digits), parts[i + 1].lower(), parts[i + 2]] for i in (0, 3) if parts[i]]
        ends = [" ".join(filter(None, place)) for place in places] + ([last_letter.lower()] if last_letter else [])
        return f"{volume.upper()} {' - '.join(ends)}"

    return Reference(written(3), f"CT {written(1)}")


def spell_code(text: str) -> str:
    """`ct 237` and `Spell 237` are `CT237`. Any other code is kept as typed."""
    match = _SPELL.fullmatch(unicodedata.normalize("NFKC", tidy(text)))
    return f"{match[1] or 'CT'}{match[2]}{match[3]}".upper() if match else tidy(text)


def natural_key(text: str) -> str:
    """Sorts `B2Bo` before `B10C`. It is hexadecimal, so that every database's collation agrees."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), text.casefold()).encode().hex()


def reference_key(code_text: str) -> str:
    """Volumes sort as numbers, and sections run from `a` to `z` and then on to `aa`."""
    if not _DE_BUCK.fullmatch(code_text):
        return natural_key(f"~{code_text}")
    volume, rest = code_text.split(" ", 1)
    return natural_key(f"{VOLUMES.index(volume)} " + re.sub(r"[a-z]+", lambda letters: letters[0].rjust(2, "!"), rest))
