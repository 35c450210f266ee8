"""Deep-MML and CNN-End2End: MobileNetV2 from ImageNet, tuned on pairs or with a weighted softmax."""

from pathlib import Path
from random import Random

import numpy as np
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.engine.contract import EMBEDDING_SIZE, PAPER_CROP_SIZE, Bytes, Floats
from recognition.training.embedding import as_input
from recognition.training.loop import Plateau, fast_precision, fit
from recognition.training.paper.crops import Crops, augmented
from recognition.training.table import unit

BACKBONE = "mobilenetv2_100.ra_in1k"
STEPS, BATCH, RATE = 1_500, 48, 3e-4
MARGIN = 0.5
HIDDEN = 512
VALIDATION_SIZE = 384


class Features(nn.Module):
    """MobileNetV2's feature maps, flattened, through one dense layer."""

    def __init__(self, size: int, *, pretrained: bool) -> None:
        super().__init__()
        self.backbone = timm.create_model(BACKBONE, pretrained=pretrained, num_classes=0, global_pool="")
        self.dense = nn.Linear(self.backbone.num_features * (-(-PAPER_CROP_SIZE // 32)) ** 2, size)
        self.to(memory_format=torch.channels_last)

    def forward(self, ink: Tensor) -> Tensor:
        return self.dense(self.backbone((1 - 2 * ink).repeat(1, 3, 1, 1)).flatten(1)).float()


class Siamese(Features):
    def forward(self, ink: Tensor) -> Tensor:
        return functional.normalize(super().forward(ink))


class Hidden(Features):
    """The layer before the softmax, with a 1 appended so that a class's weights and bias are its prototype."""

    def forward(self, ink: Tensor) -> Tensor:
        return functional.pad(super().forward(ink).relu(), (0, 1), value=1)


def contrastive_loss(first: Tensor, second: Tensor, differ: Tensor) -> Tensor:
    similarity = (first * second).sum(dim=1)
    return torch.where(differ, (similarity - MARGIN).relu(), 1 - similarity).square().mean()


def _run(network: nn.Module, images: list[Bytes]) -> Tensor:
    with fast_precision():
        return torch.cat([network(as_input(images[start : start + BATCH])) for start in range(0, len(images), BATCH)])


def deep_mml(
    training: Crops, validation: Crops, rng: Random, steps: int, checkpoint: Path, *, pretrained: bool = True
) -> tuple[nn.Module, Floats]:
    network = Siamese(EMBEDDING_SIZE, pretrained=pretrained)
    members = [np.flatnonzero(training.classes == index).tolist() for index in range(len(training.codes))]

    def partner(own: int, differs: bool) -> Bytes:
        other = (own + rng.randrange(1, len(members))) % len(members) if differs else own
        return training.images[rng.choice(members[other])]

    def loss_of(images: list[Bytes]) -> Tensor:
        embeddings = _run(network, images)
        return contrastive_loss(embeddings[::2], embeddings[1::2], torch.arange(len(images) // 2) % 2 == 1)

    def loss_at(_: int) -> Tensor:
        classes = rng.choices(range(len(members)), k=BATCH // 2)
        pairs = ((partner(own, False), partner(own, index % 2 == 1)) for index, own in enumerate(classes))
        return loss_of([augmented(image, rng) for pair in pairs for image in pair])

    picked = rng.choices(range(len(validation.classes)), k=VALIDATION_SIZE // 2)
    fixed = [
        image
        for n, i in enumerate(picked)
        for image in (validation.images[i], partner(validation.classes[i], n % 2 == 1))
    ]
    fit(network, loss_at, Plateau(network, steps, RATE, lambda: loss_of(fixed)), checkpoint)
    with torch.no_grad():
        embeddings = _run(network, list(training.images)).numpy()
    return network, unit(np.stack([embeddings[own].mean(axis=0) for own in members]))


def cnn_end2end(
    training: Crops, validation: Crops, rng: Random, steps: int, checkpoint: Path, *, pretrained: bool = True
) -> tuple[nn.Module, Floats]:
    hidden, head = Hidden(HIDDEN, pretrained=pretrained), nn.Linear(HIDDEN + 1, len(training.codes), bias=False)
    network, weights = nn.Sequential(hidden, head), torch.from_numpy(1 / np.bincount(training.classes)).float()

    def loss_of(crops: Crops, picked: list[int], images: list[Bytes]) -> Tensor:
        return functional.cross_entropy(_run(network, images).float(), torch.from_numpy(crops.classes[picked]), weights)

    def loss_at(_: int) -> Tensor:
        picked = rng.choices(range(len(training.classes)), k=BATCH)
        return loss_of(training, picked, [augmented(image, rng) for image in training.images[picked]])

    fixed = rng.choices(range(len(validation.classes)), k=VALIDATION_SIZE)
    fit(
        network,
        loss_at,
        Plateau(network, steps, RATE, lambda: loss_of(validation, fixed, list(validation.images[fixed]))),
        checkpoint,
    )
    return hidden, head.weight.detach().numpy()
