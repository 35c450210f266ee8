"""The formats that are tables: three CSVs, a workbook and JSON Lines."""

import re
from collections.abc import Iterator
from operator import itemgetter
from tempfile import TemporaryFile
from typing import Any

from xlsxwriter import Workbook

from corpus.errors import Refusal
from exports.choosing import WITNESS_COLUMNS
from exports.formats.shapes import svg_path
from exports.source import Source, Text
from exports.streams import Pieces, encoded, read_out, to_json
from mdc.spreadsheets import OWN_SHEET, csv_lines
from mdc.tree import Kind
from transcription.rows import COLUMNS, KEYS

SIGN_COLUMNS = (
    *KEYS, "number", "kind", "code", "unicode", "marks", "edition", "page", "page_id", "region_id", "x1", "y1", "x2",
    "y2", "outline", "reviewer", "predicted", "confidence", "model", "status", "revision", "verified_by", "text_id",
    "id",
)  # fmt: skip
OCR_PT_CT_COLUMNS = ("img_name", "spell", "witness", "comment", "Manuel_de_Codage", "Predictions", "Top5_hierogliphs")

_WIDTHS = {"mdc": 50, "signs": 40, "unicode": 30, "transliteration": 30, "translation": 40, "verified_at": 21}


def _text_columns(source: Source) -> tuple[str, ...]:
    """Work in progress always says so, so that it cannot be taken for verified text."""
    return (*COLUMNS, "status", "version") if source.working else COLUMNS


def mortexvar(source: Source) -> Pieces:
    columns = _text_columns(source)
    return encoded(csv_lines(columns, map(itemgetter(*columns), source.rows())))


def sign_table(source: Source) -> Pieces:
    return encoded(csv_lines(SIGN_COLUMNS, (row for text in source.texts() for row in _sign_rows(source, text))))


def _sign_rows(source: Source, text: Text) -> Iterator[tuple[object, ...]]:
    row = text.row
    keys, standing = [row[key] for key in KEYS], (text.status, row["revision"], row["verified_by"], row["id"])
    pages = ((region.id, source.pages[region.page]) for region in text.regions)
    places: dict[int | None, Any] = {pk: (str(page.edition), page.number, page.pk, pk) for pk, page in pages}
    blank = (None,) * 4
    for number, glyph in enumerate(text.glyphs, 1):
        yield (
            *keys, number, glyph.kind, glyph.code, source.character(glyph), " ".join(glyph.marks),
            *places.get(glyph.region, blank), *(glyph.box or blank), glyph.outline and svg_path(glyph.outline),
            source.usernames.get(glyph.reviewer), glyph.predicted, glyph.confidence, glyph.model, *standing, glyph.id,
        )  # fmt: skip


def ocr_pt_ct(source: Source) -> Pieces:
    rows = (_ocr_pt_ct_row(source, text) for text in source.texts() if text.row["mdc"])
    return encoded(csv_lines(OCR_PT_CT_COLUMNS, rows))


def _ocr_pt_ct_row(source: Source, text: Text) -> tuple[object, ...]:
    row, signs = text.row, [glyph for glyph in text.glyphs if glyph.kind == Kind.SIGN]
    day, spell = (row["verified_at"] or source.at.isoformat())[:10], re.sub(r"^CT(?=\d)", "", row["spell"] or "")
    # The tool's readers count off five codes for each sign, so one sign without them would shift all the rest.
    fives = [glyph.candidates.split()[:5] for glyph in signs]
    return (
        f"image_{day}_{row['code_text'] or ''}_{spell}_{text.siglum}.png",
        spell,
        text.siglum,
        text.status,
        row["mdc"],
        signs[0].predicted if signs else None,
        " ".join(code for five in fives for code in five) if all(len(five) == 5 for five in fives) else None,
    )


def workbook(source: Source) -> Pieces:
    """A workbook cannot be sent until it is complete, so it is put together on disk."""
    columns = _text_columns(source)
    with TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            book.set_properties({"title": source.title, "created": source.at.replace(tzinfo=None)})
            sheet = book.add_worksheet(OWN_SHEET)
            for index, name in enumerate(columns):
                sheet.set_column(index, index, _WIDTHS.get(name, 13))
            sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 3)
            for number, row in enumerate(source.rows(), 1):
                for index, name in enumerate(columns):
                    if row[name] and not _write_cell(sheet, number, index, row[name]):
                        raise Refusal(
                            f"A sheet cannot hold the {name} of text {row['id']}: it has at most 1,048,576 rows, "
                            "and a cell 32,767 characters. Export CSV instead."
                        )
            sheet.autofilter(0, 0, sheet.dim_rowmax, len(columns) - 1)
        file.seek(0)
        yield from read_out(file)


def _write_cell(sheet: Any, row: int, column: int, value: str | int) -> bool:
    """Text is never a formula, a link or markup. Says whether it fitted."""
    if isinstance(value, int):
        return not sheet.write_number(row, column, value)
    if value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would put this in the file as XML.
        return not sheet.write_rich_string(row, column, value[0], value[1], value[2:])
    return not sheet.write_string(row, column, value)


def json_lines(source: Source) -> Pieces:
    return encoded(to_json(_record(source, text)) + "\n" for text in source.texts())


def _record(source: Source, text: Text) -> dict[str, Any]:
    pages = [source.pages[region.page] for region in text.regions]
    return {name: text.row[name] for name in (*_text_columns(source), *WITNESS_COLUMNS)} | {
        "regions": [
            region._asdict() | {"edition": str(page.edition), "page_number": page.number}
            for region, page in zip(text.regions, pages, strict=True)
        ],
        "glyphs": [
            glyph._asdict() | {"reviewer": source.usernames.get(glyph.reviewer), "candidates": glyph.candidates.split()}
            for glyph in text.glyphs
        ],
    }
