"""Drawing, changing and discarding regions."""

from collections.abc import Mapping

from corpus import jobs
from corpus.access import require
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Act, Fields, action
from corpus.models import Page, Role
from corpus.models.jobs import Queue
from mdc.geometry import Box
from transcription.editing import Edit
from transcription.models import Region, Status, Transcription

READ_REGION = "read_region"
SMALLEST_SIDE = 4  # Pixels.
REGION_FIELDS = ("page_id", "x1", "y1", "x2", "y2", "layout", "faces", "retrograde")


def on_page(page: Page, box: Box, smallest_side: int = SMALLEST_SIDE) -> list[int]:
    inside = box.clipped(Box(0, 0, page.width, page.height))
    if min(inside.width, inside.height) < smallest_side:
        raise Refusal(f"A box must lie on the page, and be at least {smallest_side} pixels each way.")
    return inside.rounded()


def box_fields(page: Page, box: Box) -> Fields:
    return dict(zip(Box._fields, on_page(page, box), strict=True))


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
    read_again(region)
    return region.transcription_id


@action
def change_region(
    act: Act, /, region: Region, *, seen_version: int, box: Box | None = None, **fields: str | bool
) -> int:
    """Change its box, layout, facing or direction, and have it read again."""
    edit = Edit(act, region.transcription_id, Role.EDITOR, seen_version)
    region = edit.region(region.pk)
    act.change("change", region, **(box_fields(region.page, box) if box else {}), **fields)
    read_again(region)
    return (edit.save_text if edit.transcription.status == Status.VERIFIED else edit.save)("edit")


@action
def discard_region(act: Act, region: Region, *, seen_version: int) -> int:
    """Its text goes with it, and can be brought back. One region of a longer text must be parted from it first."""
    edit = Edit(act, region.transcription_id, Role.EDITOR, seen_version)
    region = edit.region(region.pk)
    if len(edit.regions) > 1:
        raise Refusal("This region is part of a longer text. Part it from that text first.")
    if edit.transcription.published_id:
        raise Refusal("This text has been verified. A reviewer must withdraw it first.")
    act.change("discard", region, is_deleted=True)
    return edit.save("discard", is_deleted=True)


@action
def discard_unplaced(act: Act, transcription_id: int, *, seen_version: int) -> int:
    """For a text that was imported, and has no region to be discarded with."""
    edit = Edit(act, transcription_id, Role.EDITOR, seen_version)
    if edit.regions:
        raise Refusal("This text is on a page. Discard its region there.")
    if edit.transcription.published_id:
        raise Refusal(f"{edit.transcription} has been verified. A reviewer must withdraw it first.")
    return edit.save("remove", is_deleted=True)


@action
def recut(act: Act, page: Page, boxes: Mapping[int, Box], seen: Mapping[int, int]) -> int:
    """Give several of a page's regions new boxes, as dragging the cut between two sections does."""
    for region in page.regions.filter(pk__in=boxes).order_by("transcription_id"):
        change_region(act, region, seen_version=seen[region.pk], box=boxes[region.pk])
    return page.pk


@action
def restore_region(act: Act, region: Region) -> int:
    """Bring a discarded region back, with the glyphs that it had. If its citation has been taken, it has none."""
    lock_project(region.project_id)
    require(act.by, region.project_id, Role.EDITOR)
    edit = Edit(act, region.transcription_id, None)
    transcription = edit.transcription
    if not transcription.is_deleted:
        raise Refusal("This region is already on the page.")
    act.change("restore", Region.objects.get(pk=region.pk), is_deleted=False)
    rivals = Transcription.objects.filter(section=transcription.section, copy=transcription.copy, is_deleted=False)
    is_taken = transcription.section and transcription.copy and rivals.exists()
    return edit.save("restore", is_deleted=False, **({"copy_id": None} if is_taken else {}))


def read_again(region: Region) -> None:
    jobs.enqueue(READ_REGION, region.project_id, Queue.NOW, page=region.page, region_id=region.pk)
