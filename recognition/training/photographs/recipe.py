"""Teaches the facsimile model's networks to read carved signs, from real walls and simulated ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from recognition.engine.contract import JUNK, REPEATS, Floats, Source
from recognition.engine.folders import DETECTOR_FILE, EMBEDDER_FILE, TABLE_FILE
from recognition.engine.model import Model
from recognition.training import detection, embedding, table, texts
from recognition.training.calibration import calibrated
from recognition.training.loop import on_one_core
from recognition.training.methods import Run, note_pages_seen, note_source
from recognition.training.photographs import unas
from recognition.training.photographs.walls import Mason
from recognition.training.photographs.weathering import recarved, relit
from recognition.training.pool import Pool
from recognition.training.real import UNSURE
from recognition.training.regime import Regime
from recognition.training.synthetic.press import TrainingPage, sign_fonts

DETECTOR_STEPS, EMBEDDER_STEPS, CROPS_STEPS = 3_500, 2_000, 1_000
DETECTOR = Regime(
    batch=4, rate=2e-3, real_share=0.6, first_pages=60, steps_to_a_page=10, start=Model(), vary=relit,
    mirrored=0.5, unrest=1.5
)  # fmt: skip
EMBEDDER = Regime(
    batch=256, rate=1.5e-3, real_share=0.4, first_pages=200, steps_to_a_page=3, start=Model(), vary=recarved, unrest=1.4
)  # fmt: skip
CROPS = replace(EMBEDDER, batch=192, real_share=0.8, first_pages=60, steps_to_a_page=12)
POOL_SIZE = 2_000  # Walls.
WALL_SHARE = 0.7  # Of the weight of the texts, for the real walls' own. The rest keeps other signs possible.


@dataclass(frozen=True)
class Recipe(Run):
    data: Path = field(kw_only=True)

    @property
    def folder(self) -> Path:
        return self.data / unas.FOLDER

    @cached_property
    def walls(self) -> list[TrainingPage]:
        return [unas.wall(self.folder, number) for number in unas.TRAINING]

    @cached_property
    def texts(self) -> list[texts.Source]:
        """No edition of the Pyramid Texts is among them, as it would hold the text of the test photographs."""
        columns = [[s.code for s in column] for n in unas.TRAINING for column in unas.columns(self.folder, n)]
        return [texts.Source(WALL_SHARE, columns), texts.Source(1 - WALL_SHARE, texts.later_texts(self.data / "texts"))]

    @cached_property
    def mason(self) -> Mason:
        return Mason(sign_fonts(self.data), [], self.texts, {})

    @property
    def classes(self) -> list[str]:
        drawn = [code for code in self.mason.codes if code not in REPEATS]
        return [*drawn, *sorted(_codes(self.walls).difference(drawn)), JUNK]

    def start(self, mason: Mason, real: Sequence[TrainingPage]) -> Pool:
        (self.output / "checkpoints").mkdir(parents=True, exist_ok=True)
        note_source(self.output, Source.PHOTO)
        on_one_core(self.seed)
        return Pool(mason, real, self.seed, POOL_SIZE)


def train(recipe: Recipe) -> None:
    """The shipped model."""
    train_detector(recipe)
    train_embedder(recipe)


def train_detector(recipe: Recipe) -> None:
    pool, checkpoint = recipe.start(recipe.mason, recipe.walls), recipe.output / "checkpoints" / "detector.pt"
    detection.save(
        detection.train(pool, recipe.steps(DETECTOR_STEPS), checkpoint, DETECTOR), recipe.output / DETECTOR_FILE
    )


def train_embedder(recipe: Recipe) -> None:
    proxies = _embedder(recipe, recipe.start(recipe.mason, recipe.walls), recipe.classes, EMBEDDER_STEPS, EMBEDDER)
    signs = table.sign_table(
        {code: [proxy] for code, proxy in zip(recipe.classes, proxies, strict=True)}, recipe.texts, 1
    )
    held_back = [unas.wall(recipe.folder, number) for number in unas.VALIDATION]
    calibrated(signs, Model(recipe.output), held_back).save(recipe.output / TABLE_FILE)
    note_pages_seen(recipe.output, map(unas.name, unas.TRAINING + unas.VALIDATION))


def train_on_crops(recipe: Recipe, training: list[TrainingPage], validation: list[TrainingPage]) -> None:
    """An embedder for these crops' signs alone, which learns from no other photograph."""
    classes = sorted(_codes(training))
    mason = Mason(sign_fonts(recipe.data), [], [texts.Source(1, [[code] for code in classes])], {}, only=classes)
    _embedder(recipe, recipe.start(mason, training), classes, CROPS_STEPS, CROPS)
    model = Model(recipe.output)
    calibrated(table.of_exemplars(model, training), model, validation).save(recipe.output / TABLE_FILE)


def _embedder(recipe: Recipe, pool: Pool, classes: list[str], steps: int, regime: Regime) -> Floats:
    """Train and save it, and return its classes' proxies."""
    checkpoints = recipe.output / "checkpoints"
    network = embedding.train(pool, classes, recipe.steps(steps), checkpoints / "embedder.pt", regime)
    embedding.save(network.embedder, embedding.examples(pool, classes, regime), recipe.output / EMBEDDER_FILE)
    return table.unit(network.proxies.detach().numpy())


def _codes(pages: Sequence[TrainingPage]) -> set[str]:
    return {label.code for page in pages for label in page.labels} - {UNSURE}
