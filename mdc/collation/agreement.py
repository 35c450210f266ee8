"""How far each two witnesses agree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mdc.collation.table import Row
from mdc.collation.tokens import LOST, NOTHING


@dataclass(frozen=True)
class Agreement:
    """For each two witnesses, the places where neither is lost and either has a sign, and those with the same sign."""

    compared: NDArray[np.int64]
    same: NDArray[np.int64]

    def share(self, first: int, second: int) -> float | None:
        compared = int(self.compared[first, second])
        return int(self.same[first, second]) / compared if compared else None

    def by_likeness(self) -> list[int]:
        """The witnesses in an order that keeps families together, by average linkage."""
        families = [[witness] for witness in range(len(self.same))]
        same, compared = self.same.astype(float), self.compared.astype(float)
        while len(families) > 1:
            shares = same / np.maximum(compared, 1)
            np.fill_diagonal(shares, -1)
            first, second = sorted(divmod(int(shares.argmax()), len(families)))
            families[first] += families.pop(second)
            same, compared = (_merged(counts, first, second) for counts in (same, compared))
        return families[0] if families else []


def _merged(counts: NDArray[np.float64], first: int, second: int) -> NDArray[np.float64]:
    counts[first] += counts[second]
    counts[:, first] += counts[:, second]
    return np.delete(np.delete(counts, second, 0), second, 1)


def agreement(passages: Iterable[Mapping[int, Row]], witnesses: int) -> Agreement:
    compared, same = np.zeros((2, witnesses, witnesses), np.int64)
    for rows in filter(None, passages):
        numbers = {LOST: -1, NOTHING: 0}
        table = np.array([[numbers.setdefault(key, len(numbers)) for key in row.keys] for row in rows.values()])
        known, empty = (table >= 0).astype(np.int64), (table == 0).astype(np.int64)
        pairs = np.ix_(list(rows), list(rows))
        compared[pairs] += known @ known.T - empty @ empty.T
        same[pairs] += ((table[:, None] == table) & (table > 0)).sum(axis=2)
    return Agreement(compared, same)
