"""What the other witnesses of a section have in the place of each glyph of one text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from corpus.models import Copy
from mdc.collation import Row
from mdc.collation.tokens import LOST, Token
from mdc.tree import Kind
from study.synopsis import Passage, Synopsis
from transcription.models import Status, Transcription


class Support(NamedTuple):
    copy: Copy
    glyph: int | None  # If it has a crop.
    is_checked: bool  # By a person: the sign itself, or the whole text.


@dataclass(frozen=True)
class Alternative:
    """With no kind and no code, the witnesses have nothing there."""

    kind: Kind | None
    code: str
    witnesses: list[Support]


@dataclass(frozen=True)
class Parallel:
    glyph: int
    readings: list[Alternative]  # The best supported first.
    is_disputed: bool  # No witness has this sign there, and some have another.
    following: list[Alternative]  # The first sign that others have between this glyph and the next.


def parallels_of(text: Transcription) -> list[Parallel]:
    """This only reads. Whether a difference is a misreading or a variant is for a person to say."""
    if text.section is None or text.copy_id is None or text.is_deleted:
        return []
    synopsis = Synopsis(text.section, base=text.copy_id)
    (passage,) = synopsis.passages([text.section])
    rows = dict(passage.collation.rows)
    if synopsis.base not in rows or len(rows) < 2:
        return []
    own = rows.pop(synopsis.base)
    held = [place for place, token in enumerate(own.tokens) if token]
    parallels = []
    for place, following in zip(held, [*held[1:], len(own.keys)], strict=True):
        token = own.tokens[place]
        if token and token.leaf.ref and token.key != LOST:
            readings = _grouped(synopsis, passage, dict(_standing_for(place, rows)))
            codes = {(reading.kind, reading.code) for reading in readings if reading.kind}
            is_disputed = bool(codes) and (token.leaf.kind, token.leaf.code) not in codes
            added = dict(_first_between(range(place + 1, following), own, rows))
            parallels.append(Parallel(token.leaf.ref, readings, is_disputed, _grouped(synopsis, passage, added)))
    return parallels


def _standing_for(place: int, rows: dict[int, Row]) -> Iterator[tuple[int, Token | None]]:
    """A witness that has the sign nearby, in another order, has the sign."""
    for witness, row in rows.items():
        there = next((move.target[move.source.index(place)] for move in row.moves if place in move.source), place)
        if row.keys[there] != LOST:
            yield witness, row.tokens[there]


def _first_between(places: range, own: Row, rows: dict[int, Row]) -> Iterator[tuple[int, Token | None]]:
    for witness, row in rows.items():
        moved = {place for move in row.moves for place in move.target}
        for place in places:
            if not own.keys[place] and row.keys[place] not in ("", LOST) and place not in moved:
                yield witness, row.tokens[place]
                break


def _grouped(synopsis: Synopsis, passage: Passage, found: dict[int, Token | None]) -> list[Alternative]:
    readings: dict[tuple[Kind | None, str], list[Support]] = {}
    for witness, token in found.items():
        text, glyph = passage.texts[witness], token.leaf.ref if token else None
        is_checked = glyph in passage.trees.reviewed or bool(
            text and text.status in (Status.SUBMITTED, Status.VERIFIED)
        )
        support = Support(synopsis.copies[witness], glyph if glyph in passage.trees.boxed else None, is_checked)
        readings.setdefault((token.leaf.kind, token.leaf.code) if token else (None, ""), []).append(support)
    return sorted(
        (Alternative(*reading, witnesses) for reading, witnesses in readings.items()),
        key=lambda reading: (-len(reading.witnesses), -sum(support.is_checked for support in reading.witnesses)),
    )
