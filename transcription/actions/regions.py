"""Drawing, changing and discarding regions."""

from corpus import jobs
from corpus.access import require
from corpus.errors import Refusal
from corpus.history import Act, Fields, action
from corpus.models import Page, Role
from corpus.models.jobs import Queue
from mdc.geometry import Box
from transcription.editing import Edit
from transcription.models import Region, Transcription

READ_REGION = "read_region"
SMALLEST_SIDE = 4  # Pixels.
REGION_FIELDS = ("page_id", "x1", "y1", "x2", "y2", "layout", "faces", "retrograde")


def box_fields(page: Page, box: Box) -> Fields:
    inside = box.clipped(Box(0, 0, page.width, page.height))
    if min(inside.width, inside.height) < SMALLEST_SIDE:
        raise Refusal(f"A region must lie on the page, and be at least {SMALLEST_SIDE} pixels each way.")
    return dict(zip(Box._fields, inside.rounded(), strict=True))


def new_region(page: Page, box: Box, **fields: str) -> Region:
    """With a transcription of its own, which is not yet cited."""
    transcription = Transcription.objects.create(project_id=page.project_id)
    return Region.objects.create(
        project_id=page.project_id, transcription=transcription, page=page, **box_fields(page, box), **fields
    )


@action
def draw_region(act: Act, page: Page, box: Box) -> int:
    require(act.by, page.project_id, Role.EDITOR)
    region = new_region(page, box)
    act.created("draw", region, *REGION_FIELDS)
    _read(region)
    return region.transcription_id


@action
def change_region(
    act: Act, /, region: Region, *, seen_version: int, box: Box | None = None, **fields: str | bool
) -> int:
    """Change its box, layout, facing or direction, and have it read again."""
    edit = Edit(act, region.transcription_id, Role.EDITOR, seen_version)
    region = edit.region(region.pk)
    act.change("change", region, **(box_fields(region.page, box) if box else {}), **fields)
    _read(region)
    return edit.save("edit")


@action
def discard_region(act: Act, region: Region, *, seen_version: int) -> int:
    """Its glyphs go with it, and so does its transcription if it has no other region."""
    edit = Edit(act, region.transcription_id, Role.EDITOR, seen_version)
    region = edit.region(region.pk)
    is_last = len(edit.regions) == 1
    if is_last and edit.transcription.published_id:
        raise Refusal("This text has been verified. A reviewer must withdraw it first.")
    act.change("discard", region, is_deleted=True)
    if is_last:
        return edit.save("discard", is_deleted=True)
    edit.delete(glyph for glyph in edit.glyphs.values() if glyph.region_id == region.pk)
    return edit.save_text("edit")


def _read(region: Region) -> None:
    jobs.enqueue(READ_REGION, region.project_id, Queue.NOW, page=region.page, region_id=region.pk)
