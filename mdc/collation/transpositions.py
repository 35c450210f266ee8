"""Finds the signs that a witness has in another order than the lemma."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mdc.collation.tokens import LOST, NOTHING

# A run of signs has moved if it is found again across at most this many signs for each of its own. Further off,
# one common sign lacking here and added there is chance.
REACH = 2
FURTHEST = 60  # Places.


class Move(NamedTuple):
    """The places of a run in the lemma, and in the witness."""

    source: list[int]
    target: list[int]


def moves(keys: list[str], lemma: list[str]) -> Iterator[Move]:
    """The longest runs are paired first, and each sign once."""
    differing = [place for place, key in enumerate(keys) if key != lemma[place] and key != LOST]
    lacking = defaultdict(list)
    for place in differing:
        lacking[lemma[place]].append(place)
    found = []
    for target in differing:
        if keys[target] and (sources := lacking.get(keys[target])):
            near = sources[bisect_left(sources, target - FURTHEST) : bisect_left(sources, target + FURTHEST)]
            found += [_run(keys, lemma, source, target) for source in near]
    sources_used: set[int] = set()
    targets_used: set[int] = set()
    for move in sorted(found, key=lambda move: (-len(move.source), abs(move.source[0] - move.target[0]))):
        between = keys[min(move.source[-1], move.target[-1]) + 1 : max(move.source[0], move.target[0])]
        is_near = sum(map(bool, between)) <= REACH * len(move.source)
        if (
            is_near
            and _crosses(move, keys, lemma)
            and sources_used.isdisjoint(move.source)
            and targets_used.isdisjoint(move.target)
        ):
            sources_used.update(move.source)
            targets_used.update(move.target)
            yield move


def _crosses(move: Move, keys: list[str], lemma: list[str]) -> bool:
    """Order has changed only if the run passes a sign that both have."""
    span = range(min(move.source[0], move.target[0]), max(move.source[-1], move.target[-1]) + 1)
    passed = {keys[place] for place in span if place not in move.target} - {LOST, NOTHING}
    return any(lemma[place] in passed for place in span if place not in move.source)


def _run(keys: list[str], lemma: list[str], source: int, target: int) -> Move:
    move = Move([], [])
    for old, new in zip(_unshared(lemma, keys, source), _unshared(keys, lemma, target), strict=False):
        if lemma[old] != keys[new]:
            break
        move.source.append(old)
        move.target.append(new)
    return move


def _unshared(row: list[str], other: list[str], start: int) -> Iterator[int]:
    """The places of the row's signs from `start` on, for as long as the other row is known to differ."""
    for place in range(start, min(start + FURTHEST, len(row))):
        if row[place]:
            if row[place] in (other[place], LOST) or other[place] == LOST:
                return
            yield place
