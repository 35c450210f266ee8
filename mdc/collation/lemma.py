"""The reading that the witnesses are compared with. It is a point of reference, and no claim about the original."""

from collections.abc import Iterator, Sequence

from mdc.collation.tokens import LOST, NOTHING

NEAR = 4  # Places.


def lemma_of(rows: Sequence[list[str]], base: list[str] | None) -> list[str]:
    """The base's reading, or where there is none the commonest; of equally common ones, the earliest row's."""
    columns = list(zip(*rows, strict=True))
    lemma = [*map(_commonest, columns)]
    for span in _unsettled(columns):
        if readings := [row[span] for row in rows if LOST not in row[span]]:
            lemma[span] = max(readings, key=readings.count)
    return [usual if own == LOST else own for own, usual in zip(base, lemma, strict=True)] if base else lemma


def _commonest(keys: tuple[str, ...]) -> str:
    """Where most witnesses have a sign so has the lemma, however they differ in which."""
    lacking = keys.count(NOTHING)
    unwanted = (LOST, NOTHING) if len(keys) - keys.count(LOST) > 2 * lacking else (LOST,)
    return max((key for key in dict.fromkeys(keys) if key not in unwanted), key=keys.count, default=LOST)


def _unsettled(columns: list[tuple[str, ...]]) -> Iterator[slice]:
    """Stretches in which witnesses put one sign in different places. Place by place, its votes would be split."""
    last_seen: dict[str, int] = {}
    span = slice(0, 0)
    for place, keys in enumerate(columns):
        for key in dict.fromkeys(keys):
            before, last_seen[key] = last_seen.get(key, -NEAR - 1), place
            if place - before > NEAR or key in (LOST, NOTHING) or (key, key) in zip(columns[before], keys, strict=True):
                continue
            if before >= span.stop:
                yield span
            span = slice(before if before >= span.stop else min(span.start, before), place + 1)
    yield span
