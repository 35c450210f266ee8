"""The one way to write to a text: lock it, change its rows, and bring its caches and status up to date."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from corpus.access import require
from corpus.errors import Refusal, Stale
from corpus.history import Act, Fields
from corpus.models import Event, Role
from corpus.prepared import Prepared
from mdc.errors import MAX_NESTING
from mdc.geometry import Box
from mdc.tree import Leaf, Text, depth, map_leaves, sign_codes
from mdc.writer import write
from transcription import structure
from transcription.models import Glyph, Region, Status, Transcription

GLYPH_FIELDS = ("region_id", "box", "kind", "code", "marks", "modifiers", "reviewed_by_id")


@Prepared
def _locked(pk: int) -> QuerySet[Transcription]:
    return Transcription.objects.filter(pk=pk).select_for_update(no_key=True)


@Prepared
def _glyphs(transcription_id: int) -> QuerySet[Glyph]:
    return Glyph.objects.filter(transcription=transcription_id, is_deleted=False)


class Edit:
    """Within an action. A role of None is for the machine, and for a caller that has checked the role itself."""

    def __init__(self, act: Act, transcription_id: int, role: Role | None, seen_version: int | None = None) -> None:
        self.act = act
        self.transcription = _locked(transcription_id)[0]
        if role is None:
            return
        require(act.by, self.transcription.project_id, role)
        if self.transcription.is_deleted:
            raise self.stale("Somebody has removed this text, or joined it to another.")
        if seen_version not in (None, self.transcription.version):
            raise self.stale("This text has changed since you saw it.")

    def stale(self, message: str) -> Stale:
        return Stale(message, transcription=self.transcription.pk)

    @cached_property
    def glyphs(self) -> dict[int, Glyph]:
        return {glyph.pk: glyph for glyph in _glyphs(self.transcription.pk)}

    @cached_property
    def regions(self) -> dict[int, Region]:
        return self.transcription.regions.filter(is_deleted=False).in_bulk()

    @cached_property
    def text(self) -> Text:
        """Assign to it to regroup. Leaves of glyphs that are deleted meanwhile drop out when it is saved."""
        return structure.load(self.transcription.structure, self.glyphs)

    def glyph(self, glyph_id: int, seen_version: int | None = None) -> Glyph:
        if glyph_id not in self.glyphs:
            raise self.stale("This sign has been deleted or read again since you saw it.")
        if seen_version not in (None, self.glyphs[glyph_id].version):
            raise self.stale("This sign has changed since you saw it.")
        return self.glyphs[glyph_id]

    def region(self, region_id: int) -> Region:
        if region_id not in self.regions:
            raise self.stale("This region has been removed or moved since you saw it.")
        return self.regions[region_id]

    def review(self, verb: str, glyph: Glyph, **values: Any) -> None:
        """A person's change to a glyph, after which the machine leaves it alone."""
        self.act.change(verb, glyph, **values, reviewed_by_id=self.act.by and self.act.by.pk, version=glyph.version + 1)

    def add(self, glyphs: list[Glyph]) -> None:
        self.glyphs |= {glyph.pk: glyph for glyph in Glyph.objects.bulk_create(glyphs)}
        Event.objects.bulk_create(self.act.event("add", glyph, None, snapshot(glyph)) for glyph in glyphs)

    def delete(self, glyphs: Iterable[Glyph]) -> None:
        self.text = self.text  # Read while every leaf still has its glyph.
        for glyph in list(glyphs):
            self.review("delete", self.glyphs.pop(glyph.pk), is_deleted=True)

    def caches(self) -> Fields:
        """The transcription's fields that follow from its tree and glyphs as they now stand."""

        def current(leaf: Leaf) -> Leaf | None:
            return leaf if leaf.ref is None else self.glyphs[leaf.ref].leaf if leaf.ref in self.glyphs else None

        text = map_leaves(self.text, current)
        return {"structure": structure.dump(text), "mdc": write(text), "signs": "-".join(sign_codes(text))}

    def reread(self) -> Fields:
        """The same after the machine's work. It leaves `version` alone, and so never makes a person's edit stale."""
        caches = self.caches()
        is_reworded = caches["mdc"] != self.transcription.mdc
        return caches | {"machine_version": self.transcription.machine_version + is_reworded}

    def save(self, verb: str, **values: Any) -> int:
        """Save what leaves the signs as they were. Each write of a person's calls this once: clients count on it."""
        if values.get("status", self.transcription.status) != self.transcription.status:
            values["status_since"] = timezone.now()
        return self.act.change(verb, self.transcription, **values, version=self.transcription.version + 1)

    def save_text(self, verb: str, **values: Any) -> int:
        """Save a person's work on the text. If the text now reads otherwise, it must be submitted afresh."""
        values = self.caches() | values
        check_depth(self.text)
        differs = any(
            values.get(name, old := getattr(self.transcription, name)) != old for name in ("mdc", "attestation")
        )
        if self.transcription.status == Status.VERIFIED and not differs:  # Its revision froze its boxes too.
            events = Event.objects.filter(action=self.act.row, transcription_id=self.transcription.pk)
            differs = events.filter(after__has_any_keys=["box", "outline", *Box._fields]).exists()
        if (differs or self.transcription.status == Status.DRAFT) and self.transcription.status != Status.IN_REVIEW:
            values |= {"status": Status.IN_REVIEW, "submitted_by_id": None}
        return self.save(verb, **values)


def check_depth(text: Text) -> None:
    if depth(text) > MAX_NESTING // 2:
        raise Refusal(f"Groups may be nested at most {MAX_NESTING // 2} deep.")


def snapshot(glyph: Glyph) -> Fields:
    return {name: getattr(glyph, name) for name in GLYPH_FIELDS}


def leaf_fields(leaf: Leaf) -> Fields:
    return {"kind": leaf.kind.value, "code": leaf.code, "marks": sorted(leaf.marks), "modifiers": list(leaf.modifiers)}
