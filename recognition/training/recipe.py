"""Trains Medu's own model from fonts, texts and real pages: the two networks side by side, then the table."""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from recognition.engine.contract import JUNK, NAME, NOTE, REPEATS, Floats
from recognition.engine.folders import DETECTOR_FILE, EMBEDDER_FILE, TABLE_FILE
from recognition.engine.model import Model
from recognition.training import calibration, detection, embedding, real, table, texts
from recognition.training.loop import on_one_core
from recognition.training.methods import note_pages_seen
from recognition.training.pool import Pool
from recognition.training.synthetic.hands import Style
from recognition.training.synthetic.press import Press, TrainingPage, sign_fonts

log = logging.getLogger(__name__)

DETECTOR_STEPS, EMBEDDER_STEPS = 20_000, 9_000
POOL_SIZE = 4_000  # Pages.
SPECIMENS = 12  # Of each sign in each style, for its prototypes.


@dataclass(frozen=True)
class Recipe:
    """`effort` scales the number of steps."""

    data: Path
    lettering: tuple[Path, ...]
    output: Path
    seed: int
    effort: float

    @property
    def checkpoints(self) -> Path:
        return self.output / "checkpoints"

    @cached_property
    def texts(self) -> list[texts.Source]:
        return texts.load(self.data / "texts")

    @cached_property
    def real(self) -> real.RealPages:
        return real.load(self.data)

    @cached_property
    def press(self) -> Press:
        return Press(sign_fonts(self.data), self.lettering, self.texts, real.exemplars(self.real.training))

    @property
    def classes(self) -> list[str]:
        return [*(code for code in self.press.codes if code not in REPEATS), NAME, NOTE, JUNK]

    def start(self, offset: int) -> Pool:
        """Make this process a seeded one on one core, and give it its pages."""
        logging.basicConfig(level=logging.WARNING, format="%(message)s")
        logging.getLogger("recognition").setLevel(logging.INFO)
        on_one_core(self.seed + offset)
        return Pool(self.press, self.real.training, self.seed + offset, POOL_SIZE)


def train(recipe: Recipe) -> None:
    recipe.checkpoints.mkdir(parents=True, exist_ok=True)
    # glibc would hand each large tensor back to the system and fault it in again, at every step.
    os.environ |= dict.fromkeys(["MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"], str(2**32))
    os.environ["OMP_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        for running in [processes.submit(part, recipe) for part in (train_detector, train_embedder)]:
            running.result()


def train_detector(recipe: Recipe) -> None:
    network = detection.train(
        recipe.start(0), round(DETECTOR_STEPS * recipe.effort), recipe.checkpoints / "detector.pt"
    )
    detection.save(network, recipe.output / DETECTOR_FILE)


def train_embedder(recipe: Recipe) -> None:
    pool, steps = recipe.start(1), round(EMBEDDER_STEPS * recipe.effort)
    network = embedding.train(pool, recipe.classes, steps, recipe.checkpoints / "embedder.pt")
    embedding.save(network.embedder, embedding.examples(pool, recipe.classes), recipe.output / EMBEDDER_FILE)
    build_table(recipe, table.unit(network.proxies.detach().numpy()))


def build_table(recipe: Recipe, proxies: Floats) -> None:
    model = Model(recipe.output)
    prototypes = {code: [proxy] for code, proxy in zip(recipe.classes, proxies, strict=True)}
    # No class is trained for a repeated sign, but a box that a person draws may hold one.
    for (code, _), centroid in table.centroids(model, _specimens(recipe.press)).items():
        prototypes.setdefault(code, []).append(centroid)
    prototypes |= {code: [table.unit(np.mean(own, axis=0))] for code, own in prototypes.items()}
    signs = table.sign_table(prototypes, recipe.texts, embedding.SHARPNESS)
    calibration.calibrated(signs, model, recipe.real.held_back).save(recipe.output / TABLE_FILE)
    note_pages_seen(recipe.output, recipe.real.names)


def _specimens(press: Press) -> Iterator[TrainingPage]:
    return (press.specimens(code, style, SPECIMENS) for code in press.codes if code in REPEATS for style in Style)
