"""Carved signs: the shipped model on two photographs that it has not seen, and two methods on split59's crops.

The models for split59 are trained here, and kept in build/photographs. Delete that folder to train them again.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.figures import Figure
from mdc.geometry import Box, Facing
from mdc.tree import Kind
from recognition.engine.contract import Bytes, Source, resized
from recognition.engine.model import Model
from recognition.engine.reader import Reader
from recognition.training import methods
from recognition.training.evaluation import evaluate, namings, share_accepted
from recognition.training.photographs import unas
from recognition.training.real import UNSURE
from recognition.training.synthetic.press import TrainingPage

MODELS = Path(__file__).parents[1] / "build" / "photographs"
SEEDS = 0, 1, 2
SAME_SIGN = 0.5  # IoU.
GATE = 0.995
CROP_TARGETS = {
    "top-1": 98.4, "top-5": 99.7, "macro F1": 97, "accepted at the validation part's 99.5% gate": 95,
    "accuracy of those accepted": None,
}  # fmt: skip


def measure(data: Path) -> Iterator[Figure]:
    yield from on_walls(Reader(Model.shipped(Source.PHOTO)), data / unas.FOLDER, unas.TEST)
    yield from on_crops(data)


def on_walls(reader: Reader, folder: Path, numbers: Sequence[int]) -> Iterator[Figure]:
    images = [unas.photograph(folder, number) for number in numbers]
    truths = [[sign for sign in unas.signs(folder) if sign.photograph == number] for number in numbers]
    right: list[bool] = []
    found = said = 0
    for image, truth in zip(images, truths, strict=True):
        named = reader.name_boxes(image, [sign.box for sign in truth], unas.QUADRAT, Facing.RIGHT)
        right += [glyph.code == sign.code for glyph, sign in zip(named, truth, strict=True) if sign.code != UNSURE]
        boxes = [glyph.box for region in reader.read_page(image) for glyph in region.glyphs if glyph.kind is Kind.SIGN]
        found, said = found + _matches([sign.box for sign in truth], boxes), said + len(boxes)
    count, where = sum(map(len, truths)), f"photographs {' and '.join(map(str, numbers))}"
    yield Figure(f"top-1 of {len(right)} labelled signs, {where}", 100 * float(np.mean(right)), "%", at_least=90)
    yield Figure(f"finding signs, F1 at IoU 0.5, {where}", 200 * found / (count + said), "%", at_least=85)

    def error_rate(changed: list[Bytes], order: int = 1) -> float:
        readings = (
            [glyph.code for region in reader.read_page(image)[::order] for glyph in region.glyphs] for image in changed
        )
        return 100 * sum(map(_edits, ([sign.code for sign in truth] for truth in truths), readings)) / count

    yield Figure(f"sign error rate, {where}", error_rate(images), "%", at_most=20)
    yield Figure("  mirrored", error_rate([np.ascontiguousarray(image[:, ::-1]) for image in images], -1), "%")
    for factor in (0.5, 3):
        yield Figure(f"  at {factor} times the size", error_rate([resized(image, factor) for image in images]), "%")
    yield Figure("  at a third of the contrast", error_rate([image // 3 + 100 for image in images]), "%")


def on_crops(data: Path) -> Iterator[Figure]:
    from recognition.training.photographs.recipe import Recipe, train_on_crops

    training, validation, test = (unas.crops(data / unas.FOLDER, part) for part in ("train", "val", "test"))
    models = [Model(MODELS / f"medu-{seed}") for seed in SEEDS]
    for seed, model in zip(SEEDS, models, strict=True):
        if not model.exists():
            train_on_crops(Recipe(model.folder, seed=seed, data=data), training, validation)
    scores = [_scores(model, validation, test) for model in models]
    for seed, (top, *_) in zip(SEEDS, scores, strict=True):
        yield Figure(f"split59, Medu, seed {seed}: top-1", top, "%")
    for (name, target), mean in zip(CROP_TARGETS.items(), np.mean(scores, axis=0).tolist(), strict=True):
        yield Figure(f"split59, Medu: {name}", mean, "%", at_least=target)
    article = Model(MODELS / "small-cnn")
    if not article.exists():
        methods.learn("small-cnn", training, validation, methods.Run(article.folder, Source.PHOTO))
    for name, score in zip(CROP_TARGETS, _scores(article, validation, test), strict=True):
        yield Figure(f"split59, small-cnn: {name}", score, "%")


def _scores(model: Model, validation: list[TrainingPage], test: list[TrainingPage]) -> list[float]:
    tried, tested, result = namings(model, validation), namings(model, test), evaluate(model, test)
    count = round(share_accepted(tried.confidences.tolist(), tried.correct.tolist(), GATE) * len(validation))
    accepted = tested.correct[tested.confidences >= np.sort(tried.confidences)[-max(count, 1)]]
    shares = result.accuracy, result.top_five, result.macro_f1, len(accepted) / len(test), float(accepted.mean())
    return [100 * share for share in shares]


def _matches(truth: list[Box], found: list[Box]) -> int:
    """Pairs are made best first, and each box is in one at most."""
    overlaps = sorted(((a.iou(b), i, j) for i, a in enumerate(truth) for j, b in enumerate(found)), reverse=True)
    pairs: dict[int, int] = {}
    for overlap, i, j in overlaps:
        if overlap >= SAME_SIGN and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return len(pairs)


def _edits(truth: list[str], read: list[str]) -> int:
    """The edit distance, in which an unknown sign matches any one sign."""
    row = list(range(len(read) + 1))
    for wanted in truth:
        above, row = row, [row[0] + 1]
        for at, code in enumerate(read):
            row.append(min(above[at] + (wanted not in (code, UNSURE)), above[at + 1] + 1, row[at] + 1))
    return row[-1]
