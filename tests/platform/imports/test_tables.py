import csv
from datetime import date
from io import BytesIO, StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from imports.reading import sources
from imports.reading.sources import Source, unpacked
from imports.reading.tables import Column, rows_of
from imports.report import Report
from mdc.spreadsheets import as_csv
from tests.platform.imports.conftest import zipped

COLUMNS = Column("code_text", ("section",), is_required=True), Column("words", max_length=60)
CLEAN = [["code_text", "words"], ["VII 62 a", "=f ḏd, S1Tü; “é”"], ["97", "two\nlines"]]
ROWS = [dict(zip(CLEAN[0], row, strict=True)) for row in CLEAN[1:]]


def as_file(rows, encoding="utf-8", **dialect):
    text = StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(**sheets):
    book, file = Workbook(), BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "file"

    def read(content):
        path.write_bytes(content)
        report, rows = Report(), []
        with report.checking("t"), unpacked([Source("t", path)]) as files:
            rows = [row.cells for row in rows_of(files, COLUMNS, report)]
        return rows, [f"{error['place']}: {error['cause']}" for error in report.as_json()["errors"]]

    return read


SAVED = {
    "clean": as_file(CLEAN),
    "semicolons": b"sep=;\n" + as_file(CLEAN, delimiter=";", quoting=csv.QUOTE_ALL),
    "unicode text": as_file(CLEAN, "utf-16", delimiter="\t"),
    "byte order mark": as_file(CLEAN, "utf-8-sig", lineterminator="\r\n"),
    "title and gaps": as_file(
        [["Spell 858"], [], ["", "Section ", "WORDS", ""], ["", *CLEAN[1]], [""] * 3, ["", *CLEAN[2]]]
    ),
    "pasted together": as_file([*CLEAN[:2], CLEAN[0], CLEAN[2]]),
    "xlsx": workbook(Notes=[["Read me"]], A=[["Title"], [], *CLEAN[:2]], B=[CLEAN[0], [97.0, "two\nlines"]]),
    "zip": zipped({"a/b.xlsx": workbook(A=CLEAN), "__MACOSX/a/._b.xlsx": "\0", "a/.DS_Store": "\0"}),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way):
    assert read(SAVED[way]) == (ROWS, [])


@pytest.mark.parametrize("word", ["S1Tü", "Göttin", "Särge", "Sésostris", "né", "Saqqâra"])
@pytest.mark.parametrize("encoding", ["mac_roman", "cp850"])
def test_an_older_encoding_is_not_taken_for_windows_own(read, word, encoding):
    rows, (error,) = read(as_file([CLEAN[0], ["a", word]], encoding))
    assert (rows, "UTF-8" in error) == ([], True)


def test_windows_own_encoding_is_read(read):
    assert read(as_file([CLEAN[0], ["S1Tü", "l’été"]], "cp1252"))[0] == [{"code_text": "S1Tü", "words": "l’été"}]


@settings(max_examples=60)
@given(st.text("=+-@',;\t\"\n aü⸗ꜣḫ𓀀", max_size=30))
def test_what_medu_writes_is_read_back(read, words):
    written = "".join(as_csv(CLEAN[0], [{"code_text": "a", "words": words.strip()}]))
    assert read(written.encode()) == ([{"code_text": "a", "words": words.strip()}], [])


FAULTY = {
    "t: No header was found with a column called “code_text” or “section”": b"spell,words\n1,a",
    "t: Two columns are called “Words”": b"code_text,Words,words\n1,a,b",
    "t, row 3: code_text: This is empty": b"code_text,words\n1,a\n,b",
    "t, row 2: code_text: “NULL” names nothing": b"code_text,words\nNULL,a",
    "t: There are no rows": b"code_text,words\n,",
    "t, row 2: The row has more cells": b"code_text,words\n1,a,b",
    "t, row 2: A quotation mark is never closed": b'code_text,words\n1,"a\n2,b',
    "t, row 2: words: The spreadsheet took this for a formula": b"code_text,words\n1,#NAME?",
    "t, row 2: words: This may have at most 60": b"code_text,words\n1," + b"a" * 61,
    "t, sheet A, row 2: code_text: The spreadsheet has turned": workbook(A=[CLEAN[0], [date(2020, 1, 2), "a"]]),
    "t, sheet A, row 2: words: This cell's formula has no result": workbook(A=[CLEAN[0], ["a", "=A2"]]),
    "t: Only a part of this file is in UTF-8": "code_text\nü\n".encode() + "é\n".encode("cp1252"),
    "t: This is not a text file": b"\x89PNG\r\n\x1a\n\0\0\0",
    "t: The file is damaged": SAVED["xlsx"][:900],
    "t: The workbook is damaged": zipped({"[Content_Types].xml": "<", "xl/workbook.xml": ""}),
    "t: This is neither an xlsx": zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}),
}


@pytest.mark.parametrize("expected", FAULTY)
def test_an_error_names_its_place_and_cause(read, expected):
    (error,) = read(FAULTY[expected])[1]
    assert error.startswith(expected)


def test_an_archive_is_not_unpacked_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 2**20)
    assert read(zipped({"a.csv": bytes(2**20), "b.csv": "x"})) == (
        [],
        ["t: Unpacked, this would be over 1 MB. Divide it."],
    )


def test_a_name_in_an_archive_is_never_a_path(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"../up.csv": "x"}))
    with unpacked([Source("a.zip", tmp_path / "a.zip")]) as (source,):
        assert (source.base_name, source.path.name, source.read_text()) == ("up.csv", "0", "x")
