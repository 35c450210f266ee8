"""Keeps text as text in a CSV cell. Transliteration writes suffixes as `=f`, so this is everyday data."""

import re

# Apostrophes before the sign count too, so that the escape can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def as_text(cell: object) -> str:
    """An apostrophe goes before whatever a spreadsheet would run as a formula."""
    text = "" if cell is None else str(cell)
    return f"'{text}" if _FORMULA.match(text) else text
