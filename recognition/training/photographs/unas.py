"""Morris Franken's labelled photographs of the pyramid of Unas, and the two ways that they are split."""

import csv
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import FRANKEN_QUADRAT, INK_QUADRAT, Area, Bytes, resized
from recognition.engine.ink import grey
from recognition.engine.relief import STONE, relief_of
from recognition.training.real import HELD_BACK, UNSURE
from recognition.training.synthetic.pages import AXIS_REACH
from recognition.training.synthetic.press import TrainingPage
from recognition.training.synthetic.sheet import Label, blank_areas, mark_area
from scans.files import Pixels, open_document

FOLDER, TABLE = "unas-photographs", "signs.csv"
QUADRAT = FRANKEN_QUADRAT  # Pixels, in every photograph.
TRAINING, VALIDATION, TEST = (3, 5, 9, 20, 21, 22, 39), (23,), (7, 41)  # Piankoff's plates.
KING = ["E34", "N35", "M17", "S29"]  # The rings have no boxes, but this name always stands in one.


@dataclass(frozen=True)
class Sign:
    """Every sign faces right. `box` is in the photograph's pixels."""

    photograph: int
    crop: str
    code: str  # UNSURE where Franken has UNKNOWN.
    box: Box
    split59: str  # "train", "val", "test", or nothing for a sign with fewer than ten examples.


def signs(folder: Path) -> list[Sign]:
    """Column by column from the left, and in reading order within each."""
    with (folder / TABLE).open(encoding="utf-8", newline="") as file:
        return [
            Sign(
                int(row["crop"][:2]), row["crop"], UNSURE if row["label"] == "UNKNOWN" else row["label"],
                Box(*(int(row[edge]) for edge in Box._fields)), row["split59"],
            )
            for row in csv.DictReader(file)
        ]  # fmt: skip


def name(number: int) -> str:
    return f"egyptianTexts{number}"


def photograph(folder: Path, number: int) -> Pixels:
    with open_document(folder / f"{name(number)}.jpg") as document:
        return document.page(0)


def columns(folder: Path, number: int) -> list[list[Sign]]:
    own = [sign for sign in signs(folder) if sign.photograph == number]
    starts = [at + 1 for at, (a, b) in enumerate(pairwise(own)) if b.box.y1 < a.box.y1 - 4 * QUADRAT]
    return [own[start:end] for start, end in pairwise([0, *starts, len(own)])]


def wall(folder: Path, number: int) -> TrainingPage:
    """A whole photograph, with the axes of its columns and its cartouches marked from the signs' boxes."""
    relief = relief_of(resized(grey(photograph(folder, number)), INK_QUADRAT / QUADRAT), INK_QUADRAT)
    areas, labels = blank_areas(relief.shape[1] / INK_QUADRAT, relief.shape[0] / INK_QUADRAT), []
    for column in columns(folder, number):
        own = [Label(sign.code, sign.box.scaled(1 / QUADRAT), faces_right=True) for sign in column]
        labels += own
        for box in _axis([label.box for label in own]):
            mark_area(areas, Area.COLUMN_AXIS, box)
        for box in _rings(own):
            mark_area(areas, Area.ENCLOSURE, box)
    return TrainingPage(relief, labels, areas)


def by_page(folder: Path) -> dict[str, list[TrainingPage]]:
    return {
        name(number) + HELD_BACK * (number in TEST): [wall(folder, number)] for number in TRAINING + VALIDATION + TEST
    }


def crops(folder: Path, part: str) -> list[TrainingPage]:
    """Franken's own 50x75 crops of one part of split59, each a page with one sign in its middle."""
    with zipfile.ZipFile(folder / "crops.zip") as archive:
        return [
            _crop(np.asarray(cv2.imdecode(np.frombuffer(archive.read(sign.crop), np.uint8), 0), np.uint8), sign)
            for sign in signs(folder)
            if sign.split59 == part
        ]


def _crop(image: Bytes, sign: Sign) -> TrainingPage:
    """Franken shrank only the signs that did not fit."""
    height, width = image.shape
    quadrat = QUADRAT * min(1, width / sign.box.width, height / sign.box.height)
    x, y = sign.box.scaled(1 / QUADRAT).centre
    relief = np.pad(relief_of(image, quadrat), QUADRAT // 4, constant_values=STONE)
    box = sign.box.scaled(1 / QUADRAT).moved(relief.shape[1] / 2 / quadrat - x, relief.shape[0] / 2 / quadrat - y)
    return TrainingPage(relief, [Label(sign.code, box, faces_right=True)], blank_areas(0, 0), quadrat=quadrat)


def _axis(boxes: list[Box]) -> Iterator[Box]:
    """Short stretches of the straight line that best fits the wide signs' centres."""
    across, down = np.array([box.centre for box in boxes]).T
    line = np.poly1d(np.polyfit(down, across, 1, w=[box.width**2 for box in boxes]))
    extent = Box.around(boxes)
    for top, bottom in pairwise(np.linspace(extent.y1, extent.y2, 20).tolist()):
        yield Box(line(top) - AXIS_REACH, top, line(top) + AXIS_REACH, bottom)


def _rings(column: list[Label]) -> Iterator[Box]:
    """One sign of the name may be unread, and the two that stand side by side may be listed either way round."""
    for start in range(len(column) - len(KING) + 1):
        name = column[start : start + len(KING)]
        if name[0].code == KING[0] and len({label.code for label in name} & set(KING)) >= len(KING) - 1:
            x1, y1, x2, y2 = Box.around(label.box for label in name)
            yield Box(x1, y1 - 0.06, x2, y2 + 0.06)
