"""The one table of formats. The Export screen, `medu export`, the API and releases all follow it."""

from collections.abc import Callable
from dataclasses import dataclass

from exports.formats import alto, coco, iiif, images, jsesh, page, tables, tei
from exports.source import Source
from exports.streams import Pieces

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "json": "application/json",
    "zip": "application/zip",
}


@dataclass(frozen=True)
class Format:
    key: str
    title: str
    suffix: str
    write: Callable[[Source], Pieces]
    description: str
    is_released: bool = True  # Whether a release keeps the file.

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.suffix]


FORMATS = {
    each.key: each
    for each in (
        Format("mortexvar", "MORTEXVAR CSV", "csv", tables.mortexvar, "A row for each text, with MORTEXVAR’s keys."),
        Format("xlsx", "Excel workbook", "xlsx", tables.workbook, "The same rows, ready to open in a spreadsheet."),
        Format("signs", "CSV of signs", "csv", tables.sign_table, "Each sign’s box, confidence and reviewer."),
        Format("ocr-pt-ct", "OCR-PT-CT CSV", "csv", tables.ocr_pt_ct, "The columns that the OCR-PT-CT tool writes."),
        Format("jsonl", "JSON Lines", "jsonl", tables.json_lines, "A line for each text, with its regions and signs."),
        Format("jsesh", "JSesh", "zip", jsesh.write, "A document for each witness of each spell."),
        Format("tei", "TEI EpiDoc", "zip", tei.write, "A document for each spell, with its apparatus."),
        Format("iiif", "IIIF manifests", "zip", iiif.write, "A manifest for each spell, with its signs annotated."),
        Format("page", "PAGE XML", "zip", page.write, "A file for each page, for handwriting recognition tools."),
        Format("alto", "ALTO", "zip", alto.write, "A file for each page, for libraries and OCR tools."),
        Format("coco", "COCO", "json", coco.write, "Signs’ boxes and outlines, to train a detector."),
        Format("images", "Page images", "zip", images.write, "The pictures that the other formats name.", False),
    )
}  # fmt: skip
DEFAULT = "mortexvar"
