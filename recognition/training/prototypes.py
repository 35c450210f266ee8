"""Metric learning needs no new network for a new hand: each sign gains a prototype, and a new sign a class."""

from collections.abc import Mapping

import numpy as np

from mdc.tree import UNREAD_NOTE
from recognition.engine.contract import Floats
from recognition.engine.model import SignTable

NEW_FREQUENCY = 1e-3
FIRST_SHARPNESS = 20  # For a table that had no classes to be calibrated on.


def with_prototypes(known: SignTable, learnt: Mapping[str, Floats]) -> SignTable:
    if UNREAD_NOTE in known.index:
        return SignTable.without_priors(list(learnt), np.stack(list(learnt.values())), FIRST_SHARPNESS)
    new = sorted(learnt.keys() - known.index.keys())
    codes = [*known.index, *new]
    prototypes = np.pad(known.prototypes, [(0, 1), (0, len(new)), (0, 0)], mode="edge")
    for index, code in enumerate(codes):
        if code in learnt:
            prototypes[slice(None) if code in new else -1, index] = learnt[code]
    frequencies = np.pad(known.log_frequencies, (0, len(new)), constant_values=np.log(NEW_FREQUENCY))
    return SignTable(np.array(codes), prototypes, frequencies, np.pad(known.affinities, (0, len(new))), known.sharpness)


def centroids_of(codes: list[str], embeddings: Floats) -> dict[str, Floats]:
    names, classes = np.unique(codes, return_inverse=True)
    sums = np.zeros((len(names), embeddings.shape[1]), np.float32)
    np.add.at(sums, classes, embeddings)
    return dict(zip(names.tolist(), sums / np.linalg.norm(sums, axis=1, keepdims=True), strict=True))
