"""Real texts as flat sequences of sign codes, for generated pages and the sign-pair prior."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mdc import signs
from mdc.errors import MdCError
from mdc.parser import parse
from mdc.tree import sign_codes
from recognition.engine.contract import REPEATS

# These Pyramid Texts stand on the pages that the model is measured on.
MEASURED_SPELLS = range(23, 200)


@dataclass(frozen=True)
class Source:
    """`weight` is its share of the whole, whatever its length."""

    weight: float
    sentences: list[list[str]]


def load(folder: Path) -> list[Source]:
    jsesh = sorted((folder / "jsesh").glob("*.gly"))
    funerary = [path for path in jsesh if path.name.startswith(("Coffin Text", "Book of the dead"))]
    return [
        Source(0.4, list(_pyramid_texts(folder / "pyramid-texts"))),
        Source(0.15, list(_jsesh(funerary))),
        Source(0.1, list(_jsesh(path for path in jsesh if path not in funerary))),
        Source(0.35, list(_oraec(folder / "oraec"))),
    ]


def later_texts(folder: Path) -> list[list[str]]:
    """JSesh's library alone, which has no Pyramid Texts."""
    return list(_jsesh(sorted((folder / "jsesh").glob("*.gly"))))


def singly(codes: Iterable[str]) -> list[str]:
    """With each code for a repeated sign written out."""
    pairs = (REPEATS.get(code, (code, 1)) for code in codes)
    return [code for code, times in pairs for _ in range(times)]


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def _measured(reference: str) -> bool:
    return any(int(number) in MEASURED_SPELLS for number in re.findall(r"\d+", reference))


def _hieroglyphs(text: str) -> list[str]:
    return singly(signs.canonical(char) for char in text if ord(char) in signs.BASIC_BLOCK)


def _pyramid_texts(folder: Path) -> Iterator[list[str]]:
    return (_hieroglyphs(row["hiero_words"]) for row in _rows(folder / "sentences.csv") if not _measured(row["spell"]))


def _oraec(folder: Path) -> Iterator[list[str]]:
    measured = {
        row["oraec_id"] for row in _rows(folder / "texts.csv") if "PT" in row["title"] and _measured(row["title"])
    }
    return (
        _hieroglyphs(row["hiero_words"]) for row in _rows(folder / "sentences.csv") if row["oraec_id"] not in measured
    )


def _jsesh(paths: Iterable[Path]) -> Iterator[list[str]]:
    for path in paths:
        for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
            with suppress(MdCError):  # A line in a dialect of its own is not missed here.
                yield singly(sign_codes(parse(line)))
