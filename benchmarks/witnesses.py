"""Real witnesses from the Pyramid Texts, and copies made from them with known changes."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import pandas as pd

from mdc import signs

# A hieroglyph, or the treebank's name for one that its font lacked. `No` and `UC_No` name no sign.
_SIGN = re.compile(r"[\U00013000-\U0001342E]|(?<=UC_)[0-9A-F]{5}")
CHANGES = {"substitution": 0.03, "omission": 0.02, "addition": 0.02, "transposition": 0.005}  # For each sign.


class Sign(NamedTuple):
    code: str
    origin: int  # In a real witness, which word it is in. In a copy, which sign of the original it descends from.


def codes_in(words: str) -> list[str]:
    found = _SIGN.findall(words)
    return [signs.canonical(sign) if len(sign) == 1 else f"U{sign}" for sign in found]


class Witness(NamedTuple):
    signs: list[Sign]
    words: list[str]  # Transliterated; none if the treebank's two lists of words differ in length.


def parallel_sections(data: Path) -> Iterator[list[Witness]]:
    table = pd.read_csv(data / "texts" / "pyramid-texts" / "parallel_sections.csv", dtype=str)
    for _, rows in table.groupby(["spell", "section"], sort=False):
        yield [_witness(*row) for row in zip(rows.transliteration, rows.hiero_words, strict=True)]


def _witness(transliteration: str, hieroglyphs: str) -> Witness:
    words, written = (re.sub(r"\|| FE0\d", " ", line).split() for line in (transliteration, hieroglyphs))
    found = [Sign(code, index) for index, word in enumerate(written) for code in codes_in(word)]
    bare = [re.sub(r"[][()<>{}⸢⸣]", "", word) for word in words]
    return Witness(found, bare if len(words) == len(written) else [])


def sentences(data: Path) -> list[list[str]]:
    table = pd.read_csv(data / "texts" / "pyramid-texts" / "sentences.csv", dtype=str)
    return [codes for words in table.hiero_words.dropna() if len(codes := codes_in(words)) >= 8]


def tradition(original: Sequence[str], size: int, stock: Sequence[str], chance: Random) -> list[list[Sign]]:
    """Each copy is made from the original or from an earlier copy, and so they fall into families."""
    made = [[Sign(code, index) for index, code in enumerate(original)]]
    for _ in range(size):
        made.append(_copied(chance.choice(made), stock, chance))
    return made[1:]


def _copied(model: list[Sign], stock: Sequence[str], chance: Random) -> list[Sign]:
    copy, rest = [], model[::-1]
    while rest:
        (change,) = chance.choices([*CHANGES, ""], [*CHANGES.values(), 1 - sum(CHANGES.values())])
        run = chance.choice((1, 1, 1, 2, 3))
        if change == "omission":
            del rest[-run:]
        elif change == "addition":
            copy += [Sign(chance.choice(stock), chance.getrandbits(48)) for _ in range(run)]
        elif change == "transposition" and len(rest) > 1:
            copy += [rest.pop(-2), rest.pop()]
        else:
            sign = rest.pop()
            copy.append(sign._replace(code=chance.choice(stock)) if change == "substitution" else sign)
    return copy or model
