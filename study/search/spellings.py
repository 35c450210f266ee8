"""The distinct spellings of what a search finds, by witness and necropolis."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from corpus.models import Copy, Witness
from mdc.collation.tokens import tokens
from mdc.parser import parse
from study.search.excerpts import excerpt
from study.search.hits import Search
from study.search.outline import WORD, Match
from transcription.models import Attestation

_AS_WRITTEN = re.compile(r"[A-Za-z0-9:*-]+")


@dataclass
class Tally:
    """Counted by witness; None is for texts that are not yet cited."""

    mdc: str
    counts: Counter[Witness | None] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        return self.counts.total()

    @property
    def witnesses(self) -> list[tuple[Witness | None, int]]:
        return sorted(self.counts.items(), key=lambda pair: pair[0].sort_key if pair[0] else "~")

    @property
    def necropolises(self) -> Counter[str]:
        """The blank is for witnesses whose necropolis is not known."""
        counts: Counter[str] = Counter()
        for witness, count in self.counts.items():
            counts[witness.necropolis if witness else ""] += count
        return counts


@dataclass
class _Written:
    """All the matches that are the same stretch of outline, and so the same spelling, with one text that has it."""

    mdc: str
    match: Match
    copies: Counter[int | None] = field(default_factory=Counter)

    def quadrats(self) -> list[str]:
        if _AS_WRITTEN.fullmatch(self.match.written):
            return self.match.written.split("-")
        found = excerpt(parse(self.mdc), self.match.places).found
        return [token.quadrat for token in tokens(found) if not token.before]


class Spelling:
    """One sequence of signs. Telling its groupings apart takes the parser, and so waits until it is shown."""

    def __init__(self, written: list[_Written], witnesses: dict[int | None, Witness]) -> None:
        self._written, self._witnesses = written, witnesses
        self.count = sum(each.copies.total() for each in written)

    @cached_property
    def groupings(self) -> list[Tally]:
        """The commonest first."""
        tallies: dict[str, Tally] = {}
        for written in self._written:
            mdc = "-".join(written.quadrats())
            counts = tallies.setdefault(mdc, Tally(mdc)).counts
            for copy, count in written.copies.items():
                counts[self._witnesses.get(copy)] += count
        return sorted(tallies.values(), key=lambda tally: (-tally.count, tally.mdc))

    @cached_property
    def whole(self) -> Tally:
        signs = "-".join(token.key for token in tokens(parse(self.groupings[0].mdc)))
        return Tally(signs, sum((tally.counts for tally in self.groupings), Counter()))


@dataclass(frozen=True)
class Inventory:
    spellings: list[Spelling]  # The commonest first.
    total: Tally
    unattested: int  # Matches that are partly lost or restored, and so are no evidence of a spelling.


def inventory(search: Search) -> Inventory:
    found: dict[str, _Written] = {}
    unattested = 0
    for in_text, (mdc, copy) in search.scan(search.texts.filter(attestation=Attestation.PRESENT), "copy"):
        for match in in_text:
            if not match.is_attested:
                unattested += 1
            elif written := found.get(match.written):
                written.copies[copy] += 1
            else:
                found[match.written] = _Written(mdc, match, Counter([copy]))
    by_signs = defaultdict(list)
    copies: Counter[int | None] = Counter()
    for key, written in found.items():
        if signs := tuple(WORD.findall(key)):
            by_signs[signs].append(written)
            copies.update(written.copies)
    witnesses, total = _witnesses_of(search), Tally("")
    for copy, count in copies.items():
        total.counts[witnesses.get(copy)] += count
    spellings = [Spelling(by_signs[signs], witnesses) for signs in sorted(by_signs)]
    return Inventory(sorted(spellings, key=lambda spelling: -spelling.count), total, unattested)


def _witnesses_of(search: Search) -> dict[int | None, Witness]:
    """By the ids of their copies."""
    witnesses = search.project.witness_set.in_bulk()
    copies = Copy.objects.filter(project=search.project, witness__in=witnesses).values_list("id", "witness")
    return {copy: witnesses[witness] for copy, witness in copies}
