"""A collation as an apparatus: the passage cut into segments, each with its lemma and the other readings."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from mdc.collation.table import Collation, Row, Variation, shared_quadrats
from mdc.collation.tokens import LOST

# A transposition is one entry if that stays this short. Otherwise it has an entry at either end.
MOST_PLACES, MOST_READINGS = 8, 4


class Reading(NamedTuple):
    """`signs` are MdC: codes, `"N"` for the owner's name and `//` for what is lost; in a grouping, whole quadrats."""

    kind: Variation
    signs: tuple[str, ...]
    witnesses: tuple[int, ...]

    @property
    def mdc(self) -> str:
        return "-".join(self.signs)


class Segment(NamedTuple):
    """The lemma has no signs where the others add some, and is of the kind LOST where every witness is."""

    places: range
    lemma: Reading
    others: tuple[Reading, ...]

    @property
    def is_variant(self) -> bool:
        return any(reading.kind is not Variation.LOST for reading in self.others)


def segments(collation: Collation) -> list[Segment]:
    """They cover the passage once, and each names every witness that has a row once. Grouping plays no part."""
    lemma, rows = collation.lemma, collation.rows.values()
    # A segment runs on while the same witnesses agree and the same are lost.
    sides = [
        [None if key == LOST else key == wanted for key in keys]
        for wanted, keys in zip(lemma, zip(*(row.keys for row in rows), strict=True), strict=True)
    ]
    cuts = {0, len(lemma), *(place for place in range(1, len(lemma)) if sides[place] != sides[place - 1])}
    for move in (move for row in rows for move in row.moves):
        start, stop = min(move.source[0], move.target[0]), max(move.source[-1], move.target[-1]) + 1
        while start not in cuts:
            start -= 1
        while stop not in cuts:
            stop += 1
        readings = {tuple(keys) for row in rows if LOST not in (keys := row.keys[start:stop])}
        is_attested = tuple(lemma[start:stop]) in readings  # A lemma is always some witness's reading.
        if is_attested and stop - start <= MOST_PLACES and len(readings) <= MOST_READINGS:
            cuts.difference_update(range(start + 1, stop))
    return [_segment(collation, start, stop) for start, stop in pairwise(sorted(cuts))]


def _segment(collation: Collation, start: int, stop: int) -> Segment:
    by_keys: dict[tuple[str, ...], list[int]] = {}
    for witness, row in collation.rows.items():
        by_keys.setdefault(tuple(row.keys[start:stop]), []).append(witness)
    wanted = _signs(collation.lemma[start:stop])
    readings: dict[tuple[Variation, tuple[str, ...]], list[int]] = {}
    for keys, witnesses in by_keys.items():
        signs = _signs(keys)
        if signs == wanted and LOST not in signs:
            readings.setdefault((Variation.AGREEMENT, signs), []).extend(witnesses)
        else:
            for witness in witnesses:
                readings.setdefault((_kind(collation.rows[witness].variations[start:stop]), signs), []).append(witness)
    listed = [Reading(kind, signs, tuple(sorted(witnesses))) for (kind, signs), witnesses in readings.items()]
    listed.sort(key=lambda own: (own.signs != wanted, own.kind is Variation.LOST, -len(own.witnesses)))
    return Segment(range(start, stop), listed[0], tuple(listed[1:]))


def _signs(keys: tuple[str, ...] | list[str]) -> tuple[str, ...]:
    signs = tuple(filter(None, keys))
    if LOST not in signs:
        return signs
    return tuple(key for before, key in pairwise(("", *signs)) if not before == key == LOST)


def _kind(variations: list[Variation]) -> Variation:
    kinds = set(variations) - {Variation.AGREEMENT, Variation.GROUPING, Variation.LOST}
    if len(kinds) == 1:
        return kinds.pop()
    return Variation.SUBSTITUTION if kinds else Variation.LOST


def groupings(collation: Collation) -> list[Segment]:
    """Where witnesses have the same signs in other quadrats. These may overlap each other and the segments."""
    found: dict[tuple[int, int, int], dict[tuple[str, ...], list[int]]] = {}
    for witness, row in collation.rows.items():
        for start, stop, model in _regrouped(collation, row):
            found.setdefault((start, stop, model), {}).setdefault(_quadrats(row, start, stop), []).append(witness)
    entries = []
    for (start, stop, model), others in sorted(found.items()):
        usual = _quadrats(collation.rows[model], start, stop)
        keys = collation.rows[model].keys[start:stop]
        same = (
            w
            for w, row in collation.rows.items()
            if row.keys[start:stop] == keys and _quadrats(row, start, stop) == usual
        )
        readings = (Reading(Variation.GROUPING, quadrats, tuple(witnesses)) for quadrats, witnesses in others.items())
        entries.append(Segment(range(start, stop), Reading(Variation.AGREEMENT, usual, tuple(same)), tuple(readings)))
    return entries


def _regrouped(collation: Collation, row: Row) -> Iterator[tuple[int, int, int]]:
    """Runs of whole quadrats, in both the row and its model, that hold the same signs: start, stop and the model."""
    stop = 0
    for place, variation in enumerate(row.variations):
        if variation is Variation.GROUPING and place >= stop and (model := collation.models[place]) is not None:
            span = shared_quadrats(place, collation.rows[model], row)
            assert span is not None
            stop = span.stop
            yield span.start, stop, model


def _quadrats(row: Row, start: int, stop: int) -> tuple[str, ...]:
    firsts = [token for token in row.tokens[start:stop] if token and not token.before]
    written: list[str] = []
    for is_enclosed, run in groupby(firsts, lambda token: token.is_enclosed):
        quadrats = [token.quadrat for token in run]
        written += [f"<-{'-'.join(quadrats)}->"] if is_enclosed else quadrats
    return tuple(written)
