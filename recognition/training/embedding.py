"""Trains the embedder by metric learning: each sign is drawn towards its class's proxy on the unit sphere."""

import math
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mdc.geometry import Box
from recognition.engine.contract import CROP_SIZE, EMBEDDING_SIZE, JUNK, NAME, NOTE, Bytes, Floats, crop
from recognition.engine.folders import EMBEDDER_FILE
from recognition.training.loop import Trapezoid, export, fast_precision, fit
from recognition.training.networks import Embedder
from recognition.training.pool import Pool
from recognition.training.quantising import quantise
from recognition.training.regime import Regime
from recognition.training.synthetic.press import TrainingPage
from recognition.training.synthetic.sheet import Label
from recognition.training.thawing import thaw

FROM_NOTHING = Regime(batch=384, rate=3e-3, real_share=0.1, first_pages=400)
JUNK_SHARE = 0.06
SHARPNESS, MARGIN = 24.0, 0.08  # On cosines.
EDGE_ERROR = 0.025  # Quadrats: how far off the detector's boxes are.


class WithProxies(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.embedder = Embedder()
        self.proxies = nn.Parameter(torch.randn(classes, EMBEDDING_SIZE) * 0.1)


def train(
    pool: Pool, classes: Sequence[str], steps: int, checkpoint: Path, regime: Regime = FROM_NOTHING
) -> WithProxies:
    network, index = WithProxies(len(classes)), {code: i for i, code in enumerate(classes)}
    pool.renew(min(regime.first_pages, steps))
    samples, seen = _samples(pool, index, regime), torch.ones(len(classes))

    def loss_at(step: int) -> Tensor:
        pool.renew(step % regime.steps_to_a_page == 1)
        crops, codes = zip(*(next(samples) for _ in range(regime.batch)), strict=True)
        truth = torch.tensor([index[code] for code in codes])
        seen.add_(torch.bincount(truth, minlength=len(classes)))
        batch = regime.vary(as_input(crops))
        with fast_precision():
            embeddings = network.embedder(batch)
        cosines = embeddings.float() @ functional.normalize(network.proxies).T
        # With the classes' frequencies added here, the cosines need not carry them, and the reader adds its own.
        logits = SHARPNESS * (cosines - MARGIN * functional.one_hot(truth, len(classes))) + seen.log()
        return functional.cross_entropy(logits, truth)

    if regime.start:
        thaw(network.embedder, regime.start.folder / EMBEDDER_FILE, as_input([next(samples)[0] for _ in range(512)]))
        known = regime.start.table
        for code in index.keys() & known.index.keys():
            network.proxies.data[index[code]] = torch.from_numpy(known.prototypes[0, known.index[code]])
    fit(network, loss_at, Trapezoid(network, steps, regime.rate), checkpoint)
    return network


def save(embedder: Embedder, examples: Iterator[Floats], path: Path) -> None:
    """Quantised, with ranges that suit the examples."""
    with TemporaryDirectory() as folder:
        export(embedder, torch.zeros(2, 1, CROP_SIZE, CROP_SIZE), (0,), Path(folder, path.name))
        quantise(Path(folder, path.name), examples, path)


def examples(pool: Pool, classes: Sequence[str], regime: Regime = FROM_NOTHING) -> Iterator[Floats]:
    """A few batches like those that the network trained on."""
    samples = _samples(pool, set(classes), regime)
    return (as_input([next(samples)[0] for _ in range(64)]).numpy() for _ in range(32))


def as_input(crops: Sequence[Bytes]) -> Tensor:
    return (torch.from_numpy(np.stack(crops))[:, None] / 255).contiguous(memory_format=torch.channels_last)


def _samples(pool: Pool, classes: Container[str], regime: Regime) -> Iterator[tuple[Bytes, str]]:
    rng = pool.rng
    real = [(page, label) for page in pool.real for label in page.labels if label.code in classes]
    counts = Counter((label.hand, label.code) for _, label in real)
    real_weights = np.cumsum([counts[label.hand, label.code] ** -0.6 for _, label in real]).tolist()
    met: Counter[str] = Counter()
    drawn = 0
    while True:
        page = rng.choice(pool.generated)
        if not page.labels or (label := rng.choice(page.labels)).code not in classes:
            continue
        met[label.code] += 1
        drawn += 1
        # A class that makes up over 1% of the signs is thinned out.
        if rng.random() > math.sqrt(0.01 * drawn / met[label.code]):
            continue
        if real and rng.random() < regime.real_share:
            ((page, label),) = rng.choices(real, cum_weights=real_weights)
        if rng.random() >= JUNK_SHARE or JUNK not in classes:
            yield _distorted(page, label.box, label, rng, regime.unrest), label.code
        elif box := _junk_box(page, label, rng):
            yield _distorted(page, box, label, rng, regime.unrest), JUNK


def _distorted(page: TrainingPage, box: Box, label: Label, rng: Random, unrest: float) -> Bytes:
    gauss = rng.gauss
    x1, y1, x2, y2 = (edge + gauss(0, EDGE_ERROR * unrest) for edge in box)
    tilt = gauss(0, 0.035 * unrest)
    turn = np.array([[1, -tilt + gauss(0, 0.035 * unrest)], [tilt, 1]], np.float32)
    mirror = rng.random() < 0.5 if label.code in (NAME, NOTE, JUNK) else label.faces_right
    return crop(
        page.ink,
        Box(x1, y1, x2, y2).scaled(page.quadrat),
        page.quadrat * math.exp(gauss(0, 0.14)),
        mirror=mirror,
        turn=turn,
    )


def _junk_box(page: TrainingPage, label: Label, rng: Random) -> Box | None:
    """A box that a detector might wrongly offer: part of a sign, two signs, or none."""
    box, choice = label.box, rng.random()
    if choice < 0.35 and label.code != NOTE:
        near = [other for other in page.labels if other.code != label.code and other.box.overlap(box.grown(0.2))]
        box = Box.around([box, rng.choice(near).box]) if near else box
    elif choice < 0.7 and label.code != NOTE and max(box.width, box.height) > 0.7:
        cut, (x1, y1, x2, y2) = rng.uniform(0.25, 0.55), box
        across = [Box(x1, y1, x1 + cut * box.width, y2), Box(x2 - cut * box.width, y1, x2, y2)]
        down = [Box(x1, y1, x2, y1 + cut * box.height), Box(x1, y2 - cut * box.height, x2, y2)]
        box = rng.choice(across if box.width > box.height else down)
    elif page.known is None:
        box = box.moved(rng.uniform(-1, 1), rng.uniform(-1, 1))
    is_sign = any(other.box.grown(0.04).iou(box.grown(0.04)) > 0.6 for other in page.labels)
    return None if is_sign or max(box.width, box.height) > 1.7 else box
