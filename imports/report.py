"""What an import would do or has done, and what stands in its way."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

from corpus.errors import Refusal
from mdc.errors import MdCError
from mdc.signs import UnknownSign

MOST_LISTED = 200  # Of each kind of remark. The rest are only counted.
MOST_SHOWN = 12  # Rows of the sample.
LONGEST = 400  # Characters of any one thing that a report quotes.


class Outcome(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    KEPT = "kept"  # The file differs from somebody's work, which stays.


class Report:
    def __init__(self, *, overwrite: bool = False) -> None:
        self._overwrite = overwrite
        self._counts: dict[str, Counter[Outcome]] = defaultdict(Counter)
        self._listed: dict[str, list[dict[str, str]]] = {"errors": [], "conflicts": [], "notes": [], "sample": []}
        self._totals: Counter[str] = Counter()
        self._contested = hashlib.sha256()

    @property
    def has_errors(self) -> bool:
        return bool(self._totals["errors"])

    @property
    def contested(self) -> str:
        """It differs between two reports whose conflicts do."""
        return self._contested.hexdigest()

    def count(self, things: str, outcome: Outcome, number: int = 1) -> None:
        self._counts[things][outcome] += number

    def error(self, place: str, cause: str) -> None:
        """With any error, nothing is imported."""
        self._list("errors", MOST_LISTED, place=place, cause=cause)

    @contextmanager
    def checking(self, place: str) -> Iterator[None]:
        """A refusal inside becomes an error at the place, and the reading goes on after the block."""
        try:
            yield
        except (Refusal, MdCError, UnknownSign) as error:
            self.error(getattr(error, "details", {}).get("place", place), str(error))

    def may_overwrite(self, place: str, what: str, ours: str, theirs: str) -> bool:
        """Record that the file differs from somebody's work, and say whether the person has asked to replace it."""
        self._contested.update(repr((what, ours)).encode())
        self._list("conflicts", MOST_LISTED, place=place, what=what, in_medu=ours, in_file=theirs)
        return self._overwrite

    def note(self, place: str, remark: str) -> None:
        self._list("notes", MOST_LISTED, place=place, remark=remark)

    def show(self, **cells: str) -> None:
        """A row as it was understood. The first few are shown, so that a misread column is seen."""
        self._list("sample", MOST_SHOWN, **cells)

    def _list(self, kind: str, most: int, /, **fields: str) -> None:
        self._totals[kind] += 1
        if self._totals[kind] <= most:
            self._listed[kind].append({name: _quoted(text) for name, text in fields.items()})

    def as_json(self) -> dict[str, Any]:
        sample = self._listed["sample"]
        columns = list(dict.fromkeys(name for row in sample for name in row if any(r.get(name) for r in sample)))
        return {
            "counts": [
                {"things": things} | {outcome.value: counted[outcome] for outcome in Outcome}
                for things, counted in self._counts.items()
                if counted.total()
            ],
            **{kind: self._listed[kind] for kind in ("errors", "conflicts", "notes")},
            **{f"{kind[:-1]}_count": self._totals[kind] for kind in ("errors", "conflicts", "notes")},
            "sample": {"columns": columns, "rows": [[row.get(name, "") for name in columns] for row in sample]},
            "contested": self.contested,
        }


def _quoted(text: str) -> str:
    """Short, and with nothing that a database cannot store."""
    text = text if len(text) <= LONGEST else f"{text[:LONGEST]}…"
    return text.encode(errors="replace").decode().replace("\0", "?")
