"""How well a model names signs whose boxes are given."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdc import signs
from recognition.engine import naming
from recognition.engine.contract import JUNK, NAME
from recognition.engine.model import Model
from recognition.training.synthetic.press import TrainingPage
from recognition.training.table import embedded


@dataclass(frozen=True)
class Evaluation:
    count: int
    accuracy: float
    balanced_accuracy: float
    top_five: float
    accepted_at_99: float
    milliseconds_each: float
    f1_by_sign: dict[str, float]
    f1_by_group: dict[str, float]  # The mean over the group's signs, as the OCR-PT-CT paper gives it.
    support: dict[str, int]


def evaluate(model: Model, pages: Sequence[TrainingPage]) -> Evaluation:
    """A sign that the model has no class for counts as wrong."""
    embedder, table = model.embedder, model.table
    pages = [replace(page, labels=[label for label in page.labels if label.code != JUNK]) for page in pages]
    started = time.perf_counter()
    labels, embeddings = zip(*embedded(embedder, pages), strict=True)
    lists = naming.ranked(table, np.stack(embeddings))
    seconds = time.perf_counter() - started
    truth = np.array([label.code for label in labels])
    found = table.codes[lists.classes[:, : naming.TOP]] == truth[:, None]
    support, said = Counter(truth.tolist()), Counter(table.codes[lists.classes[:, 0]].tolist())
    hits = Counter(truth[found[:, 0]].tolist())
    codes = sorted(support, key=lambda code: (len(signs.GROUPS),) if code == NAME else signs.sort_key(code))
    f1 = {code: 2 * hits[code] / (support[code] + said[code]) for code in codes}
    groups = {code: signs.group_of(code) for code in codes if code != NAME}
    return Evaluation(
        count=len(truth),
        accuracy=float(found[:, 0].mean()),
        balanced_accuracy=float(np.mean([hits[code] / support[code] for code in codes])),
        top_five=float(found.any(axis=1).mean()),
        accepted_at_99=share_accepted(lists.probabilities[:, 0].tolist(), found[:, 0].tolist(), 0.99),
        milliseconds_each=1000 * seconds / len(labels),
        f1_by_sign=f1,
        f1_by_group={group: float(np.mean([f1[c] for c in groups if groups[c] == group])) for group in groups.values()},
        support={code: support[code] for code in codes},
    )


def share_accepted(confidences: Sequence[float], correct: Sequence[bool], accuracy: float) -> float:
    """The largest share of the most confident readings that is at least so accurate."""
    surest_first = np.array(correct)[np.argsort(confidences)[::-1]]
    enough = np.flatnonzero(np.cumsum(surest_first) >= accuracy * np.arange(1, len(correct) + 1))
    return float(enough[-1] + 1) / len(correct) if enough.size else 0.0
