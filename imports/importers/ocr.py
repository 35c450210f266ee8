"""The OCR-PT-CT tool's CSV, with the column crops whose names hold its keys."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath

from corpus.errors import Refusal
from corpus.history import Act, Fields
from corpus.references import natural_key, tidy
from imports.crops import add_crops
from imports.importer import Importer, Order, Plan
from imports.importers.spells import SECTION, SPELL
from imports.importers.witnesses import SIGLUM
from imports.pictures import SUFFIXES, Picture, keep, picture_in
from imports.reading.sources import Source
from imports.reading.tables import Column, Row, rows_of
from imports.report import Outcome, Report
from imports.texts.lines import Line, unchecked
from imports.texts.planning import Texts
from imports.texts.typed import Typed
from mdc.errors import MdCError
from mdc.signs import UnknownSign
from transcription.actions.regions import SMALLEST_SIDE
from transcription.models import Status

MODEL = "OCR-PT-CT"
CANDIDATES = 5
COLUMNS = (
    Column("img_name", ("image", "image name"), is_required=True, max_length=255),
    SPELL,
    replace(SIGLUM, is_required=False),
    Column("comment", max_length=5_000),
    Column("mdc", ("Manuel_de_Codage",)),
    Column("candidates", ("Top5_hierogliphs", "Top5_hieroglyphs", "top5"), max_length=130_000),
)
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

_NAME = re.compile(r"image_[\d-]+_(?P<section>[^_]+)_(?P<spell>[^_]*)_(?P<witness>.+)", re.IGNORECASE)
_NO_REMARK = {"", "left", "right", *Status.values}  # What the tool, and Medu's export for it, put there themselves.


@dataclass
class Crop:
    """An image, with a row for each of its columns that the tool has read."""

    name: str
    source: Source | None = None
    rows: list[Row] = field(default_factory=list)

    @property
    def place(self) -> str:
        return self.rows[0].place if self.rows else self.name


def plan(order: Order, report: Report) -> Plan:
    texts, crops = Texts(order.project, report), _crops(order, report)
    held = set(order.project.upload_set.values_list("sha256", flat=True))
    cells: dict[tuple[int, int], list[tuple[Line, Picture | None]]] = defaultdict(list)
    for crop in sorted(crops, key=lambda crop: natural_key(crop.name)):  # Names begin with the date.
        with report.checking(crop.place):
            line, picture = _line(texts, crop), _picture(crop)
            cells[id(line.section), id(line.copy)].append((line, picture))
    lines = [pair for cell in cells.values() for pair in _latest_first(cell, held, report)]
    for line, _ in lines:
        texts.add(line)
    texts.compare()
    new: dict[Line, Picture] = {}
    for line, picture in lines:
        if picture and not (line.known and line.known.has_regions):
            new[line] = picture
            report.count("crops", Outcome.NEW)
        elif picture and picture.sha256 in held:
            report.count("crops", Outcome.UNCHANGED)
        elif picture:
            report.note(picture.source.name, f"{line} is on a page already, so this crop is left out.")
    if missing := [crop.name for crop in crops if crop.source is None]:
        others = f" and {len(missing) - 1:,} more" if missing[1:] else ""
        report.note(missing[0] + others, "The crop is missing. Import the table again with it, at any time.")

    def apply(act: Act) -> None:
        texts.save(act)
        add_crops(act, order.project, new)

    return Plan(apply, lambda: keep(order.project.pk, new.values()))


def _latest_first(
    cell: list[tuple[Line, Picture | None]], held: set[str], report: Report
) -> Iterator[tuple[Line, Picture | None]]:
    """Of several crops of one text, the latest is taken. The others may be its other columns, so they are not lost."""
    *earlier, (latest, its_picture) = cell
    yield latest, its_picture
    for line, picture in earlier:
        report.note(line.place, f"{line} has a later crop. This one comes in with no citation, for you to cite.")
        latest.comment = f"{latest.comment}\nAn earlier crop was read as “{line.typed.mdc}”.".strip()
        if picture and picture.sha256 not in held and not (its_picture and its_picture.sha256 == picture.sha256):
            yield replace(line, section=None, copy=None), picture


def _crops(order: Order, report: Report) -> list[Crop]:
    """A crop is known by its name, whatever its folder, letter case or format."""
    crops: dict[str, Crop] = {}

    def crop_called(name: str) -> Crop:
        path = PureWindowsPath(tidy(name))
        stem = path.stem if path.suffix.lower() in SUFFIXES else path.name
        return crops.setdefault(stem.casefold(), Crop(stem))

    for source in order.sources:
        if source.suffix in SUFFIXES and not crop_called(source.name).source:
            crop_called(source.name).source = source
        elif source.suffix not in TABLE_SUFFIXES:
            report.note(source.name, "This is no table, and no further crop, so it is left out.")
    for row in rows_of((source for source in order.sources if source.suffix in TABLE_SUFFIXES), COLUMNS, report):
        if "mdc" not in row.cells:
            raise Refusal("The table has no column called “Manuel_de_Codage”.", place=row.place)
        rows = crop_called(row["img_name"]).rows
        rows += [] if any(row.cells == other.cells for other in rows) else [row]
    return list(crops.values())


def _picture(crop: Crop) -> Picture | None:
    picture = picture_in(crop.source) if crop.source else None
    if picture and min(picture.width, picture.height) < SMALLEST_SIDE:
        raise picture.source.refusal(f"A crop must be at least {SMALLEST_SIDE} pixels each way.")
    return picture


def _line(texts: Texts, crop: Crop) -> Line:
    named = _NAME.fullmatch(crop.name)
    if not named:
        raise Refusal(f"“{crop.name}” is not named as image_DATE_SECTION_SPELL_WITNESS.")
    keys = named.groupdict() | {name: row[name] for row in crop.rows for name in ("spell", "witness") if row[name]}
    for name, column in (("spell", SPELL), ("section", SECTION), ("witness", SIGLUM)):
        if len(keys[name]) > column.max_length or not (keys[name].strip() or name == "spell"):
            raise Refusal(f"In “{crop.name}”, the {name} must have from 1 to {column.max_length} characters.")
    readings = [_reading(texts, row) for row in crop.rows]
    typed = texts.typist.read("-".join(reading.mdc for reading in readings if reading.mdc))
    remarks = dict.fromkeys(row["comment"] for row in crop.rows if row["comment"].casefold() not in _NO_REMARK)
    predictions = list(_predictions(texts, typed, crop.rows))
    return Line(crop.place, *texts.catalogue.cell(**keys), typed, predictions=predictions, comment="\n".join(remarks))


def _reading(texts: Texts, row: Row) -> Typed:
    """The tool has classes, such as G17+M17, that stand for two signs side by side."""
    try:
        return texts.typist.read(re.sub(r"(?<=\w)\+(?=[A-Z])", "*", row["mdc"]))
    except MdCError as error:
        raise Refusal(f"Manuel_de_Codage: {error}", place=row.place) from error


def _predictions(texts: Texts, typed: Typed, rows: list[Row]) -> Iterator[Fields]:
    """The tool lists five codes for each sign, but not always in the order of the MdC, and gives no confidence."""
    lists: dict[str, list[list[str]]] = defaultdict(list)
    for names in (row["candidates"].split() for row in rows):
        for five in (names[start : start + CANDIDATES] for start in range(0, len(names), CANDIDATES)):
            lists[_code(texts, five[0])].append([code for name in five if (code := _code(texts, name))])
    for prediction in unchecked(typed, MODEL):
        codes = lists[prediction["code"]].pop(0) if lists[prediction["code"]] else ()
        yield prediction | {"candidates": [{"code": code, "confidence": 0} for code in codes]}


def _code(texts: Texts, name: str) -> str:
    """Blank for a class that is not one sign."""
    try:
        return texts.signs.canonical(name)
    except UnknownSign:
        return ""


IMPORTER = Importer(
    "ocr",
    "OCR-PT-CT",
    "That tool’s CSV with its column crops, best as one zip. The readings become machine drafts.",
    plan,
)
