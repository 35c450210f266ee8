"""CSV whose text stays text. Transliteration writes suffixes as `=f`, so formulas are everyday data."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from itertools import islice

OWN_SHEET = "Texts"  # In Medu's own workbook, whose cells need no escape.

# Apostrophes before the sign count too, so that the escape can be undone.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_ROWS_AT_ONCE = 1_000


def as_text(cell: object) -> str:
    """An apostrophe goes before whatever a spreadsheet would run as a formula."""
    text = "" if cell is None else str(cell)
    return f"'{text}" if _FORMULA.match(text) else text


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """In pieces, so that a long file is streamed."""
    return csv_lines(columns, ([row[column] for column in columns] for row in rows))


def csv_lines(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """As `as_csv`, for rows whose cells are in the columns' order."""
    cells = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    yield _lines([columns])
    while batch := list(islice(cells, _ROWS_AT_ONCE)):
        yield _lines(batch)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    lines = StringIO()
    csv.writer(lines).writerows(rows)
    return lines.getvalue()
