"""What the machine may write: only unreviewed glyphs of transcriptions that have not been submitted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from corpus.history import Act, Fields, action
from corpus.models import Page
from mdc.geometry import Box, Facing, Layout
from mdc.tree import Text, leaves, map_leaves
from transcription.actions.regions import REGION_FIELDS, new_region
from transcription.editing import Edit, leaf_fields, snapshot
from transcription.models import Glyph, Region, Status, Transcription

SAME_GLYPH = 0.6  # The overlap at which a new box is an old glyph's.
COVERED = 0.4  # The share of either box at which a found region is one that the page already has.


@dataclass(frozen=True)
class Reading:
    """The `ref` of each leaf of `text` is an index into `boxes` and `predictions`."""

    box: Box
    layout: Layout
    faces: Facing
    text: Text
    boxes: Sequence[Box]
    predictions: Sequence[Fields]


@action
def propose_regions(act: Act, page: Page, readings: Sequence[Reading]) -> int:
    """Regions that people have drawn, changed or discarded stay as they are. Returns how many are new."""
    Page.objects.select_for_update(no_key=True).get(pk=page.pk)
    known = [region.box for region in page.regions.all()]
    new = [r for r in readings if not any(r.box.overlap(box) > COVERED * min(r.box.area, box.area) for box in known)]
    for reading in new:
        record_reading(act, new_region(page, reading.box), reading)
    return len(new)


@action
def record_reading(act: Act, region: Region, reading: Reading) -> int:
    """`region` is as it was when it was read; if it has changed since, another reading is on its way."""
    edit = Edit(act, region.transcription_id, None)
    transcription, current = edit.transcription, edit.regions.get(region.pk)
    is_current = current is not None and all(getattr(current, name) == getattr(region, name) for name in REGION_FIELDS)
    if not is_current or transcription.status in (Status.SUBMITTED, Status.VERIFIED):
        return transcription.pk
    old = [glyph for glyph in edit.glyphs.values() if glyph.region_id == region.pk]
    before = {
        "mdc": transcription.mdc,
        "structure": transcription.structure,
        "glyphs": {g.pk: snapshot(g) for g in old},
    }
    # Once a person has worked on the text, its boxes, order and grouping are theirs too.
    if transcription.status == Status.DRAFT or not region.glyphs.exists():
        _replace_glyphs(edit, region, old, reading)
    else:
        _rename_glyphs(old, reading)
    region.layout, region.faces = reading.layout, reading.faces
    region.save(update_fields=["layout", "faces"])
    after = edit.caches() | {"version": transcription.version + 1}
    Transcription.objects.filter(pk=transcription.pk).update(**after)
    glyphs = {pk: snapshot(glyph) for pk, glyph in edit.glyphs.items() if glyph.region_id == region.pk}
    placed = {name: getattr(region, name) for name in REGION_FIELDS}
    act.event("read", region, before, after | placed | {"glyphs": glyphs}).save()
    return transcription.pk


@action
def record_names(act: Act, predictions: Mapping[Glyph, Fields]) -> int:
    """For glyphs whose boxes a person has drawn or changed, each as it was when it was read."""
    edit = Edit(act, next(iter(predictions)).transcription_id, None)
    if edit.transcription.status in (Status.SUBMITTED, Status.VERIFIED):
        return edit.transcription.pk
    for read, prediction in predictions.items():
        glyph = edit.glyphs.get(read.pk)
        if glyph is not None and glyph.box == read.box:
            values = {"prediction": prediction, "first_prediction": glyph.first_prediction or prediction}
            if glyph.reviewed_by_id is None:
                values |= {"kind": prediction["kind"], "code": prediction["code"]}
            act.change("name", glyph, **values, confidence=prediction["confidence"])
    # Glyphs keep their versions, so the person's next edit to one is not stale. The text takes a new one only if it
    # now reads otherwise, so that nobody submits what they have not seen.
    caches = edit.caches()
    return edit.save("edit", **caches) if caches["mdc"] != edit.transcription.mdc else edit.transcription.pk


def _replace_glyphs(edit: Edit, region: Region, old: list[Glyph], reading: Reading) -> None:
    earlier = {other.pk for other in edit.regions.values() if other.order < region.order}
    ids = {pk for pk, glyph in edit.glyphs.items() if glyph.region_id in earlier}
    place = max(
        (n + 1 for n, node in enumerate(edit.text) if any(leaf.ref in ids for leaf in leaves([node]))), default=0
    )
    others = edit.text if not old else ()  # Only a draft has glyphs to replace, and a draft has one region.
    Glyph.objects.filter(pk__in=[edit.glyphs.pop(glyph.pk).pk for glyph in old]).update(is_deleted=True)
    glyphs = {
        leaf.ref: Glyph(
            project_id=region.project_id, transcription_id=region.transcription_id, region=region,
            box=reading.boxes[leaf.ref].rounded(), prediction=reading.predictions[leaf.ref],
            first_prediction=reading.predictions[leaf.ref], confidence=reading.predictions[leaf.ref]["confidence"],
            **leaf_fields(leaf),
        )
        for leaf in leaves(reading.text)
        if leaf.ref is not None
    }  # fmt: skip
    edit.add(list(glyphs.values()))
    read = map_leaves(reading.text, lambda leaf: replace(leaf, ref=glyphs[leaf.ref or 0].pk))
    edit.text = others[:place] + read + others[place:]


def _rename_glyphs(old: list[Glyph], reading: Reading) -> None:
    read = {leaf.ref: leaf for leaf in leaves(reading.text) if leaf.ref is not None}
    changed = []
    for glyph in (glyph for glyph in old if glyph.box and glyph.reviewed_by_id is None):
        overlap, index = max(
            ((Box(*glyph.box or ()).iou(reading.boxes[index]), index) for index in read), default=(0, 0)
        )
        if overlap > SAME_GLYPH:
            leaf = read[index]
            glyph.version += (leaf.kind, leaf.code) != (glyph.kind, glyph.code)
            glyph.kind, glyph.code, glyph.prediction = leaf.kind.value, leaf.code, reading.predictions[index]
            glyph.confidence = reading.predictions[index]["confidence"]
            changed.append(glyph)
    Glyph.objects.bulk_update(changed, ["kind", "code", "prediction", "confidence", "version"])
