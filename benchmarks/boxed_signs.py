"""The sets that are images with a table of labelled boxes: `hieratic` and `cuneiform`. Both are only for measuring."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from mdc.geometry import Box
from recognition.engine.contract import INK_QUADRAT, Bytes, resized
from recognition.engine.ink import grey
from recognition.training.labelled import first_page
from recognition.training.synthetic.press import TrainingPage
from recognition.training.synthetic.sheet import Label, blank_areas


def pages(folder: Path, ink_of: Callable[[Bytes, float], Bytes], *, faces_right: bool) -> Iterator[TrainingPage]:
    """The larger signs of an image are taken to be a quadrat long."""
    rows = defaultdict(list)
    with (folder / "signs.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            rows[row["image"]].append((row["label"], Box(*(int(row[edge]) for edge in Box._fields))))
    for image, signs in rows.items():
        quadrat = float(np.quantile([max(box.width, box.height) for _, box in signs], 0.8))
        ink = ink_of(resized(grey(first_page(folder / image)), INK_QUADRAT / quadrat), INK_QUADRAT)
        labels = [Label(code, box.scaled(1 / quadrat), faces_right) for code, box in signs]
        yield TrainingPage(ink, labels, blank_areas(0, 0))
