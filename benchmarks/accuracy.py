"""Sign error rates on real pages, how far confidence can be trusted, and whether whole pages' columns are found."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure
from benchmarks.scoring import error_rate
from mdc.geometry import Box, Layout
from mdc.tree import Kind
from recognition.engine.alignment import align
from recognition.engine.reader import Reader
from recognition.training.evaluation import share_accepted
from recognition.training.labelled import UNREAD_SIGN, first_page, known_leaves

TARGETS = (
    ("handcopies/test", "regions", 4), ("handcopies/test", "page", 6), ("handcopies/unseen", "regions", 10),
    ("handcopies/unseen", "page", 15), ("typeset", "regions", 5),
)  # fmt: skip
COLUMNS_ACROSS = {
    "unseen/debuck-III-307a.png": 6,
    "train/jequier-plate-07.jpg": 24,
    "test/jequier-plate-10.jpg": 21,
    "test/jequier-plate-11.jpg": 21,
}


def measure(data: Path) -> Iterator[Figure]:
    for folder, mode, target in TARGETS:
        yield Figure(f"sign error rate, {folder}, {mode}", error_rate(data, data / folder, mode), "%", at_most=target)
    reader = Reader()
    for folder, aim in (("test", 85), ("unseen", None)):
        confidences, correct = zip(*_judged(reader, data / "handcopies" / folder), strict=True)
        yield Figure(
            f"signs accepted at 99% accuracy, {folder}",
            100 * share_accepted(confidences, correct, 0.99),
            "%",
            at_least=aim,
        )
        yield Figure(
            f"mean confidence less accuracy, {folder}", 100 * float(np.mean(confidences) - np.mean(correct)), "points"
        )
    for name, count in COLUMNS_ACROSS.items():
        boxes = [r.box for r in reader.read_page(first_page(data / "handcopies" / name)) if r.layout is Layout.COLUMN]
        yield Figure(f"columns across {name}", _across(boxes), at_most=count, at_least=count)


def _across(columns: list[Box]) -> int:
    """The usual number of columns abreast of a column. Rows of headings, which have fewer or more, are outvoted."""
    return statistics.mode(sum(other.y1 < box.centre[1] < other.y2 for other in columns) for box in columns)


def _judged(reader: Reader, folder: Path) -> Iterator[tuple[float, bool]]:
    """Each sign that is read: its confidence, and whether the truth has that very code in its place."""
    for path in sorted(folder.glob("*.json")):
        page = json.loads(path.read_bytes())
        image = first_page(path.with_name(page["image"]))
        for region in page["regions"]:
            known, glyphs = known_leaves(region["mdc"]), reader.read_region(image, Box(*region["box"])).glyphs
            truth = {glyph: leaf.code for leaf, glyph in zip(known, align(known, glyphs), strict=True)}
            for glyph in glyphs:
                if glyph.kind is Kind.SIGN and truth.get(glyph) != UNREAD_SIGN:
                    yield glyph.confidence, truth.get(glyph) == glyph.code
