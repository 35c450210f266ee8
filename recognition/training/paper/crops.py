"""Labelled crops as the paper takes them, and its augmentation."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.engine.contract import JUNK, PAPER_CROP_SIZE, Bytes, cut
from recognition.training.real import UNSURE
from recognition.training.synthetic.press import TrainingPage

TURN, SHIFT = 15, 0.08  # Degrees, and a share of the side.


@dataclass(frozen=True)
class Crops:
    images: Bytes
    classes: NDArray[np.intp]  # Indexes into `codes`.
    codes: list[str]

    @classmethod
    def of(cls, pages: Sequence[TrainingPage], codes: list[str] | None = None, side: int = PAPER_CROP_SIZE) -> "Crops":
        """Given `codes`, signs of any other are left out."""
        codes = codes or sorted({label.code for page in pages for label in page.labels} - {JUNK, UNSURE})
        signs = [(page, label) for page in pages for label in page.labels if label.code in codes]
        images = [
            cut(page.ink, label.box.scaled(page.quadrat), page.quadrat, side, mirror=label.faces_right)
            for page, label in signs
        ]
        return cls(np.stack(images), np.array([codes.index(label.code) for _, label in signs]), codes)


def augmented(image: Bytes, rng: Random) -> Bytes:
    """Half of the time: turned, shifted, perhaps mirrored, with a band along an edge and a round blot or hole."""
    if rng.random() < 0.5:
        return image
    side = PAPER_CROP_SIZE
    matrix = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(-TURN, TURN), 1)
    matrix[:, 2] = matrix[:, 2] + np.array([rng.uniform(-SHIFT, SHIFT) * side for _ in "xy"])
    changed = cv2.warpAffine(image[:, ::-1] if rng.random() < 0.25 else image, matrix, (side, side))
    if rng.random() < 0.3:
        np.rot90(changed, rng.randrange(4))[: rng.randint(1, 6)] = 255
    if rng.random() < 0.3:
        cv2.circle(
            changed, (rng.randrange(side), rng.randrange(side)), rng.randint(3, 10), rng.choice([0, 255]), cv2.FILLED
        )
    return np.asarray(changed, np.uint8)
