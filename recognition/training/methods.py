"""Trains any of the four methods on a labelled set. Each leaves a model folder that the engine reads."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from recognition.engine.contract import JUNK, PAPER_CROP_SIZE
from recognition.engine.model import DETECTOR_FILE, EMBEDDER_FILE, SHIPPED, TABLE_FILE, Model, SignTable
from recognition.training import labelled, table
from recognition.training.calibration import calibrated
from recognition.training.synthetic.press import TrainingPage

SEEN_FILE = "pages-seen.json"
TEST_SHARE, VALIDATION_SHARE = 0.2, 0.15


def train(method: str, pages: labelled.Pages, output: Path, *, seed: int, effort: float, with_detector: bool) -> None:
    """A test part is left untouched for `medu evaluate`, and settings are chosen on a part of the rest."""
    seen, _ = labelled.split(pages, TEST_SHARE, seed)
    if len(seen) < 2:
        raise labelled.BadSet(
            "Training needs signs from three pages or more: to learn from, to validate on and to test on."
        )
    training, validation = map(labelled.pieces, labelled.split(seen, VALIDATION_SHARE, seed))
    codes = {label.code for piece in training for label in piece.labels}
    if len(codes) < 2 or not any(label.code in codes for piece in validation for label in piece.labels):
        raise labelled.BadSet("The set is too small: it needs two signs or more, that recur from page to page.")
    output.mkdir(parents=True, exist_ok=True)
    if with_detector:
        shutil.copyfile(SHIPPED / DETECTOR_FILE, output / DETECTOR_FILE)
    if method == "medu":
        shutil.copyfile(SHIPPED / EMBEDDER_FILE, output / EMBEDDER_FILE)
        signs = _with_prototypes(Model(), training)
    else:
        signs = _paper(method, training, validation, output, seed, effort)
    calibrated(signs, Model(output).embedder, validation).save(output / TABLE_FILE)
    note_pages_seen(output, seen)


def note_pages_seen(model: Path, names: Iterable[str]) -> None:
    (model / SEEN_FILE).write_text(json.dumps(sorted(names)), encoding="utf-8")


def pages_seen(model: Path) -> list[str]:
    path = model / SEEN_FILE
    return list(json.loads(path.read_bytes())) if path.exists() else []


def _with_prototypes(model: Model, pages: list[TrainingPage]) -> SignTable:
    """Metric learning needs no new network for a new hand: each sign gains a prototype, and a new sign a class."""
    pooled = [replace(page, labels=[replace(label, hand="") for label in page.labels]) for page in pages]
    learnt = {code: centroid for (code, _), centroid in table.centroids(model.embedder, pooled).items() if code != JUNK}
    known = model.table
    new = sorted(learnt.keys() - known.index.keys())
    codes = [*known.index, *new]
    prototypes = np.pad(known.prototypes, [(0, 1), (0, len(new)), (0, 0)], mode="edge")
    for index, code in enumerate(codes):
        if code in learnt:
            prototypes[slice(None) if code in new else -1, index] = learnt[code]
    frequencies = np.pad(known.log_frequencies, (0, len(new)), constant_values=np.log(1e-3))
    return SignTable(np.array(codes), prototypes, frequencies, np.pad(known.affinities, (0, len(new))), known.sharpness)


def _paper(
    method: str, training: list[TrainingPage], validation: list[TrainingPage], output: Path, seed: int, effort: float
) -> SignTable:
    import torch  # Medu's own method does without it.

    from recognition.training.loop import export
    from recognition.training.paper import deep, traditional
    from recognition.training.paper.crops import Crops

    torch.manual_seed(seed)
    seen = Crops.of(training)
    unseen = Crops.of(validation, seen.codes)
    if method == "trad-ml":
        network, prototypes = traditional.trad_ml(seen, unseen, seed)
    else:
        tune = deep.deep_mml if method == "deep-mml" else deep.cnn_end2end
        network, prototypes = tune(
            seen, unseen, Random(seed), max(round(deep.STEPS * effort), 1), output / f"{method}.pt"
        )
    export(network, torch.zeros(2, 1, PAPER_CROP_SIZE, PAPER_CROP_SIZE), (0,), output / EMBEDDER_FILE)
    no_prior = np.zeros((len(seen.codes),) * 2, np.float32)
    return SignTable(np.array(seen.codes), prototypes[None], no_prior[0], no_prior, np.array(1, np.float32))
