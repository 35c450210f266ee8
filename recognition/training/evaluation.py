"""How well a model names signs whose boxes are given."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdc import signs
from recognition.engine import naming
from recognition.engine.contract import JUNK, Floats
from recognition.engine.model import Model
from recognition.training.synthetic.press import TrainingPage
from recognition.training.table import by_facing


@dataclass(frozen=True)
class Evaluation:
    count: int
    accuracy: float
    balanced_accuracy: float
    top_five: float
    macro_top: dict[int, float]  # The mean over signs of the share found among the first 1, 3 and 5.
    macro_f1: float
    accepted_at_99: float
    milliseconds_each: float
    recall_by_sign: dict[str, float]
    f1_by_sign: dict[str, float]
    f1_by_group: dict[str, float]  # The mean over the group's signs, as the OCR-PT-CT paper gives it.
    support: dict[str, int]


class Namings(NamedTuple):
    """For each sign: its true code, the model's likeliest codes, and its confidence in the first."""

    truth: NDArray[np.str_]
    codes: NDArray[np.str_]
    confidences: Floats

    @property
    def correct(self) -> NDArray[np.bool_]:
        return np.asarray(self.codes[:, 0] == self.truth)


def namings(model: Model, pages: Sequence[TrainingPage]) -> Namings:
    """As the reader names them, but for its use of the neighbours."""
    rows: list[tuple[str, NDArray[np.str_], float]] = []
    for page, labels, boxes, mirror in by_facing(pages):
        lists = naming.shortlists(model, page.ink, boxes, mirror=mirror, quadrat=page.quadrat)
        codes = model.table.codes[lists.classes[:, : naming.TOP]]
        rows += zip((label.code for label in labels), codes, lists.probabilities[:, 0], strict=True)
    return Namings(*map(np.array, zip(*(row for row in rows if row[0] != JUNK), strict=True)))


def evaluate(model: Model, pages: Sequence[TrainingPage]) -> Evaluation:
    """A sign that the model has no class for counts as wrong."""
    _ = model.embedder, model.table  # Loading is not timed.
    started = time.perf_counter()
    truth, read, confidences = namings(model, pages)
    seconds = time.perf_counter() - started
    found = read == truth[:, None]
    support, said = Counter(truth.tolist()), Counter(read[:, 0].tolist())
    hits = Counter(truth[found[:, 0]].tolist())
    codes = sorted(
        support, key=lambda code: signs.sort_key(code) if signs.is_gardiner(code) else (len(signs.GROUPS), 0, code)
    )
    recall = {code: hits[code] / support[code] for code in codes}
    f1 = {code: 2 * hits[code] / (support[code] + said[code]) for code in codes}
    groups = {code: signs.group_of(code) for code in codes if signs.is_gardiner(code)}
    return Evaluation(
        count=len(truth),
        accuracy=float(found[:, 0].mean()),
        balanced_accuracy=float(np.mean(list(recall.values()))),
        top_five=float(found.any(axis=1).mean()),
        macro_top={k: float(np.mean([found[truth == c, :k].any(axis=1).mean() for c in codes])) for k in (1, 3, 5)},
        macro_f1=float(np.mean(list(f1.values()))),
        accepted_at_99=share_accepted(confidences.tolist(), found[:, 0].tolist(), 0.99),
        milliseconds_each=1000 * seconds / len(truth),
        recall_by_sign=recall,
        f1_by_sign=f1,
        f1_by_group={group: float(np.mean([f1[c] for c in groups if groups[c] == group])) for group in groups.values()},
        support={code: support[code] for code in codes},
    )


def share_accepted(confidences: Sequence[float], correct: Sequence[bool], accuracy: float) -> float:
    """The largest share of the most confident readings that is at least so accurate."""
    surest_first = np.array(correct)[np.argsort(confidences)[::-1]]
    enough = np.flatnonzero(np.cumsum(surest_first) >= accuracy * np.arange(1, len(correct) + 1))
    return float(enough[-1] + 1) / len(correct) if enough.size else 0.0
