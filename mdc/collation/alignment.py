"""Aligns sequences of keys in one table.

The most typical sequence goes in first, and the others are added one by one. Long runs that a sequence shares with
its nearest relative in the table are pinned there. What lies between them is fitted to all the table's rows at once,
by dynamic programming with affine gaps. A lacuna covers any number of places for nothing.
"""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq

from mdc.collation.tokens import LOST, NOTHING

# Two signs that change places must score more as a match between two gaps than as two substitutions.
MATCH, SUBSTITUTION, GAP_OPENING, GAP = 4.0, -1.0, -2.0, -1.0
MOVED = -0.25  # For substituting a sign that the other side has nearby, and that more likely has moved.
PINNED_RUN = 3  # Signs. A shorter run is often shared by chance.
LARGEST_FIT = 2_500  # Signs times places. It keeps the time for unrelated texts linear in their length.

Keys = tuple[str, ...]
Place = dict[str, int]  # How many rows have each sign there.
Pairs = list[tuple[int, int]]  # An index into the keys, and the place that it takes.
Trail = tuple["Trail", int, int] | None  # Pairs as a linked list, from the last.


def align(sequences: Sequence[Sequence[str]]) -> list[list[str]]:
    """Rows of one length. A row has NOTHING where it lacks a sign, and LOST wherever a lacuna could reach."""
    distinct = sorted(set(map(tuple, sequences)))  # So that the witnesses' order makes no difference.
    letters: dict[str, str] = {}
    spelt = {keys: "".join([letters.setdefault(key, chr(len(letters))) for key in keys]) for keys in distinct}
    likeness = {keys: {other: LCSseq.similarity(spelt[keys], spelt[other]) for other in distinct} for keys in distinct}
    places: list[Place] = []
    rows: dict[Keys, list[str]] = {}
    for keys in sorted(distinct, key=lambda keys: (LOST in keys, -sum(likeness[keys].values()))):
        pairs: Pairs = []
        if rows:
            guide = rows[max(rows, key=likeness[keys].__getitem__)]
            held = [place for place, key in enumerate(guide) if key and key != LOST]
            runs = LCSseq.editops(spelt[keys], "".join([letters[guide[place]] for place in held])).as_matching_blocks()
            pairs = _paired(keys, places, len(rows), [(run.a, held[run.b : run.b + run.size]) for run in runs[:-1]])
        rows[keys] = _added(keys, pairs, places, list(rows.values()))
    return [_with_losses(rows[tuple(keys)]) for keys in sequences]


def _paired(keys: Keys, places: list[Place], depth: int, runs: list[tuple[int, list[int]]]) -> Pairs:
    """Each run is where it starts among the keys, and its places."""
    pairs: Pairs = []
    index = place = 0
    for start, held in runs:
        # At a run's ends, a sign that few rows have there may belong elsewhere, which is for the fit to say.
        while len(held) > 1 and 2 * places[held[0]][keys[start]] < depth:
            start, held = start + 1, held[1:]
        while len(held) > 1 and 2 * places[held[-1]][keys[start + len(held) - 1]] < depth:
            held = held[:-1]
        if len(held) >= PINNED_RUN or (start - index) * (held[0] - place) > LARGEST_FIT / 2:
            pairs += _fitted(keys, range(index, start), places, range(place, held[0]), depth)
            pairs += enumerate(held, start)
            index, place = start + len(held), held[-1] + 1
    pairs += _fitted(keys, range(index, len(keys)), places, range(place, len(places)), depth)
    return pairs


def _fitted(keys: Keys, indices: range, places: list[Place], among: range, depth: int) -> Iterator[tuple[int, int]]:
    if len(indices) * len(among) > LARGEST_FIT:
        across, down = len(indices) // 2, len(among) // 2
        yield from _fitted(keys, indices[:across], places, among[:down], depth)
        yield from _fitted(keys, indices[across:], places, among[down:], depth)
    elif indices and among:
        best = _best_pairs(keys[indices.start : indices.stop], places[among.start : among.stop], depth)
        yield from ((indices[index], among[place]) for index, place in best)


def _best_pairs(keys: Keys, places: list[Place], depth: int) -> Pairs:
    """Passing over a place costs as much as the share of rows that have a sign in it. Ties pair early."""
    shares = [sum(place.values()) / depth for place in places]
    ours, theirs = set(keys), {key for place in places for key in place}
    substitutions = [SUBSTITUTION if ours.isdisjoint(place) else SUBSTITUTION + MOVED for place in places]
    # For each number of places used: the best score and its pairs, ending in a pair or in a gap.
    never: tuple[float, Trail] = (float("-inf"), None)
    paired, gapped = [(0.0, None), *[never] * len(places)], [never] * (len(places) + 1)
    for index in range(-1, len(keys)):
        key = keys[index] if index >= 0 else NOTHING
        if key == LOST:
            gapped = [own if own[0] >= other[0] else other for own, other in zip(paired, gapped, strict=True)]
            paired = [never] * len(gapped)
        elif key:
            ends, moved = [never], MOVED * (key in theirs)
            for at, place in enumerate(places):
                score, trail = paired[at] if paired[at][0] > gapped[at][0] else gapped[at]
                gain = MATCH + place[key] / depth if key in place else substitutions[at] + moved
                ends.append((score + gain, (trail, index, at)))
            gapped = [
                (own[0] + GAP_OPENING + GAP, own[1]) if own[0] + GAP_OPENING > other[0] else (other[0] + GAP, other[1])
                for own, other in zip(paired, gapped, strict=True)
            ]
            paired = ends
        for at, share in enumerate(shares):
            weight = 0 if key == LOST else share
            opened, continued = paired[at][0] + weight * GAP_OPENING, gapped[at][0]
            score, trail = (opened, paired[at][1]) if opened > continued else gapped[at]
            if score + weight * GAP >= gapped[at + 1][0]:
                gapped[at + 1] = score + weight * GAP, trail
    return _unlinked((paired[-1] if paired[-1][0] > gapped[-1][0] else gapped[-1])[1])


def _unlinked(trail: Trail) -> Pairs:
    pairs = []
    while trail:
        trail, index, place = trail
        pairs.append((index, place))
    return pairs[::-1]


def _added(keys: Keys, pairs: Pairs, places: list[Place], others: list[list[str]]) -> list[str]:
    """The new row. Keys that have no place get new ones, in `places` and in the other rows."""
    row: list[str] = []
    index = place = 0
    for next_index, next_place in [*pairs, (len(keys), len(places))]:
        if next_index > index or next_place > place:
            unplaced, passed = keys[index:next_index], next_place - place
            # A lacuna lies over the places that are passed, and needs one of its own only if there is none.
            cut = unplaced.index(LOST) if passed and LOST in unplaced else len(unplaced)
            for position, key in enumerate(unplaced):
                if position != cut:
                    places.insert(len(row), {})
                    for other in others:
                        other.insert(len(row), NOTHING)
                row += [key] if position != cut else [LOST, *[NOTHING] * (passed - 1)]
            row += [NOTHING] * passed if cut == len(unplaced) else []
        row += keys[next_index : next_index + 1]
        index, place = next_index + 1, next_place + 1
    for counts, key in zip(places, row, strict=True):
        if key and key != LOST:
            counts[key] = counts.get(key, 0) + 1
    return row


def _with_losses(row: list[str]) -> list[str]:
    row = row.copy()
    if LOST in row:
        for order in (range(1, len(row)), range(len(row) - 2, -1, -1)):
            for place in order:
                if not row[place] and row[place - order.step] == LOST:
                    row[place] = LOST
    return row
