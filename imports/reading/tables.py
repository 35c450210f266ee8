"""The rows of CSV files and xlsx workbooks, as people and their spreadsheets really save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice

from corpus.errors import Refusal
from imports.reading import workbooks
from imports.reading.sources import Source
from imports.report import Report
from mdc.spreadsheets import OWN_SHEET, from_text

MAX_ROWS = 500_000  # In one import. The whole corpus has 100,000 lines.
HEADER_WITHIN = 50  # Rows. Titles and remarks may stand above it.
SEPARATORS = ",;\t|"

_NOTHING = {"NULL", "NaN", "\\N", "n/a", "N/A"}  # How databases and data frames write a blank.
_SPOILT = {
    workbooks.DATE: "The spreadsheet has turned this into a date. Format the column as text, and type it again.",
    "#NAME?": "The spreadsheet took this for a formula, and lost it. Type it again, with an apostrophe in front.",
    **dict.fromkeys(["#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NUM!"], "This cell's formula has no result."),
}


@dataclass(frozen=True)
class Column:
    name: str
    aliases: Sequence[str] = ()  # Other headings, the best first. Case, spaces and punctuation never count.
    is_required: bool = False  # In the header, and in every row.
    max_length: int = 50_000


@dataclass(frozen=True, slots=True)
class Row:
    place: str  # "lines.csv, row 7", numbered as a spreadsheet shows it.
    cells: Mapping[str, str]  # By the name of each column that the table has.

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "")


def rows_of(sources: Iterable[Source], columns: Sequence[Column], report: Report) -> Iterator[Row]:
    """The rows of every table that has the required columns. Those that cannot be read are errors in the report."""
    count = 0
    for source in sources:
        with report.checking(source.name):
            before = count
            for name, records, header in _tables(source, columns):
                if header.unread:
                    report.note(name, f"These columns are not imported: {', '.join(header.unread)}.")
                filled = (row for row in records if "".join(row[1]).strip() and not _is_header(row[1], header))
                rows = deque(islice(filled, MAX_ROWS - count + 1))  # They are counted before any is worked on.
                if (count := count + len(rows)) > MAX_ROWS:
                    report.error(name, f"One import may have at most {MAX_ROWS:,} rows. Divide the file.")
                    return
                while rows:
                    number, record = rows.popleft()
                    with report.checking(place := f"{name}, row {number}"):
                        yield Row(place, _cells(record, header))
            if count == before:
                raise source.refusal("There are no rows under the header.")


@dataclass(frozen=True)
class _Header:
    headings: Sequence[str]
    columns: Mapping[int, Column]  # By their places.
    is_csv: bool
    is_escaped: bool  # A workbook may have been saved from one of Medu's CSV files.

    @property
    def unread(self) -> list[str]:
        return [name.strip() for place, name in enumerate(self.headings) if name.strip() and place not in self.columns]


_Records = Iterator[tuple[int, list[str]]]


def _tables(source: Source, columns: Sequence[Column]) -> Iterator[tuple[str, _Records, _Header]]:
    """A workbook may have a table on each sheet. A CSV file has one, with whichever separator gives a header."""
    is_csv = not source.is_zip
    if is_csv:
        text = source.read_text()
        candidates: Iterable[tuple[str, _Records]] = ((source.name, _csv(source, text, s)) for s in SEPARATORS)
    else:
        sheets = workbooks.sheets_of(source)
        candidates = ((f"{source.name}, sheet {title}", enumerate(rows, 1)) for title, rows in sheets)
    required = {column.name for column in columns if column.is_required}
    nearest: set[str] = set()
    has_table = False
    for name, records in candidates:
        for record in _top(records, is_csv):
            found = _columns_in(record, columns)
            names = {column.name for column in found.values()}
            nearest = max(nearest, names, key=len)
            if names and required <= names:
                _check_single(name, record, found)
                yield name, records, _Header(record, found, is_csv, not name.endswith(f", sheet {OWN_SHEET}"))
                has_table = True
                break
        if has_table and is_csv:
            return
    if not has_table:
        missing = [column for column in columns if column.name in required - nearest] or columns
        wanted = " and ".join(" or ".join(f"“{name}”" for name in (c.name, *c.aliases[:2])) for c in missing)
        raise source.refusal(f"No header was found with a column called {wanted}.")


def _top(records: _Records, is_csv: bool) -> Iterator[list[str]]:
    with suppress(*[Refusal] * is_csv):  # With the wrong separator, quotation marks make no sense.
        yield from (record for _, record in islice(records, HEADER_WITHIN))


def _csv(source: Source, text: str, separator: str) -> _Records:
    number = 0
    try:
        reader = csv.reader(StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
        for number, record in enumerate(reader, 1):
            yield number, record
    except csv.Error as error:
        cause = "A quotation mark is never closed, or is followed by more text. Save the file from a spreadsheet."
        raise Refusal(cause, place=f"{source.name}, row {number + 1}") from error


def _loose(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _columns_in(record: Sequence[str], columns: Sequence[Column]) -> dict[int, Column]:
    headings = [_loose(cell) for cell in record]
    found: dict[int, Column] = {}
    for column in columns:
        names = (_loose(name) for name in (column.name, *column.aliases))
        if heading := next((name for name in names if name in headings), None):
            found.setdefault(headings.index(heading), column)
    return found


def _check_single(name: str, record: Sequence[str], found: Iterable[int]) -> None:
    headings = [_loose(cell) for cell in record]
    if twice := [record[place] for place in found if headings.count(headings[place]) > 1]:
        raise Refusal(f"Two columns are called “{twice[0]}”. Rename or remove one.", place=name)


def _is_header(record: Sequence[str], header: _Header) -> bool:
    """It comes again where files have been pasted together."""
    return all(place < len(record) and record[place] == header.headings[place] for place in header.columns)


def _cells(record: Sequence[str], header: _Header) -> dict[str, str]:
    if header.is_csv and "".join(record[len(header.headings) :]).strip():
        raise Refusal("The row has more cells than the header. Put quotation marks around a cell that holds a comma.")
    cells = {}
    for place, column in header.columns.items():
        cell = record[place].strip() if place < len(record) else ""
        cell = from_text(cell).strip() if header.is_escaped else cell
        cells[column.name] = cell = "" if cell in _NOTHING and not column.is_required else cell
        if cause := _fault(cell, column):
            raise Refusal(f"{header.headings[place].strip()}: {cause}")
    return cells


def _fault(cell: str, column: Column) -> str:
    if len(cell) > column.max_length:
        return f"This may have at most {column.max_length:,} characters."
    if "\0" in cell:
        return "This holds a null character."
    if column.is_required and (cell in _NOTHING or not any(map(str.isalnum, cell))):
        return f"“{cell}” names nothing." if cell else "This is empty. If cells are merged, part them and fill each in."
    return _SPOILT.get(cell, "")
