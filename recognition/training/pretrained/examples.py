"""The examples that EpigraphNet learns from: signs lifted off their background, and more of the rare ones."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.engine.contract import Bytes
from recognition.engine.masks import Masker
from recognition.training.synthetic.press import TrainingPage

FEWEST = 50  # Examples of each sign.
TURN, SHEAR = 15, 10  # Degrees.
SCALE, JITTER = 0.1, 0.2


def isolated(masker: Masker, pages: Iterable[TrainingPage]) -> Iterator[tuple[TrainingPage, bool]]:
    """Each sign as a page of its own, and whether its mask was kept."""
    for page in pages:
        boxes = [label.box.scaled(page.quadrat) for label in page.labels]
        for label, (ink, box, is_masked) in zip(
            page.labels, masker.isolated(page.ink, boxes, page.quadrat), strict=True
        ):
            yield replace(page, ink=ink, labels=[replace(label, box=box.scaled(1 / page.quadrat))]), is_masked


def topped_up(classes: NDArray[np.intp], rng: Random) -> list[int]:
    """The index of every example, and then of those to be copied so that each class has FEWEST."""
    sources = list(range(len(classes)))
    for own in (np.flatnonzero(classes == number).tolist() for number in np.unique(classes)):
        sources += (rng.sample(own, len(own)) * FEWEST)[: max(FEWEST - len(own), 0)]
    return sources


def augmented(image: Bytes, rng: Random, *, is_copy: bool) -> Bytes:
    """Turned, with other brightness and contrast. A copy is also sheared and scaled.

    The paper mirrors too. Here every sign has been turned to face left, and that is how its facing is told.
    """
    side = len(image)
    scale, shear = (rng.uniform(1 - SCALE, 1 + SCALE), rng.uniform(-SHEAR, SHEAR)) if is_copy else (1, 0)
    slant = math.tan(math.radians(shear))
    sheared = np.array([[1, slant, -slant * side / 2], [0, 1, 0], [0, 0, 1]])
    matrix = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(-TURN, TURN), scale) @ sheared
    grey = 255 - cv2.warpAffine(image, matrix, (side, side)).astype(np.float32)
    brightness, contrast = (rng.uniform(1 - JITTER, 1 + JITTER) for _ in range(2))
    return np.asarray(255 - np.clip(brightness * (grey.mean() + contrast * (grey - grey.mean())), 0, 255), np.uint8)
