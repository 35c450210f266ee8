"""`medu read`."""

import csv
import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from mdc.geometry import Box, Facing, Layout
from mdc.spreadsheets import as_text
from mdc.tree import Text
from recognition.engine.alignment import with_text
from recognition.engine.contract import Source
from recognition.engine.model import Model
from recognition.engine.reader import OutsideImage, Reader
from recognition.engine.results import Region
from scans.files import Pixels, UnreadableFile, open_document

CSV_COLUMNS = (
    "file",
    "page",
    "region",
    "layout",
    "faces",
    "index",
    "kind",
    "code",
    "x1",
    "y1",
    "x2",
    "y2",
    "confidence",
    "marks",
)


@dataclass(frozen=True)
class Page:
    file: Path
    number: int
    width: int
    height: int
    regions: list[Region]

    def as_json(self) -> dict[str, Any]:
        regions = [region.as_json() for region in self.regions]
        return {
            "file": str(self.file),
            "page": self.number,
            "width": self.width,
            "height": self.height,
            "regions": regions,
        }


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    parser.add_argument(
        "--region", metavar="X1,Y1,X2,Y2", type=_box, action="append", help="read this box; may be repeated"
    )
    parser.add_argument("--mdc", type=_text, action="append", help="a region's known text, to be given boxes")
    parser.add_argument("--layout", type=Layout, choices=list(Layout))
    parser.add_argument("--faces", type=Facing, choices=list(Facing))
    parser.add_argument("--format", choices=list(WRITERS), default="text")
    add_model(parser)


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--source", type=Source, choices=list(Source), help="print (the default), or carved walls")
    parser.add_argument("--model", metavar="DIR", type=_model_folder, help="made by `medu train`")


def chosen_model(options: Namespace, threads: int = 1) -> Model:
    if options.model is None:
        return Model.shipped(options.source or Source.FACSIMILE, threads)
    model = Model(options.model, threads)
    if options.source not in (None, model.source):
        sys.exit(f"medu: {options.model} was trained with --source {model.source}.")
    return model


def run(options: Namespace) -> int:
    if options.mdc and len(options.mdc) != len(options.region or ()):
        sys.exit("medu read: give one --region for each --mdc.")
    failures: list[str] = []
    reader = Reader(chosen_model(options, threads=min(os.cpu_count() or 1, 4)))
    WRITERS[options.format](_pages(reader, options, failures))
    for failure in failures:
        print(f"medu read: {failure}", file=sys.stderr)
    return 1 if failures else 0


def _box(text: str) -> Box:
    try:
        x1, y1, x2, y2 = (round(float(number)) for number in text.split(","))
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"“{text}” is not four numbers parted by commas") from None
    return Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2))


def _text(source: str) -> Text:
    from mdc.parser import parse  # Its grammar would slow every start.

    try:
        return parse(source)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _model_folder(text: str) -> Path:
    if not Model(Path(text)).exists():
        raise ArgumentTypeError(f"{text} holds no model")
    return Path(text)


def _pages(reader: Reader, options: Namespace, failures: list[str]) -> Iterator[Page]:
    """A file or page that cannot be read is noted, and the rest go on."""
    with tqdm(total=len(options.files), unit="page", delay=3, leave=False) as progress:
        for file in options.files:
            try:
                with open_document(file) as document:
                    progress.total += document.page_count - 1
                    for index in range(document.page_count):
                        try:
                            yield _read(reader, file, index + 1, document.page(index), options)
                        except (UnreadableFile, OutsideImage) as error:
                            failures.append(f"{file}, page {index + 1}: {error}")
                        progress.update(progress.total > 1)
            except UnreadableFile as error:
                failures.append(f"{file}: {error}")


def _read(reader: Reader, file: Path, number: int, image: Pixels, options: Namespace) -> Page:
    if options.region:
        regions = [reader.read_region(image, box, options.layout, options.faces) for box in options.region]
        regions = list(map(with_text, regions, options.mdc)) if options.mdc else regions
    else:
        regions = reader.read_page(image, options.layout, options.faces)
    return Page(file, number, image.shape[1], image.shape[0], regions)


def _write_text(pages: Iterable[Page]) -> None:
    for page in pages:
        lines = [f"{','.join(map(str, r.box.rounded()))}\t{r.layout}\t{r.faces}\t{r.mdc}" for r in page.regions]
        tqdm.write("\n".join([f"# {page.file}, page {page.number}", *lines]))


def _write_json(pages: Iterable[Page]) -> None:
    sys.stdout.write('{"pages": [')
    for index, page in enumerate(pages):
        sys.stdout.write(", " * bool(index) + json.dumps(page.as_json()))
    print("]}")


def _write_csv(pages: Iterable[Page]) -> None:
    rows = csv.writer(sys.stdout)
    rows.writerow(CSV_COLUMNS)
    for page in pages:
        for number, region in enumerate(page.regions, 1):
            place = as_text(page.file), page.number, number, region.layout, region.faces
            rows.writerows(
                (
                    *place,
                    index,
                    glyph.kind,
                    glyph.code,
                    *glyph.box.rounded(),
                    f"{glyph.confidence:.4f}",
                    " ".join(sorted(glyph.marks)),
                )
                for index, glyph in enumerate(region.glyphs, 1)
            )


WRITERS = {"text": _write_text, "json": _write_json, "csv": _write_csv}
