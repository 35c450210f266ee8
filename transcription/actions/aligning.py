"""Giving a typed text its place on the page: a region, and then a box for each sign."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corpus import jobs
from corpus.errors import Refusal
from corpus.history import Act, Fields, action
from corpus.models import Event, Role
from corpus.models.jobs import Queue
from mdc.geometry import Box
from transcription.actions.machine import SAME_GLYPH
from transcription.actions.regions import REGION_FIELDS
from transcription.actions.text import GLOSSES, published_glosses
from transcription.editing import Edit
from transcription.models import Attestation, Glyph, Region, Status, Transcription

ALIGN_TEXT = "align_text"


@dataclass(frozen=True)
class Place:
    """Where a glyph stands, and what the machine makes of the sign there. A glyph that was not found has neither."""

    region_id: int
    box: Box | None = None
    prediction: Fields | None = None


@action
def align(act: Act, transcription_id: int, *, seen_version: int | None, queue: Queue = Queue.NOW) -> int:
    """Have the text's regions read, and its signs matched with what is found there."""
    edit = Edit(act, transcription_id, Role.EDITOR, seen_version)
    if not edit.regions:
        raise Refusal("This text has no region. Give a region on a page its section and witness.")
    if not edit.glyphs:
        raise Refusal("Type or paste the text first.")
    queue_alignment(act, next(iter(edit.regions.values())), queue)
    return edit.save("align")


def queue_alignment(act: Act | None, region: Region, queue: Queue) -> None:
    """The boxes become part of the act, if there is one, so that undoing it takes them back too."""
    action_id = act and act.row and act.row.pk
    jobs.enqueue(
        ALIGN_TEXT, region.project_id, queue, page=region.page, transcription_id=region.transcription_id,
        action_id=action_id,
    )  # fmt: skip


def awaits_region(typed: Transcription, found: Transcription) -> bool:
    """Whether `typed` came without a facsimile, and can take the regions of `found` with nobody's work lost."""
    if found.published_id or [text.regions.filter(is_deleted=False).exists() for text in (typed, found)] != [
        False,
        True,
    ]:
        return False
    return found.status == Status.DRAFT or not _is_worded(typed) or found.mdc in ("", typed.mdc)


def give_regions(act: Act, found: Edit, typed_id: int) -> int:
    """Within an action. A text that has signs keeps them, and is aligned; one that has none takes those found."""
    typed = Edit(act, typed_id, Role.EDITOR)
    was, glyphs, text = found.transcription, list(found.glyphs.values()), found.text
    for row in (*found.regions.values(), *was.comments.all()):
        act.change("move", row, transcription_id=typed_id)
    values = {
        name: " ".join(dict.fromkeys(filter(None, [getattr(typed.transcription, name), getattr(was, name)])))
        for name in GLOSSES
    }
    if _is_worded(typed.transcription):
        for glyph in glyphs:  # Not through `Edit.delete`, since nobody has judged them wrong.
            act.change("delete", glyph, is_deleted=True)
        first = next(iter(found.regions.values()))
        for glyph in typed.glyphs.values():
            act.change("move", glyph, region_id=first.pk)
        if typed.glyphs:
            queue_alignment(act, first, Queue.NOW)
    else:
        for glyph in glyphs:
            act.change("move", glyph, transcription_id=typed_id)
        typed.glyphs, typed.text = dict(found.glyphs), text
        status = Status.DRAFT if was.status == Status.DRAFT else Status.IN_REVIEW
        values |= typed.caches() | {"attestation": was.attestation, "status": status}
    found.text = ()
    found.save("join", **found.caches(), is_deleted=True)
    return typed.save("join", **values | published_glosses(typed.transcription, values))


def _is_worded(transcription: Transcription) -> bool:
    return bool(transcription.mdc) or transcription.attestation != Attestation.PRESENT


@action
def record_alignment(act: Act, regions: Sequence[Region], ways: Sequence[Fields], places: Mapping[Glyph, Place]) -> int:
    """The regions and glyphs are as they were when they were read; `ways` has each region's layout and facing.

    No reading changes, so versions stay, and nobody's next edit is stale. Boxes that a person has drawn stay too.
    """
    edit = Edit(act, regions[0].transcription_id, None)
    now = [[getattr(region, name) for name in ("pk", *REGION_FIELDS)] for region in edit.regions.values()]
    if now != [[getattr(region, name) for name in ("pk", *REGION_FIELDS)] for region in regions]:
        return edit.transcription.pk
    for region, way in zip(regions, ways, strict=True):
        Region.objects.filter(pk=region.pk).update(**way)
    events = Event.objects.filter(transcription_id=edit.transcription.pk, subject_type="glyph", verb__in=["box", "add"])
    drawn = {pk for pk, after in events.values_list("subject_id", "after") if after and after.get("box")}
    for read, place in places.items():
        glyph = edit.glyphs.get(read.pk)
        if glyph and (glyph.code, glyph.box) == (read.code, read.box) and not (glyph.box and glyph.pk in drawn):
            act.change("align", glyph, **_placed(glyph, place, list(places.values())))
    return edit.transcription.pk


def _placed(glyph: Glyph, place: Place, places: Sequence[Place]) -> Fields:
    def is_where_it_was(other: Place) -> bool:
        is_near = glyph.box and other.box and other.box.iou(Box(*glyph.box)) > SAME_GLYPH
        return bool(is_near) and other.region_id == glyph.region_id

    if is_where_it_was(place) or (glyph.box and not place.box and not any(map(is_where_it_was, places))):
        return {}
    values: Fields = {"region_id": place.region_id, "box": place.box and place.box.rounded(), "outline": None}
    if place.prediction:
        values |= {"prediction": place.prediction, "typicality": place.prediction["typicality"]}
    return values
