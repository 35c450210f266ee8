"""Reads a sign by the ones that people have confirmed. Each exemplar lends odds to its code, which fall with distance.

The model's own reading has odds of about 1, so a sign that is near no exemplar keeps it exactly.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recognition.engine.contract import Floats
from recognition.engine.model import SignTable
from recognition.engine.naming import TOP, ranked

Odds = dict[str, float]  # Probabilities by code.

STEEPNESS, EVEN_AT = 25.0, 0.75  # An exemplar at this cosine weighs as much as the model does.
REACH = 0.4  # The cosine below which it is not counted.
SLIP = 0.003  # A label that the model and the other exemplars give this probability is believed by half.
NEGLIGIBLE = 0.005
ENOUGH = 24  # Exemplars of one sign in one hand.
CHUNK = 2_000  # Signs at a time.


@dataclass(frozen=True)
class Exemplars:
    """`plausibility` is the model's own probability for each one's code: 1 if it does not know the code."""

    codes: NDArray[np.str_]
    embeddings: Floats
    weights: Floats
    plausibility: Floats

    def read(self, embeddings: Floats, unaided: Sequence[Odds], evidence: Floats, settled: float = 1) -> Iterator[Odds]:
        """The likeliest codes of each sign, best first, or none if no exemplar bears on it.

        `evidence` is how far the model's word counts for each. There are none, too, if the exemplars only agree
        with a reading that is already `settled`.
        """
        if not len(self.codes):
            yield from ({} for _ in unaided)
            return
        for start in range(0, len(embeddings), CHUNK):
            part = slice(start, start + CHUNK)
            shares = self._shares(embeddings[part], evidence[part, None])
            best = np.argpartition(-shares, range(min(TOP, shares.shape[1])), axis=1)[:, :TOP]
            rows = self._classes[0][best].tolist(), np.take_along_axis(shares, best, 1).tolist()
            for own, codes, lent, total in zip(unaided[part], *rows, shares.sum(axis=1).tolist(), strict=True):
                dissent = total - lent[0] if own.get(codes[0], 0) > settled else total
                if dissent < (NEGLIGIBLE if own else 1e-9):
                    yield {}
                    continue
                mixed = {code: (1 - total) * probability for code, probability in own.items()}
                mixed |= {code: mixed.get(code, 0) + share for code, share in zip(codes, lent, strict=True) if share}
                yield dict(sorted(mixed.items(), key=lambda pair: -pair[1])[:TOP])

    def _shares(self, embeddings: Floats, evidence: Floats) -> Floats:
        """By sign and code. What a doubted label is denied goes to the model, and to the labels not in doubt."""
        odds, believed = self._odds(embeddings, self._trust)
        undoubted = believed * (believed > 0.9 * odds)
        total, denied = (part.sum(axis=1, keepdims=True) for part in (odds, odds - believed))
        given = denied * undoubted / (undoubted.sum(axis=1, keepdims=True) + evidence)
        return np.asarray((believed + given) / (total + evidence))

    @cached_property
    def _classes(self) -> tuple[NDArray[np.str_], NDArray[np.intp], Floats]:
        """The codes, each exemplar's place among them, and its weight. A common sign gains slowly by its number."""
        codes, classes = np.unique(self.codes, return_inverse=True)
        totals = np.maximum(np.bincount(classes, self.weights), 1, dtype=np.float32)
        return codes, classes, np.asarray(self.weights / np.sqrt(totals)[classes], np.float32)

    @cached_property
    def _trust(self) -> Floats:
        """A label that the model finds unlikely may be a slip of the hand, until a look-alike is given the same."""
        trust = np.ones(len(self.codes), np.float32)
        suspects = np.flatnonzero(self.plausibility < 0.5)
        for part in np.split(suspects, range(CHUNK, len(suspects), CHUNK)):
            odds, _ = self._odds(self.embeddings[part], trust, without=part)
            support = odds[np.arange(len(part)), self._classes[1][part]]
            likelihood = (self.plausibility[part] + support) / (1 + odds.sum(axis=1))
            trust[part] = likelihood / (likelihood + SLIP * (1 - likelihood))
        return trust

    def _odds(self, embeddings: Floats, trust: Floats, without: NDArray[np.intp] | None = None) -> list[Floats]:
        """By sign and code: the odds that the exemplars lend, and the part of them that is believed."""
        codes, classes, weights = self._classes
        shape = len(embeddings), len(codes)
        cosines = embeddings @ self.embeddings.T
        if without is not None:
            cosines[np.arange(len(without)), without] = 0
        near = np.flatnonzero(cosines > REACH)
        signs, exemplars = np.divmod(near, len(classes))
        odds = weights[exemplars] * np.exp(STEEPNESS * (cosines.ravel()[near] - EVEN_AT))
        cells = signs * len(codes) + classes[exemplars]
        sums = (np.bincount(cells, lent, shape[0] * shape[1]) for lent in (odds, odds * trust[exemplars]))
        return [total.astype(np.float32).reshape(shape) for total in sums]


def plausibility_of(table: SignTable, codes: Sequence[str], embeddings: Floats) -> Floats:
    if not codes:
        return np.zeros(0, np.float32)
    lists = ranked(table, embeddings)
    own = (lists.probabilities * (table.codes[lists.classes] == np.array(codes)[:, None])).sum(axis=1)
    return np.where(np.isin(codes, table.codes), own, 1).astype(np.float32)


def evidence_of(fits: Floats) -> Floats:
    """The model counts for less on a sign that fits its prototypes worse than the page's others do."""
    return np.exp(np.clip((fits - np.median(fits)) / 2, -4, 4)) if len(fits) else fits
