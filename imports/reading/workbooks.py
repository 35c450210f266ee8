"""An xlsx workbook's cells, as the text that was typed into them."""

import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import date, time, timedelta
from functools import cache
from typing import Any

from corpus.errors import Refusal
from imports.reading.sources import Source, opened_archive

MAX_UNPACKED_BYTES = 512 * 2**20  # The whole corpus has about 120 MB.
MAX_COLUMNS = 256
DATE = "#DATE!"  # Stands for a cell that the spreadsheet has turned into a date or a time.

# A reference to a cell, a function or a string. Without any, as in `=f`, a formula is a suffix that was typed.
_COMPUTES = re.compile(r'\b[A-Z]{1,3}\$?\d+\b|[A-Z]{2}\(|"')
_ESCAPED = re.compile("_x(00[0-7][0-9A-F])_")  # As Excel writes a carriage return.


def sheets_of(source: Source) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The title and the rows of each sheet that is not hidden."""
    from openpyxl import load_workbook  # Slow to import, and only workers need it.

    with opened_archive(source, MAX_UNPACKED_BYTES) as archive, ExitStack() as stack, _decoding(source):
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise source.refusal("This is neither an xlsx workbook nor a CSV file. Save it as one of them.")

        @cache
        def book(*, computed: bool) -> Any:
            file = stack.enter_context(source.path.open("rb"))
            return stack.enter_context(closing(load_workbook(file, read_only=True, data_only=computed)))

        def rows(title: str) -> Iterator[list[str]]:
            # Few workbooks have formulas, so their results are read only as far as one is needed.
            results = enumerate(row for _ in [0] for row in _values(book(computed=True)[title]))
            with _decoding(source):
                for number, row in enumerate(_values(book(computed=False)[title])):
                    if any(map(_is_formula, row)):
                        computed = next(values for place, values in results if place == number)
                        row = tuple(_result(*pair) for pair in zip(row, computed, strict=False))
                    yield list(map(_text, row))

        for sheet in book(computed=False).worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, rows(sheet.title)


@contextmanager
def _decoding(source: Source) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            yield
    except Refusal:
        raise
    except Exception as error:  # openpyxl raises whatever its parts do.
        raise source.refusal("The workbook is damaged. Open it, and save it again.") from error


def _values(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    return (row[:MAX_COLUMNS] for row in sheet.iter_rows(values_only=True))


def _is_formula(value: object) -> bool:
    if isinstance(value, str):
        return value.startswith("=") and bool(_COMPUTES.search(value))
    return hasattr(value, "ref")  # An array formula.


def _result(typed: object, computed: object) -> object:
    if not _is_formula(typed):
        return typed
    return "#N/A" if computed is None and '""' not in str(typed) else computed  # No spreadsheet has worked it out.


def _text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, date | time | timedelta):
        return DATE
    return "" if value is None else str(value).removesuffix(".0")
