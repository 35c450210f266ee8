"""The ways in which the same words may have been typed."""

import unicodedata
from itertools import product

from corpus.references import tidy

_MANUEL, _PRINTED = "AaHxXSTD", "ꜣꜥḥḫẖšṯḏ"
_YODS, _SUFFIX_MARKS = ("j", "i", "ꞽ", "i҆", "ỉ"), ("=", "⸗")


def as_translated(typed: str) -> set[str]:
    """SQLite knows letter case in ASCII only, and no database here compares composed letters with decomposed."""
    words = tidy(typed)
    cases = words, words.lower(), words.capitalize()
    return {unicodedata.normalize(form, case) for form in ("NFC", "NFD") for case in cases}


def as_transliterated(typed: str) -> set[str]:
    """In the Manuel de Codage's letters or in print's, with any yod, and either mark before a suffix."""
    words = tidy(typed)
    for yod in _YODS[::-1]:
        words = words.replace(yod, _YODS[0])
    words = words.replace(_SUFFIX_MARKS[1], _SUFFIX_MARKS[0])
    alphabets = {
        words,
        words.translate(str.maketrans(_MANUEL, _PRINTED)),
        words.translate(str.maketrans(_PRINTED, _MANUEL)),
    }
    spelt = {
        written.replace(_YODS[0], yod).replace(_SUFFIX_MARKS[0], mark)
        for written, yod, mark in product(alphabets, _YODS, _SUFFIX_MARKS)
    }
    return {form for written in (typed, *spelt) for form in as_translated(written)}
