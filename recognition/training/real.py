"""Real pages with model-labelled boxes. The labels are kept here; the images come from a data folder."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import INK_QUADRAT, JUNK, Bytes, resized
from recognition.engine.ink import grey, ink_of
from recognition.training.synthetic.hands import Exemplar
from recognition.training.synthetic.press import Exemplars, TrainingPage
from recognition.training.synthetic.sheet import AREA_QUADRAT, QUADRAT, Label, blank_areas
from scans.files import open_document

LABELS = Path(__file__).with_name("labels")
HELD_BACK = ", held back"  # Ends the name of a page, or of part of one.
UNSURE = "?"  # A box about which nothing is claimed.
AROUND_A_SIGN = 0.12  # Quadrats. On a page that is not labelled throughout, nothing else is centred this near.


@dataclass(frozen=True)
class RealPages:
    names: list[str]  # Of those for training.
    training: list[TrainingPage]
    held_back: list[TrainingPage]  # For calibrating and choosing settings; no network learns from them.


def load(data: Path) -> RealPages:
    pages = {name: page for name, (page,) in by_page(data).items()}
    names = [name for name in pages if not name.endswith(HELD_BACK)]
    return RealPages(names, [pages.pop(name) for name in names], list(pages.values()))


def by_page(data: Path) -> dict[str, list[TrainingPage]]:
    pages = {}
    for page in _rows(LABELS / "pages.csv"):
        with open_document(data / page["image"]) as document:
            scan = np.rot90(grey(document.page(0)), int(page["quarter_turns"]))
        quadrat = float(page["quadrat"])
        ink = ink_of(resized(np.ascontiguousarray(scan), INK_QUADRAT / quadrat), INK_QUADRAT)
        name = Path(page["image"]).stem
        rows = list(_rows(LABELS / f"{name}.csv"))
        for part, suffix in (("train", ""), ("held", HELD_BACK)):
            labelled = [
                Label(
                    row["code"] if row["part"] == part else UNSURE,
                    Box(*(int(row[edge]) / quadrat for edge in Box._fields)), row["faces"] == "right", page["hand"],
                )
                for row in rows
            ]  # fmt: skip
            if any(label.code != UNSURE for label in labelled):
                pages[name + suffix] = [_page(ink, labelled, is_complete=page["complete"] == "yes")]
    return pages


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)


def _page(ink: Bytes, labels: list[Label], *, is_complete: bool) -> TrainingPage:
    areas = blank_areas(ink.shape[1] / INK_QUADRAT, ink.shape[0] / INK_QUADRAT)
    known = np.full_like(areas, is_complete)
    for label in sorted(labels, key=lambda label: label.code == UNSURE):
        x1, y1, x2, y2 = label.box.grown(AROUND_A_SIGN * (label.code != UNSURE)).scaled(AREA_QUADRAT).rounded()
        cv2.rectangle(known, (x1, y1), (x2, y2), int(label.code != UNSURE), cv2.FILLED)
    return TrainingPage(ink, [label for label in labels if label.code != UNSURE], areas, known)


def exemplars(pages: Iterable[TrainingPage]) -> Exemplars:
    """The signs that can be lifted off their pages clean, to be set into generated ones."""
    found: dict[str, dict[str, list[Exemplar]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        for label in page.labels:
            if label.code != JUNK and (ink := _lifted(page, label)) is not None:
                sized = resized(ink[:, ::-1] if label.faces_right else ink, QUADRAT / INK_QUADRAT)
                found[label.hand][label.code].append(Exemplar(sized, (label.box.width, label.box.height)))
    return {hand: dict(signs) for hand, signs in found.items()}


def _lifted(page: TrainingPage, label: Label) -> Bytes | None:
    """The blots in the box, less those that are its neighbours'. None if they do not come apart."""
    margin = 5
    x1, y1, x2, y2 = label.box.scaled(INK_QUADRAT).grown(margin).rounded()
    patch = page.ink[max(y1, 0) : y2, max(x1, 0) : x2]
    own = Box(0, 0, *patch.shape[::-1]).grown(-margin)
    others = [
        other.box.scaled(INK_QUADRAT).moved(-x1, -y1)
        for other in page.labels
        if other is not label and other.box.overlap(label.box)
    ]
    _, blots, stats, _ = cv2.connectedComponentsWithStats((patch > 110).view(np.uint8))
    boxes = {n: Box(x, y, x + w, y + h) for n, (x, y, w, h, _) in enumerate(stats.tolist()) if n}
    kept = [
        n
        for n, box in boxes.items()
        if box.overlap(own) > 0.6 * box.area and all(box.iou(other) < max(box.iou(own), 0.3) for other in others)
    ]
    if not kept or Box.around(boxes[n] for n in kept).iou(own) < 0.6:
        return None
    if any(other.overlap(own) > 0.7 * other.area for other in others) and len(kept) == len(boxes):
        return None
    clean = patch * cv2.dilate(np.isin(blots, kept).view(np.uint8), np.ones((3, 3), np.uint8))
    return np.ascontiguousarray(clean[margin - 1 : 1 - margin, margin - 1 : 1 - margin])
