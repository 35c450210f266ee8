"""Trains the detector: signs' centres and boxes, facing, scale, and the areas around the signs."""

import math
from pathlib import Path
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mdc.geometry import Box
from mdc.insertions import WRAPPING
from recognition.engine.contract import (
    CHANNELS,
    DETECTOR_QUADRAT,
    DETECTOR_STRIDE,
    INK_QUADRAT,
    JUNK,
    NAME,
    NOTE,
    Area,
    Channel,
    Floats,
)
from recognition.engine.folders import DETECTOR_FILE
from recognition.training.loop import Trapezoid, export, fast_precision, fit
from recognition.training.networks import Detector
from recognition.training.pool import Pool
from recognition.training.regime import Regime
from recognition.training.synthetic.press import TrainingPage
from recognition.training.synthetic.sheet import AREA_QUADRAT
from recognition.training.thawing import thaw

PATCH = 256
CELLS = PATCH // DETECTOR_STRIDE
FROM_NOTHING = Regime(batch=6, rate=4e-3, real_share=0.2, first_pages=150)
_CELL_CENTRES = (np.arange(CELLS, dtype=np.float32) + 0.5) * DETECTOR_STRIDE


def train(pool: Pool, steps: int, checkpoint: Path, regime: Regime = FROM_NOTHING) -> Detector:
    network, rng = Detector(), pool.rng
    pool.renew(min(regime.first_pages, steps))

    def batch() -> list[Tensor]:
        are_real = [bool(pool.real) and rng.random() < regime.real_share for _ in range(regime.batch)]
        patches = (
            patch(
                rng.choice(pool.real if real else pool.generated), rng, regime.mirrored if real else 0.1, regime.unrest
            )
            for real in are_real
        )
        ink, *truth = (torch.from_numpy(np.stack(part)) for part in zip(*patches, strict=True))
        return [regime.vary(ink.contiguous(memory_format=torch.channels_last)), *truth]

    def loss_at(step: int) -> Tensor:
        pool.renew(step % regime.steps_to_a_page == 1)
        ink, targets, weights = batch()
        with fast_precision():
            outputs = network(ink)
        return loss(outputs.float().contiguous(), targets, weights)

    if regime.start:
        thaw(network, regime.start.folder / DETECTOR_FILE, torch.cat([batch()[0] for _ in range(4)]))
    fit(network, loss_at, Trapezoid(network, steps, regime.rate), checkpoint)
    return network


def save(network: Detector, path: Path) -> None:
    export(network, torch.zeros(1, 1, PATCH, PATCH), (2, 3), path)


def patch(page: TrainingPage, rng: Random, mirrored: float, unrest: float) -> tuple[Floats, Floats, Floats]:
    """A random piece of the page, what the detector should say of each cell, and how much that counts."""
    # Now and then the scale is far off, so that the detector learns to say by how much.
    zoom = math.exp(rng.uniform(-0.95, 1.0) if rng.random() < 0.16 else rng.gauss(0, 0.13))
    quadrat, turn = DETECTOR_QUADRAT * zoom, rng.gauss(0, 0.015 * unrest)
    mirror = rng.random() < mirrored
    stretch = math.exp(rng.gauss(0, 0.05 * unrest))
    linear = np.array([[-stretch if mirror else stretch, -turn], [turn, 1 / stretch]]) * quadrat
    centre = np.array(rng.choice(page.labels).box.centre if page.labels else (7, 7)) + [rng.gauss(0, 1.2) for _ in "xy"]
    shift = PATCH / 2 - linear @ centre

    def warped(image: np.ndarray, source_quadrat: int, stride: int, flags: int) -> np.ndarray:
        scale = linear / source_quadrat / stride
        matrix = np.column_stack([scale, shift / stride + scale @ (0.5, 0.5) - 0.5])
        return cv2.warpAffine(image, matrix, (PATCH // stride, PATCH // stride), flags=flags)

    source = page.ink if zoom > 0.7 else cv2.blur(page.ink, (3, 3))
    ink = warped(source, INK_QUADRAT, 1, cv2.INTER_LINEAR)[None] * np.float32(1 / 255)
    targets, weights = np.zeros((2, CHANNELS, CELLS, CELLS), np.float32)
    areas = warped(page.areas, AREA_QUADRAT, DETECTOR_STRIDE, cv2.INTER_NEAREST)
    known = 1 if page.known is None else warped(page.known, AREA_QUADRAT, DETECTOR_STRIDE, cv2.INTER_NEAREST)
    weights[: Channel.EDGES] = known
    targets[Channel.AREAS :] = [areas >> area & 1 for area in Area]
    weights[Channel.AREAS :] = page.known is None  # Labels of real pages say nothing of areas.
    targets[Channel.LOG_QUADRAT] = math.log(zoom)
    reach = Box(*centre, *centre).grown(PATCH / quadrat * 0.6)
    for label in sorted(
        (label for label in page.labels if reach.overlap(label.box)), key=lambda label: -label.box.area
    ):
        x, y = (linear @ label.box.centre + shift).tolist()
        if label.code not in (NOTE, JUNK) and 0 <= x < PATCH and 0 <= y < PATCH:
            dx, dy = label.box.width * quadrat * stretch / 2, label.box.height * quadrat / stretch / 2
            _mark_sign(targets, weights, Box(x - dx, y - dy, x + dx, y + dy), label.code, label.faces_right != mirror)
    return ink, targets, weights


def _mark_sign(targets: Floats, weights: Floats, box: Box, code: str, faces_right: bool) -> None:
    """A bell around the sign's centre; under it, each cell learns the box, the facing and the scale."""
    x, y = box.centre
    column, row = int(x / DETECTOR_STRIDE), int(y / DETECTOR_STRIDE)
    across, down = slice(max(column - 3, 0), column + 4), slice(max(row - 3, 0), row + 4)
    xs, ys = _CELL_CENTRES[across][None], _CELL_CENTRES[down][:, None]
    bell = np.exp(-0.5 * (((xs - x) / max(box.width * 0.11, 2)) ** 2 + ((ys - y) / max(box.height * 0.11, 2)) ** 2))
    bell /= bell.max()
    centre, edges = (
        (Channel.WRAPPING_CENTRE, Channel.WRAPPING_EDGES) if code in WRAPPING else (Channel.CENTRE, Channel.EDGES)
    )
    mine = bell > np.maximum(targets[centre, down, across], 0.1)
    np.maximum(targets[centre, down, across], bell, out=targets[centre, down, across])
    weights[centre, down, across][mine] = 1
    share = (bell / bell.sum())[mine]
    for index, distance in enumerate(np.broadcast_arrays(xs - box.x1, ys - box.y1, box.x2 - xs, box.y2 - ys)):
        targets[edges + index, down, across][mine] = distance[mine] / DETECTOR_QUADRAT
        weights[edges + index, down, across][mine] = share
    targets[Channel.FACES_RIGHT, down, across][mine] = faces_right
    weights[Channel.FACES_RIGHT, down, across][mine] = share * (code != NAME)
    weights[Channel.LOG_QUADRAT, down, across][mine] = share


def loss(outputs: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    def part(start: int, end: int) -> tuple[Tensor, Tensor, Tensor]:
        return outputs[:, start:end], targets[:, start:end], weights[:, start:end]

    signs = weights[:, Channel.LOG_QUADRAT].sum().clamp(min=20)
    # Quality focal loss: the score learns the bell itself, so a peak's height reads as a probability.
    logits, bells, known = part(Channel.CENTRE, Channel.EDGES)
    cross_entropy = functional.binary_cross_entropy_with_logits(logits, bells, known, reduction="none")
    centres = (cross_entropy * (logits.sigmoid() - bells).square()).sum()
    said, true, weight = part(Channel.EDGES, Channel.FACES_RIGHT)
    boxes = ((said - true).abs() * weight).sum()
    facing = functional.binary_cross_entropy_with_logits(
        *part(Channel.FACES_RIGHT, Channel.LOG_QUADRAT), reduction="sum"
    )
    said, true, weight = part(Channel.LOG_QUADRAT, Channel.AREAS)
    scale = ((said - true).abs() * weight).sum()
    areas = functional.binary_cross_entropy_with_logits(*part(Channel.AREAS, CHANNELS))
    return (1.5 * centres + 2 * boxes + 0.3 * facing + 0.6 * scale) / signs + 6 * areas
