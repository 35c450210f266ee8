"""The table of a passage: a row for each witness, the lemma, and how each cell stands to the lemma."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from mdc.collation.alignment import align
from mdc.collation.lemma import lemma_of
from mdc.collation.tokens import LOST, Token, tokens
from mdc.collation.transpositions import Move, moves
from mdc.parser import parse
from mdc.tree import Mark, Text


class Absence(StrEnum):
    """Why a witness has no text of a passage. Only the first is evidence of what its scribe wrote."""

    OMITTED = "omitted"
    LOST = "lost"
    ELSEWHERE = "elsewhere"
    PENDING = "pending"  # Not yet transcribed.


class Variation(StrEnum):
    AGREEMENT = "agreement"
    SUBSTITUTION = "substitution"
    OMISSION = "omission"
    ADDITION = "addition"
    TRANSPOSITION = "transposition"
    GROUPING = "grouping"  # The lemma's signs, arranged otherwise.
    LOST = "lost"


@dataclass(slots=True)
class Row:
    """Each list but the last has an item for each place. A restored sign has its token, and LOST for its key."""

    keys: list[str]
    tokens: list[Token | None]
    variations: list[Variation]
    moves: list[Move]


@dataclass(slots=True)
class Collation:
    """A witness is known by its index among the texts that were collated, and is in either `rows` or `absent`."""

    rows: dict[int, Row]
    absent: dict[int, Absence]
    lemma: list[str]
    models: list[int | None]  # For each place, the witness whose grouping the others' is compared with.


def wording(attestation: str, mdc: str) -> Text | Absence:
    """What to collate for a stored transcription or revision."""
    return parse(mdc) if attestation == "present" else Absence(attestation)


def collate(texts: Sequence[Text | Absence], base: int | None = None) -> Collation:
    """The lemma is the base's reading, or where there is none the commonest; of equals, the earliest witness's."""
    rows, absent = aligned(texts)
    lemma = lemma_of([row.keys for row in rows.values()], rows[base].keys if base in rows else None)
    for row in rows.values():
        _compare(row, lemma)
    return Collation(rows, absent, lemma, [_compare_grouping(rows, place, base) for place in range(len(lemma))])


def aligned(texts: Sequence[Text | Absence]) -> tuple[dict[int, Row], dict[int, Absence]]:
    """The rows before they are compared with any lemma, and the witnesses that have none."""
    absent, present = {}, {}
    for witness, text in enumerate(texts):
        found = [] if isinstance(text, Absence) else tokens(text)
        if any(token.key != LOST for token in found):
            present[witness] = found
        else:
            absent[witness] = text if isinstance(text, Absence) else Absence.LOST if found else Absence.PENDING
    table = align([[token.key for token in found] for found in present.values()])
    return {witness: _row(keys, found) for (witness, found), keys in zip(present.items(), table, strict=True)}, absent


def _row(keys: list[str], found: list[Token]) -> Row:
    row, index = Row(keys, [None] * len(keys), [], []), 0
    for place, key in enumerate(keys):
        if index < len(found) and (token := found[index]).key == key:
            row.tokens[place], index = token, index + 1
            if token.leaf.marks and Mark.RESTORED in token.leaf.marks:
                keys[place] = LOST
    return row


def _compare(row: Row, lemma: list[str]) -> None:
    row.variations = [Variation.AGREEMENT] * len(lemma)
    for place, key in enumerate(row.keys):
        if key == LOST:
            row.variations[place] = Variation.LOST
        elif key != lemma[place]:
            row.variations[place] = (
                Variation.OMISSION if not key else Variation.SUBSTITUTION if lemma[place] else Variation.ADDITION
            )
    row.moves = list(moves(row.keys, lemma))
    for place in (place for move in row.moves for place in move.source):
        row.variations[place] = Variation.ADDITION if row.keys[place] else Variation.TRANSPOSITION
    for place in (place for move in row.moves for place in move.target):
        row.variations[place] = Variation.TRANSPOSITION


def _compare_grouping(rows: dict[int, Row], place: int, base: int | None) -> int | None:
    """Marks those that differ from the model in grouping alone, and returns the model."""
    arranged: dict[tuple[str, int, bool], list[int]] = {}
    agreement = Variation.AGREEMENT
    for witness, row in rows.items():
        if row.variations[place] is agreement and (token := row.tokens[place]):
            arranged.setdefault((token.quadrat, token.before, token.is_enclosed), []).append(witness)
    if not arranged:
        return None
    usual, *others = sorted(arranged.values(), key=lambda witnesses: (base not in witnesses, -len(witnesses)))
    model = base if base in usual else usual[0]
    for witness in (witness for witnesses in others for witness in witnesses):
        if shared_quadrats(place, rows[model], rows[witness]):
            rows[witness].variations[place] = Variation.GROUPING
    return model


def shared_quadrats(place: int, row: Row, other: Row) -> range | None:
    """The fewest places around this one that are whole quadrats in both rows, if both have the same signs there."""
    ends = []
    for step in (-1, 1):
        end = place
        while True:
            if row.keys[end] != other.keys[end] or row.keys[end] == LOST:
                return None
            own, theirs = row.tokens[end], other.tokens[end]
            if own and theirs and not (own.after or theirs.after if step > 0 else own.before or theirs.before):
                break
            end += step
        ends.append(end)
    return range(ends[0], ends[1] + 1)
