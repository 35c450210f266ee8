"""Names signs: an embedding for each, the nearest prototypes by cosine, and the neighbours as a tie-breaker."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mdc.geometry import Box
from recognition.engine.contract import EMBEDDING_SIZE, INK_QUADRAT, JUNK, NOTE, Bytes, Floats, crop
from recognition.engine.model import Model, Network, SignTable

BATCH = 32
TOP = 5
SHORTLIST = 8
# Witnesses differ, and the differences are the point: what is usual may break a tie, and no more.
FREQUENCY_WEIGHT, NEIGHBOUR_WEIGHT = 0.8, 0.5


@dataclass(frozen=True)
class Shortlists:
    """For each sign: its likeliest classes, best first, their probabilities, and the odds that it is no sign."""

    classes: NDArray[np.intp]
    probabilities: Floats
    junk: Floats
    writing: Floats
    fit: Floats  # The log-likelihood of the crop as any sign at all.

    def take(self, rows: Sequence[int]) -> "Shortlists":
        picked = np.array(rows, np.intp)
        return Shortlists(
            *(part[picked] for part in (self.classes, self.probabilities, self.junk, self.writing, self.fit))
        )


def embed(embedder: Network, crops: Sequence[Bytes]) -> Floats:
    batches = [embedder(np.stack(crops[start : start + BATCH])) for start in range(0, len(crops), BATCH)]
    return np.vstack(batches) if batches else np.zeros((0, EMBEDDING_SIZE), np.float32)


def cosines(table: SignTable, embeddings: Floats) -> Floats:
    """To the nearest prototype of each class."""
    return np.asarray((embeddings @ table.prototypes.transpose(0, 2, 1)).max(axis=0))


def shortlists(model: Model, ink: Bytes, boxes: Sequence[Box], *, mirror: bool) -> Shortlists:
    return ranked(model.table, embed(model.embedder, [crop(ink, box, INK_QUADRAT, mirror=mirror) for box in boxes]))


def ranked(table: SignTable, embeddings: Floats) -> Shortlists:
    odds = np.exp(table.sharpness * (cosines(table, embeddings) - 0.5) + FREQUENCY_WEIGHT * table.log_frequencies)
    total = odds.sum(axis=1)
    junk, writing = (odds[:, table.index[code]] / total for code in (JUNK, NOTE))
    odds[:, [table.index[JUNK], table.index[NOTE]]] = 0
    as_sign = odds.sum(axis=1, keepdims=True)
    classes = np.argpartition(-odds, SHORTLIST, axis=1)[:, :SHORTLIST]
    return Shortlists(
        *_best_first(classes, np.take_along_axis(odds, classes, 1) / as_sign), junk, writing, np.log(as_sign[:, 0])
    )


def in_context(table: SignTable, lists: Shortlists) -> Shortlists:
    """The lists of signs in reading order, weighed again by the signs before and after."""
    classes, own = lists.classes, lists.probabilities
    affinities = np.exp(NEIGHBOUR_WEIGHT * table.affinities[classes[:-1, :, None], classes[1:, None, :]])
    weighed = own.copy()
    weighed[1:] *= np.einsum("na,nab->nb", own[:-1], affinities)
    weighed[:-1] *= np.einsum("nab,nb->na", affinities, own[1:])
    weighed *= own.sum(axis=1, keepdims=True) / weighed.sum(axis=1, keepdims=True)
    return Shortlists(*_best_first(classes, weighed), lists.junk, lists.writing, lists.fit)


def _best_first(classes: NDArray[np.intp], probabilities: Floats) -> tuple[NDArray[np.intp], Floats]:
    order = np.argsort(-probabilities, axis=1)
    return np.take_along_axis(classes, order, 1), np.take_along_axis(probabilities, order, 1)
