"""EpigraphNet's pipeline on the Unas photographs, with and without masks, and its masks on three tablets."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import spearmanr

from benchmarks import boxed_signs
from benchmarks.figures import Figure
from recognition.engine.contract import Source
from recognition.engine.masks import Masker
from recognition.engine.model import Model
from recognition.training import methods, pretrained
from recognition.training.evaluation import evaluate
from recognition.training.loop import on_one_core
from recognition.training.photographs import unas
from recognition.training.pretrained import examples, vit
from recognition.training.pretrained.sam import TorchSam
from recognition.training.synthetic.press import TrainingPage

Parts = dict[str, list[TrainingPage]]  # "train", "val" and "test".


def measure(data: Path) -> Iterator[Figure]:
    on_one_core(seed=0)
    weights = os.environ.get("MEDU_SAM2") or pretrained.SAM2
    print(f"{pretrained.VIT} at {vit.SIDE} pixels, with its last {vit.TUNED_BLOCKS} blocks tuned; {weights}; one seed.")
    print("The signs of split59, cut from the photographs by their boxes.", flush=True)
    sam, walls = TorchSam(weights), list(_walls(data / unas.FOLDER))
    plain: Parts = defaultdict(list)
    for wall, parts in walls:
        for label, part in zip(wall.labels, parts, strict=True):
            plain[part].append(replace(wall, labels=[label]))
    yield from _classifier("without masks", plain)

    # All three parts are masked together, as a model with masks would do it, so that each window is encoded once.
    masked: Parts = defaultdict(list)
    kept = []
    for wall, parts in walls:
        for (piece, is_masked), part in zip(examples.isolated(Masker(sam), [wall]), parts, strict=True):
            masked[part].append(piece)
            kept.append(is_masked)
    yield Figure(
        "unas-photographs: masks that strayed, and gave way to the crop", 100 - 100 * float(np.mean(kept)), "%"
    )
    yield from _classifier("with masks", masked)
    yield from _tablets(data / "cuneiform", sam)


def _walls(folder: Path) -> Iterator[tuple[TrainingPage, list[str]]]:
    """Each photograph with split59's signs only, and the part that each belongs to."""
    signs = unas.signs(folder)
    for number in sorted({sign.photograph for sign in signs}):
        wall, parts = unas.wall(folder, number), [sign.split59 for sign in signs if sign.photograph == number]
        labels = [label for label, part in zip(wall.labels, parts, strict=True) if part]
        yield replace(wall, labels=labels), list(filter(None, parts))


def _classifier(name: str, parts: Parts) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        methods.learn("vit", parts["train"], parts["val"], methods.Run(Path(folder), Source.PHOTO))
        result = evaluate(Model(Path(folder)), parts["test"])
    for first, share in result.macro_top.items():
        yield Figure(f"{name}: macro top-{first}", 100 * share, "%")
    yield Figure(f"{name}: top-1 over all {result.count} test signs", 100 * result.accuracy, "%")
    frequency = Counter(label.code for piece in parts["train"] for label in piece.labels)
    codes, recalls = zip(*result.recall_by_sign.items(), strict=True)
    rho = spearmanr([frequency[code] for code in codes], recalls).statistic
    yield Figure(f"{name}: Spearman's rho of a sign's frequency and its recall", float(rho))


def _tablets(folder: Path, sam: TorchSam) -> Iterator[Figure]:
    """SAM2 sees the photographs' own brightness, which is what the morphology adapts to."""
    tablets = list(boxed_signs.pages(folder, lambda scan, _: np.invert(scan), faces_right=False))
    for name, enhances in (("greys", False), ("morphology", True)):
        pieces = list(examples.isolated(Masker(sam, enhances=enhances), tablets))
        covered = [np.count_nonzero(p.ink) / p.labels[0].box.scaled(p.quadrat).area for p, is_kept in pieces if is_kept]
        yield Figure(f"cuneiform, {name}: masks that strayed", 100 - 100 * len(covered) / len(pieces), "%")
        yield Figure(f"cuneiform, {name}: median share of the box that the others cover", 100 * np.median(covered), "%")
