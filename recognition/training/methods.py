"""Trains any of the methods on a labelled set. Each leaves a model folder that the engine reads."""

import json
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from random import Random

from recognition.engine.contract import FRANKEN_CROP, JUNK, PAPER_CROP_SIZE, Source
from recognition.engine.folders import DETECTOR_FILE, EMBEDDER_FILE, SEEN_FILE, SOURCE_FILE, TABLE_FILE
from recognition.engine.model import Model, SignTable
from recognition.training import labelled, table
from recognition.training.calibration import calibrated
from recognition.training.pretrained import Choice
from recognition.training.prototypes import with_prototypes
from recognition.training.synthetic.press import TrainingPage

TEST_SHARE, VALIDATION_SHARE = 0.2, 0.15


@dataclass(frozen=True)
class Run:
    """`effort` scales the number of steps."""

    output: Path
    source: Source = Source.FACSIMILE
    seed: int = 0
    effort: float = 1
    choice: Choice = field(default_factory=Choice)  # For the method "vit".

    def steps(self, usual: int) -> int:
        return max(round(usual * self.effort), 1)


def train(method: str, pages: labelled.Pages, run: Run, *, with_detector: bool) -> None:
    """A test part is left untouched for `medu evaluate`, and settings are chosen on a part of the rest."""
    seen, _ = labelled.split(pages, TEST_SHARE, run.seed)
    if len(seen) < 2:
        raise labelled.BadSet(
            "Training needs signs from three pages or more: to learn from, to validate on and to test on."
        )
    training, validation = map(labelled.pieces, labelled.split(seen, VALIDATION_SHARE, run.seed))
    codes = {label.code for piece in training for label in piece.labels}
    if len(codes) < 2 or not any(label.code in codes for piece in validation for label in piece.labels):
        raise labelled.BadSet("The set is too small: it needs two signs or more, that recur from page to page.")
    learn(method, training, validation, run)
    if with_detector:
        shutil.copyfile(Model.shipped(run.source).folder / DETECTOR_FILE, run.output / DETECTOR_FILE)
    note_pages_seen(run.output, seen)


def learn(method: str, training: list[TrainingPage], validation: list[TrainingPage], run: Run) -> None:
    """Write an embedder and its calibrated table."""
    run.output.mkdir(parents=True, exist_ok=True)
    note_source(run.output, run.source)
    signs = METHODS[method](training, validation, run)
    calibrated(signs, Model(run.output), validation).save(run.output / TABLE_FILE)


def note_source(model: Path, source: Source) -> None:
    (model / SOURCE_FILE).write_text(f"{source}\n", encoding="utf-8")


def note_pages_seen(model: Path, names: Iterable[str]) -> None:
    (model / SEEN_FILE).write_text(json.dumps(sorted(names)), encoding="utf-8")


def pages_seen(model: Path) -> list[str]:
    path = model / SEEN_FILE
    return list(json.loads(path.read_bytes())) if path.exists() else []


def _medu(pages: list[TrainingPage], _validation: list[TrainingPage], run: Run) -> SignTable:
    model = Model.shipped(run.source)
    shutil.copyfile(model.folder / EMBEDDER_FILE, run.output / EMBEDDER_FILE)
    pooled = [replace(page, labels=[replace(label, hand="") for label in page.labels]) for page in pages]
    learnt = {code: centroid for (code, _), centroid in table.centroids(model, pooled).items() if code != JUNK}
    return with_prototypes(model.table, learnt)


def _published(method: str, training: list[TrainingPage], validation: list[TrainingPage], run: Run) -> SignTable:
    import torch  # Medu's own method does without it.

    from recognition.training.loop import export
    from recognition.training.paper import deep, small_cnn, traditional
    from recognition.training.paper.crops import Crops

    torch.manual_seed(run.seed)
    side = FRANKEN_CROP[1] if method == "small-cnn" else PAPER_CROP_SIZE
    seen = Crops.of(training, side=side)
    unseen = Crops.of(validation, seen.codes, side)
    if method == "trad-ml":
        network, prototypes = traditional.trad_ml(seen, unseen, run.seed)
    else:
        tune, steps = {
            "deep-mml": (deep.deep_mml, deep.STEPS),
            "cnn-end2end": (deep.cnn_end2end, deep.STEPS),
            "small-cnn": (small_cnn.small_cnn, small_cnn.STEPS),
        }[method]
        network, prototypes = tune(seen, unseen, Random(run.seed), run.steps(steps), run.output / f"{method}.pt")
    export(network, torch.zeros(2, 1, *seen.images.shape[1:]), (0,), run.output / EMBEDDER_FILE)
    return SignTable.without_priors(seen.codes, prototypes)


def _vit(training: list[TrainingPage], _validation: list[TrainingPage], run: Run) -> SignTable:
    from recognition.training.pretrained import vit  # Only the extra `surfaces` has what it needs.

    return SignTable.without_priors(
        *vit.train(training, run.output, seed=run.seed, effort=run.effort, choice=run.choice)
    )


# Each writes its embedder into the run's folder, and returns its table.
METHODS: dict[str, Callable[[list[TrainingPage], list[TrainingPage], Run], SignTable]] = {
    "medu": _medu,
    **{name: partial(_published, name) for name in ("deep-mml", "cnn-end2end", "trad-ml", "small-cnn")},
    "vit": _vit,
}
