"""The distinct spellings of what a search finds, by witness and necropolis."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain

from corpus.models import Witness
from mdc.collation.tokens import Token, tokens
from mdc.parser import parse
from study.search.excerpts import excerpt
from study.search.hits import Search
from study.search.outline import WORD, Match
from transcription.models import Attestation

_PLAIN = re.compile(r"[A-Za-z0-9:*&()-]+")
_BETWEEN_QUADRATS = re.compile(r"-(?:~-)+")


@dataclass
class Tally:
    mdc: str
    known: Mapping[int, Witness] = field(repr=False)
    counts: Counter[int] = field(default_factory=Counter)  # By witnesses' ids, and 0 for texts that are not yet cited.

    @property
    def count(self) -> int:
        return self.counts.total()

    @property
    def witnesses(self) -> list[tuple[Witness | None, int]]:
        cited = [(witness, self.counts[pk]) for pk, witness in self.known.items() if pk in self.counts]
        return [*cited, (None, self.counts[0])] if 0 in self.counts else [*cited]

    @property
    def necropolises(self) -> Counter[str]:
        """The blank is for witnesses whose necropolis is not known."""
        counts: Counter[str] = Counter()
        for pk, count in self.counts.items():
            counts[self.known[pk].necropolis if pk else ""] += count
        return counts


@dataclass
class _Written:
    """All the matches that are the same stretch of outline, and so the same spelling, with one text that has it."""

    mdc: str
    match: Match
    witnesses: list[int]

    def tokens(self) -> list[Token]:
        written = _BETWEEN_QUADRATS.sub("-", self.match.written)
        if not _PLAIN.fullmatch(written):
            return tokens(excerpt(parse(self.mdc), self.match.places).found)
        # Most stretches are MdC already, but for the brackets that open before them or close after.
        depths = list(accumulate(((char == "(") - (char == ")") for char in written), initial=0))
        return tokens(parse("(" * -min(depths) + written + ")" * (depths[-1] - min(depths))))


class Spelling:
    """One sequence of signs. Telling its groupings apart takes the parser, and so waits until it is shown."""

    def __init__(self, written: list[_Written], known: Mapping[int, Witness]) -> None:
        self._written, self._known = written, known
        self.count = sum(len(each.witnesses) for each in written)

    @cached_property
    def groupings(self) -> list[Tally]:
        """The commonest first."""
        tallies: dict[str, Tally] = {}
        for written in self._written:
            mdc = "-".join(token.quadrat for token in written.tokens() if not token.before)
            tallies.setdefault(mdc, Tally(mdc, self._known)).counts.update(written.witnesses)
        return sorted(tallies.values(), key=lambda tally: (-tally.count, tally.mdc))

    @cached_property
    def whole(self) -> Tally:
        signs = "-".join(token.key for token in self._written[0].tokens())
        return Tally(signs, self._known, Counter(chain.from_iterable(each.witnesses for each in self._written)))


@dataclass(frozen=True)
class Inventory:
    spellings: list[Spelling]  # The commonest first.
    total: Tally
    unattested: int  # Matches that are partly lost or restored, and so are no evidence of a spelling.


def inventory(search: Search) -> Inventory:
    found: dict[str, _Written] = {}
    unattested = 0
    for in_text, (mdc, witness) in search.scan(search.texts.filter(attestation=Attestation.PRESENT), "copy__witness"):
        for match in in_text:
            if not match.is_attested:
                unattested += 1
            elif written := found.get(match.written):
                written.witnesses.append(witness or 0)
            else:
                found[match.written] = _Written(mdc, match, [witness or 0])
    known = {witness.pk: witness for witness in search.project.witness_set.all()}
    by_signs, total = defaultdict(list), Tally("", known)
    for key, written in found.items():
        if signs := tuple(WORD.findall(key)):
            by_signs[signs].append(written)
            total.counts.update(written.witnesses)
    spellings = [Spelling(by_signs[signs], known) for signs in sorted(by_signs)]
    return Inventory(sorted(spellings, key=lambda spelling: -spelling.count), total, unattested)
