"""Names signs: an embedding for each, the nearest prototypes by cosine, and the neighbours as a tie-breaker."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdc.geometry import Box
from recognition.engine.contract import (
    CROP_SIZE,
    INK_QUADRAT,
    JUNK,
    NOTE,
    Bytes,
    Floats,
    cut,
)
from recognition.engine.model import Model, SignTable

BATCH = 32
TOP = 5
SHORTLIST = 8
SURE = 0.95
OTHER_SCALES = 0.8, 1.25
# Witnesses differ, and the differences are the point: what is usual may break a tie, and no more.
FREQUENCY_WEIGHT, NEIGHBOUR_WEIGHT = 0.8, 0.75


class Shortlists(NamedTuple):
    """For each sign: its likeliest classes, best first, their probabilities, and the odds that it is no sign."""

    classes: NDArray[np.intp]
    probabilities: Floats
    junk: Floats
    writing: Floats
    typicality: Floats  # The cosine to the nearest prototype of the likeliest class.
    fit: Floats  # The log-likelihood of the crop as any sign at all.
    embeddings: Floats


def crops(model: Model, ink: Bytes, boxes: Sequence[Box], *, mirror: bool, quadrat: float = INK_QUADRAT) -> Bytes:
    """The embedder's input. Networks know signs that face left, so one that faces right is mirrored."""
    signs = [sign[:2] for sign in model.masker.isolated(ink, boxes, quadrat)] if model.masker else None
    side = int(model.embedder.input_side)
    return np.stack([cut(own, box, quadrat, side, mirror=mirror) for own, box in signs or zip(repeat(ink), boxes)])


def embed(model: Model, ink: Bytes, boxes: Sequence[Box], *, mirror: bool, quadrat: float = INK_QUADRAT) -> Floats:
    batches = (boxes[start : start + BATCH] for start in range(0, len(boxes), BATCH))
    embeddings = (model.embedder(crops(model, ink, batch, mirror=mirror, quadrat=quadrat)) for batch in batches)
    return np.vstack([np.zeros((0, model.embedder.output_size), np.float32), *embeddings])


def cosines(table: SignTable, embeddings: Floats) -> Floats:
    """To the nearest prototype of each class."""
    return np.asarray((embeddings @ table.prototypes.transpose(0, 2, 1)).max(axis=0))


def shortlists(
    model: Model, ink: Bytes, boxes: Sequence[Box], *, mirror: bool, quadrat: float = INK_QUADRAT
) -> Shortlists:
    """A doubtful sign is looked at again as if it were smaller and larger, and the three looks are averaged."""
    embeddings = embed(model, ink, boxes, mirror=mirror, quadrat=quadrat)
    lists = ranked(model.table, embeddings)
    doubtful = np.flatnonzero(lists.probabilities[:, 0] * (1 - lists.junk - lists.writing) < SURE)
    if doubtful.size and model.embedder.input_side == CROP_SIZE:
        again = [boxes[index] for index in doubtful.tolist()]
        looks = embeddings[doubtful]
        for scale in OTHER_SCALES:
            looks += embed(model, ink, again, mirror=mirror, quadrat=quadrat * scale)
        better = ranked(model.table, looks / np.linalg.norm(looks, axis=1, keepdims=True))
        for name in lists._fields:
            getattr(lists, name)[doubtful] = getattr(better, name)
    return lists


def ranked(table: SignTable, embeddings: Floats) -> Shortlists:
    nearness = cosines(table, embeddings)
    logits = table.sharpness * nearness + FREQUENCY_WEIGHT * table.log_frequencies
    highest = logits.max(axis=1)
    odds = np.exp(np.maximum(logits - highest[:, None], -60))
    total = odds.sum(axis=1)
    junk, writing = (odds[:, table.codes == code].sum(axis=1) / total for code in (JUNK, NOTE))
    odds[:, np.isin(table.codes, (JUNK, NOTE))] = 0
    as_sign = odds.sum(axis=1)
    length = min(SHORTLIST, int(np.isin(table.codes, (JUNK, NOTE), invert=True).sum()))
    classes = np.argpartition(-odds, length - 1, axis=1)[:, :length]
    probabilities = np.take_along_axis(odds, classes, 1) / as_sign[:, None]
    classes, probabilities = _best_first(classes, probabilities)
    typicality = np.take_along_axis(nearness, classes[:, :1], 1)[:, 0]
    return Shortlists(classes, probabilities, junk, writing, typicality, np.log(as_sign) + highest, embeddings)


def in_context(table: SignTable, classes: NDArray[np.intp], own: Floats) -> tuple[NDArray[np.intp], Floats]:
    """The shortlists of signs in reading order, weighed again by the signs before and after."""
    affinities = np.exp(NEIGHBOUR_WEIGHT * table.affinities[classes[:-1, :, None], classes[1:, None, :]])
    weighed = own.copy()
    weighed[1:] *= np.einsum("na,nab->nb", own[:-1], affinities)
    weighed[:-1] *= np.einsum("nab,nb->na", affinities, own[1:])
    weighed *= own.sum(axis=1, keepdims=True) / weighed.sum(axis=1, keepdims=True)
    return _best_first(classes, weighed)


def _best_first(classes: NDArray[np.intp], probabilities: Floats) -> tuple[NDArray[np.intp], Floats]:
    order = np.argsort(-probabilities, axis=1)
    return np.take_along_axis(classes, order, 1), np.take_along_axis(probabilities, order, 1)
