"""Adding, moving, splitting and merging glyphs' boxes. The machine then names whatever no person has."""

from collections.abc import Iterable

from corpus import jobs
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Role
from corpus.models.jobs import Queue
from mdc.geometry import Box, Facing, Layout
from mdc.regrouping import placed
from mdc.tree import UNREAD_NOTE, Kind
from transcription.actions.regions import on_page
from transcription.editing import Edit
from transcription.models import Glyph, Region

NAME_GLYPHS = "name_glyphs"
SMALLEST_SIDE = 2  # Pixels.


@action
def add_box(act: Act, region: Region, box: Box) -> int:
    edit = Edit(act, region.transcription_id, Role.EDITOR)
    _name(edit, [_add(edit, edit.region(region.pk), box)])
    return edit.save_text("edit")


@action
def move_box(act: Act, glyph: Glyph, box: Box, *, seen_version: int) -> int:
    """This also gives a typed glyph a box."""
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    glyph = edit.glyph(glyph.pk, seen_version)
    _set_box(edit, glyph, box, glyph.reviewed_by_id)
    _name(edit, [glyph])
    return edit.save_text("edit")


@action
def split_box(act: Act, glyph: Glyph, *, across: bool, seen_version: int) -> int:
    """In halves: side by side if `across`, or else one above the other."""
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    glyph = edit.glyph(glyph.pk, seen_version)
    box = box_of(glyph)
    (x1, y1, x2, y2), (x, y) = box, box.centre
    first, second = (Box(x1, y1, x, y2), Box(x, y1, x2, y2)) if across else (Box(x1, y1, x2, y), Box(x1, y, x2, y2))
    _set_box(edit, glyph, first, None)
    _name(edit, [glyph, _add(edit, edit.region(glyph.region_id or 0), second)])
    return edit.save_text("edit")


@action
def merge_boxes(act: Act, glyph: Glyph, other_id: int, *, seen_version: int, other_version: int) -> int:
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    glyph, other = edit.glyph(glyph.pk, seen_version), edit.glyph(other_id, other_version)
    if other == glyph or other.region_id != glyph.region_id:
        raise Refusal("Only two signs of one region can be merged.")
    _set_box(edit, glyph, Box.around([box_of(glyph), box_of(other)]), None)
    edit.delete([other])
    _name(edit, [glyph])
    return edit.save_text("edit")


def box_of(glyph: Glyph) -> Box:
    if not glyph.box:
        raise Refusal(f"{glyph} was typed, and has no box.")
    return Box(*glyph.box)


def _set_box(edit: Edit, glyph: Glyph, box: Box, reviewed_by_id: int | None) -> None:
    edges = on_page(edit.region(glyph.region_id or 0).page, box, SMALLEST_SIDE)
    outline = glyph.outline if edges == glyph.box else None
    edit.act.change("box", glyph, box=edges, outline=outline, reviewed_by_id=reviewed_by_id, version=glyph.version + 1)


def _name(edit: Edit, glyphs: Iterable[Glyph]) -> None:
    ids, regions = zip(*((glyph.pk, edit.region(glyph.region_id or 0)) for glyph in glyphs), strict=True)
    jobs.enqueue(NAME_GLYPHS, regions[0].project_id, Queue.NOW, page=regions[0].page, glyph_ids=ids)


def _add(edit: Edit, region: Region, box: Box) -> Glyph:
    """A glyph that nothing has named yet, put in the text where its box lies on the page."""
    text = edit.text
    glyph = Glyph(
        project_id=region.project_id, transcription_id=region.transcription_id, region=region, kind=Kind.NOTE,
        code=UNREAD_NOTE, box=on_page(region.page, box, SMALLEST_SIDE),
    )  # fmt: skip
    edit.add([glyph])
    own = {pk: Box(*other.box) for pk, other in edit.glyphs.items() if other.box and other.region_id == region.pk}
    if (region.faces == Facing.RIGHT) != region.retrograde:
        own = {pk: box.mirrored() for pk, box in own.items()}
    earlier = {
        pk
        for pk, other in edit.glyphs.items()
        if other.region_id and edit.regions[other.region_id].order < region.order
    }
    edit.text = placed(text, glyph.leaf, own, Layout.of(region.layout, region.box), earlier)
    return glyph
