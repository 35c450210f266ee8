"""What every format is written from: the chosen rows, and on demand their regions, glyphs and pages."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from django.utils import timezone

from corpus.models import Page, Project, User
from corpus.sign_list import signs_of
from mdc.parser import parse
from mdc.sign_list import SignList
from mdc.to_unicode import to_unicode
from mdc.tree import Kind, Leaf, leaves
from transcription.evidence import Area, Reading, Traces, traces_of
from transcription.models import Evidence, Status
from transcription.rows import Row

BATCH = 100  # Texts whose glyphs are in memory at once.


class Text(NamedTuple):
    row: Row
    regions: list[Area]
    glyphs: list[Reading]

    @property
    def status(self) -> str:
        return str(self.row.get("status", Status.VERIFIED.value))

    @property
    def siglum(self) -> str:
        """With the copy's label, if it has one."""
        return " ".join(filter(None, [self.row["witness"], self.row["copy"]]))

    @property
    def citation(self) -> str:
        return " ".join(filter(None, [self.row["token"], self.siglum])) or f"Text {self.row['id']}"

    def by_region(self) -> list[tuple[Area, list[Reading]]]:
        """A typed glyph that has no region goes with the glyph before it."""
        if not self.regions:
            return []
        held: dict[int | None, list[Reading]] = {region.id: [] for region in self.regions}
        current = held[self.regions[0].id]
        for glyph in self.glyphs:
            current = held.get(glyph.region, current)
            current.append(glyph)
        return [(region, held[region.id]) for region in self.regions]

    def doubt(self, glyph: Reading) -> float | None:
        """The machine's confidence, where nobody but the machine stands behind the reading."""
        is_unchecked = self.status != Status.VERIFIED and glyph.reviewer is None and glyph.code == glyph.predicted
        return glyph.confidence if is_unchecked else None


@dataclass
class Source:
    project: Project
    rows: Callable[[], Iterator[Row]]
    title: str
    working: bool = False
    filters: Mapping[str, Any] = field(default_factory=dict)
    at: datetime = field(default_factory=timezone.now)
    address: str = ""  # Where the files are to be published, if they are.

    def texts(self) -> Iterator[Text]:
        rows = self.rows()
        while batch := list(islice(rows, BATCH)):
            traces = traces_of({row["id"]: row["structure"] for row in batch}) if self.working else _verified(batch)
            for row in batch:
                yield Text(row, *traces.get(row["id"]) or _unplaced(row))

    def character(self, glyph: Reading | Leaf) -> str:
        """One glyph in Unicode; a note or a line number is its words."""
        if glyph.kind == Kind.SIGN:
            return self.signs.character(glyph.code) or f"‹{glyph.code}›"
        return to_unicode([Leaf(glyph.code, Kind(glyph.kind))]) or glyph.code

    @cached_property
    def signs(self) -> SignList:
        return signs_of(self.project.pk)

    @property
    def language(self) -> str:
        """As a BCP 47 tag."""
        return "egy-Egyp" if self.signs.is_egyptian else "und"

    @cached_property
    def pages(self) -> dict[int, Page]:
        """In the order of the editions."""
        pages = self.project.page_set.select_related("edition", "upload")
        return {page.pk: page for page in pages.order_by("edition__title", "edition", "upload", "index")}

    @cached_property
    def usernames(self) -> dict[int | None, str]:
        return dict(User.objects.filter(memberships__project=self.project).values_list("pk", "username"))


def _verified(rows: list[Row]) -> dict[int, Traces]:
    """The regions and glyphs that were verified, whatever has happened to their rows since."""
    owners = {row["evidence"]: row["id"] for row in rows if row["evidence"]}
    return {
        owners[pk]: Traces([Area(*region) for region in regions], [Reading(*glyph) for glyph in glyphs])
        for pk, regions, glyphs in Evidence.objects.filter(pk__in=owners).values_list("pk", "regions", "glyphs")
    }


def _unplaced(row: Row) -> Traces:
    """For a revision that has its wording alone."""
    written = (leaf for leaf in leaves(parse(row["mdc"])) if leaf.kind is not Kind.SPACE)
    return Traces([], [Reading(None, leaf.kind.value, leaf.code, sorted(leaf.marks)) for leaf in written])
