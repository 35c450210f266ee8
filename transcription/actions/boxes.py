"""Adding, moving, splitting and merging glyphs' boxes. The machine then names whatever no person has."""

from collections.abc import Iterable

from corpus import jobs
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Role
from corpus.models.jobs import Queue
from mdc.geometry import Box, Facing, Layout
from mdc.grouping import Item, arrange
from mdc.regrouping import inserted_after
from mdc.tree import UNREAD_NOTE, Enclosure, Kind, Leaf, Node, leaves
from transcription.actions.regions import on_page
from transcription.editing import Edit
from transcription.models import Glyph, Region

NAME_GLYPHS = "name_glyphs"
SMALLEST_SIDE = 2  # Pixels.
ALONGSIDE = 0.4  # The share of its length for which a box lies beside another, if the two are in one quadrat.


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
    box = _box_of(glyph)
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
    _set_box(edit, glyph, Box.around([_box_of(glyph), _box_of(other)]), None)
    edit.delete([other])
    _name(edit, [glyph])
    return edit.save_text("edit")


def _box_of(glyph: Glyph) -> Box:
    if not glyph.box:
        raise Refusal(f"{glyph} was typed, and has no box.")
    return Box(*glyph.box)


def _set_box(edit: Edit, glyph: Glyph, box: Box, reviewed_by_id: int | None) -> None:
    edges = on_page(edit.region(glyph.region_id or 0).page, box, SMALLEST_SIDE)
    edit.act.change("box", glyph, box=edges, reviewed_by_id=reviewed_by_id, version=glyph.version + 1)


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
    layout, leftwards = Layout(region.layout or Layout.COLUMN), (region.faces == Facing.RIGHT) != region.retrograde
    axis = int(layout is Layout.COLUMN)

    def item(leaf: Leaf) -> Item | None:
        own = edit.glyphs.get(leaf.ref or 0)
        if own is None or not own.box or own.region_id != region.pk:
            return None
        return Item(leaf, Box(*own.box).mirrored() if leftwards else Box(*own.box))

    def items(node: Node) -> list[Item]:
        return [found for leaf in leaves([node]) if (found := item(leaf))]

    (new,) = items(glyph.leaf)

    def is_alongside(other: Item) -> bool:
        (start, end), (own_start, own_end) = other.box[axis::2], new.box[axis::2]
        shared = min(end, own_end) - max(start, own_start)
        return (
            shared > ALONGSIDE * min(end - start, own_end - own_start) and next(leaves([other.node])).kind != Kind.NOTE
        )

    for index, node in enumerate(text):
        is_all_boxed = len(items(node)) == len(list(leaves([node])))
        if is_all_boxed and not isinstance(node, Enclosure) and any(map(is_alongside, items(node))):
            edit.text = text[:index] + arrange([*items(node), new], layout) + text[index + 1 :]
            return glyph
    earlier_regions = {pk for pk, other in edit.regions.items() if other.order < region.order}

    def is_earlier(leaf: Leaf) -> bool:
        other = item(leaf)
        if other is None:
            return leaf.ref in edit.glyphs and edit.glyphs[leaf.ref].region_id in earlier_regions
        return other.box.centre[axis] < new.box.centre[axis]

    earlier = [leaf.ref for leaf in leaves(text) if is_earlier(leaf)]
    edit.text = inserted_after(text, earlier[-1] if earlier else None, glyph.leaf)
    return glyph
