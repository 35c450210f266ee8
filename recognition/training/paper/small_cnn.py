"""Omar El Sherbiny's CNN for carved signs: a flatten head, square-root class weights and light augmentation.

His article gives three blocks and 2.1 million parameters, which these widths make. The rates are Medu's choices.
"""

from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.engine.contract import FRANKEN_CROP, Bytes, Floats
from recognition.training.embedding import as_input
from recognition.training.loop import Plateau, fast_precision, fit
from recognition.training.networks import Conv
from recognition.training.paper.crops import Crops

STEPS, BATCH, RATE = 2_200, 64, 1e-3  # The article's 54 epochs, on its 2,571 crops.
HIDDEN = 256
TURN, SHIFT, ZOOM = 8, 0.05, 0.08  # Degrees, and shares of a side.


class Patient(Plateau):
    EVERY, PATIENCE, SLOWING = 80, 10, 0.7


class Hidden(nn.Sequential):
    """All but the softmax, with a 1 appended so that a class's weights and bias are its prototype."""

    def __init__(self) -> None:
        height, width = FRANKEN_CROP
        blocks = (
            nn.Sequential(Conv(inputs, outputs), Conv(outputs, outputs), nn.MaxPool2d(2))
            for inputs, outputs in ((1, 32), (32, 64), (64, 128))
        )
        super().__init__(
            *blocks, nn.Flatten(), nn.Dropout(0.25), nn.Linear(128 * (height // 8) * (width // 8), HIDDEN),
            nn.BatchNorm1d(HIDDEN), nn.ReLU(), nn.Dropout(0.4), nn.ConstantPad1d((0, 1), 1),
        )  # fmt: skip


def small_cnn(
    training: Crops, validation: Crops, rng: Random, steps: int, checkpoint: Path
) -> tuple[nn.Module, Floats]:
    hidden, head = Hidden(), nn.Linear(HIDDEN + 1, len(training.codes), bias=False)
    network, weights = nn.Sequential(hidden, head), torch.from_numpy(np.bincount(training.classes) ** -0.5).float()

    def logits(images: list[Bytes]) -> Tensor:
        with fast_precision():
            return network(as_input(images)).float()

    def loss_at(_: int) -> Tensor:
        picked = rng.choices(range(len(training.classes)), k=BATCH)
        said = logits([_augmented(image, rng) for image in training.images[picked]])
        return functional.cross_entropy(said, torch.from_numpy(training.classes[picked]), weights)

    def errors() -> Tensor:
        batches = np.array_split(validation.images, len(validation.images) // BATCH + 1)
        said = torch.cat([logits(list(batch)).argmax(dim=1) for batch in batches])
        return (said != torch.from_numpy(validation.classes)).sum()

    fit(network, loss_at, Patient(network, steps, RATE, errors), checkpoint)
    return hidden, head.weight.detach().numpy()


def _augmented(image: Bytes, rng: Random) -> Bytes:
    """What is turned into view is filled with the background, as the article's white is."""
    height, width = image.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-TURN, TURN), 1 + rng.uniform(-ZOOM, ZOOM))
    matrix[:, 2] = matrix[:, 2] + np.array([rng.uniform(-SHIFT, SHIFT) * side for side in (width, height)])
    return np.asarray(cv2.warpAffine(image, matrix, (width, height), borderValue=[float(np.median(image))]), np.uint8)
