"""Makes confidences mean what they say, on real signs that no network has learnt from."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognition.engine import naming
from recognition.engine.model import Model, SignTable
from recognition.training.synthetic.press import TrainingPage
from recognition.training.table import embedded

log = logging.getLogger(__name__)

SHARPNESSES = np.geomspace(0.25, 128, 100, dtype=np.float32)


def calibrated(table: SignTable, model: Model, held_back: Sequence[TrainingPage]) -> SignTable:
    """With the sharpness under which the true labels are likeliest."""
    labels, embeddings = zip(*(pair for pair in embedded(model, held_back) if pair[0].code in table.index), strict=True)
    truth = np.array([table.index[label.code] for label in labels])

    def surprise(candidate: SignTable) -> float:
        lists = naming.ranked(candidate, np.stack(embeddings))
        return float(-np.log((lists.probabilities * (lists.classes == truth[:, None])).sum(axis=1) + 1e-4).mean())

    best = min((replace(table, sharpness=np.array(sharpness)) for sharpness in SHARPNESSES), key=surprise)
    log.info("Sharpness %.1f fits %d held-back signs best.", best.sharpness, len(truth))
    return best
