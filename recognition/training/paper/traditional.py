"""Trad-ML: HOG and projections, under a linear SVM. The features are a torch module so that they export to ONNX."""

import math

import numpy as np
import torch
from sklearn.svm import LinearSVC
from torch import Tensor, nn
from torch.nn import functional

from recognition.engine.contract import PAPER_CROP_SIZE, Floats
from recognition.training.embedding import as_input
from recognition.training.paper.crops import Crops

BINS, CELL = 12, 5
PENALTIES = (0.01, 0.1)  # The SVM's C: whichever does better on the validation part.


class Handcrafted(nn.Module):
    """The last feature is 1, so that a class's weights and bias are its prototype."""

    def forward(self, ink: Tensor) -> Tensor:
        image = ink[:, 0]
        parts = [_hog(ink), image.sum(1), image.sum(2), _diagonals(image), _diagonals(image.flip(2))]
        scaled = [part / part.amax(1, keepdim=True).clamp(min=1e-6) for part in parts]
        return functional.pad(torch.cat(scaled, 1), (0, 1), value=1)


def _hog(ink: Tensor) -> Tensor:
    root = functional.pad(ink.sqrt(), (1, 1, 1, 1))
    across, down = root[..., 1:-1, 2:] - root[..., 1:-1, :-2], root[..., 2:, 1:-1] - root[..., :-2, 1:-1]
    bins = ((torch.atan(down / (across + 1e-6)) / math.pi + 0.5) * BINS).floor().clamp(0, BINS - 1)
    votes = (bins == torch.arange(BINS).view(1, BINS, 1, 1)) * (across.square() + down.square()).sqrt()
    return functional.normalize(functional.avg_pool2d(votes, CELL), eps=1e-5).flatten(1)


def _diagonals(image: Tensor) -> Tensor:
    """Read back with rows one shorter, a padded image is sheared, and its diagonals become columns."""
    side = PAPER_CROP_SIZE
    return functional.pad(image, (0, side)).flatten(1)[:, :-side].reshape(-1, side, 2 * side - 1).sum(1)


def trad_ml(training: Crops, validation: Crops, seed: int) -> tuple[nn.Module, Floats]:
    network = Handcrafted()
    seen, unseen = (
        torch.cat(
            [network(as_input(list(batch))) for batch in np.array_split(crops.images, len(crops.images) // 256 + 1)]
        ).numpy()
        for crops in (training, validation)
    )
    machines = (
        LinearSVC(C=c, class_weight="balanced", fit_intercept=False, random_state=seed, tol=1e-2) for c in PENALTIES
    )
    best = max(
        (svm.fit(seen, training.classes) for svm in machines), key=lambda svm: svm.score(unseen, validation.classes)
    )
    weights = best.coef_.astype(np.float32)
    return network, weights if len(weights) > 1 else np.vstack([-weights, weights])
