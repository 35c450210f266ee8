"""Unicode's Unikemet file, which describes every encoded hieroglyph and gives its code in other lists."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from mdc import signs
from mdc.extended import EXTENDED
from mdc.sign_list import OwnSign

EXTENDED_BLOCK = range(0x13460, 0x14400)

_RECORD = re.compile(r"U\+(1[34][0-9A-F]{3})\s+kEH_(\w+)\s+([^\t]+)")

Properties = dict[str, str]


class UnikemetError(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__("This is not a line of Unikemet, which has a code point, a kEH_ tag and a value.")
        self.line = line


def read(source: str) -> list[OwnSign]:
    """The signs that Gardiner's list lacks.

    A sign has its code in JSesh, which is what people type. Failing that it has Unicode's catalogue number, and if
    that too is another sign's code, its code point.
    """
    records = _records(source)
    by_code: dict[str, str] = dict(signs.basic() | EXTENDED)
    for tag in ("JSesh", "UniK"):
        named = set(by_code.values())
        for char, properties in records.items():
            if tag == "JSesh" or char not in named:
                for code in _codes(properties.get(tag, "")):
                    by_code.setdefault(code, char)
    unnamed = records.keys() - by_code.values()
    by_code |= {f"U+{ord(char):X}": char for char in sorted(unnamed) if ord(char) in EXTENDED_BLOCK}
    return [
        OwnSign(code, records[char].get("Desc", ""), char)
        for code, char in by_code.items()
        if code not in signs.basic() and char in records
    ]


def _records(source: str) -> dict[str, Properties]:
    records: dict[str, Properties] = defaultdict(dict)
    for number, line in enumerate(map(str.strip, source.removeprefix("\ufeff").splitlines()), 1):
        if line and not line.startswith("#"):
            if not (match := _RECORD.fullmatch(line)):
                raise UnikemetError(number)
            records[chr(int(match[1], 16))][match[2]] = match[3]
    return dict(records)


def _codes(value: str) -> Iterator[str]:
    """A word such as `HJ`, which names the list that a number comes from, is no code."""
    for word in value.split():
        with suppress(signs.UnknownSign):
            yield signs.canonical(word)
