"""What the machine may write: only unreviewed glyphs of transcriptions that have not been submitted."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from django.db.models import Q

from corpus import bulk
from corpus.history import Act, Fields, action
from corpus.models import Page
from mdc.geometry import Box, Facing, Layout
from mdc.tree import Kind, Node, Text, leaves, map_leaves
from transcription.actions.regions import REGION_FIELDS, new_region
from transcription.editing import Edit, leaf_fields, snapshot
from transcription.models import Glyph, Region, Status, Transcription

SAME_GLYPH = 0.6  # The overlap at which a new box is an old glyph's.
COVERED = 0.4  # The share of either box at which something found is something already there.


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
    if Page.objects.select_for_update(no_key=True).get(pk=page.pk).is_removed:
        return 0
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
    if transcription.status == Status.DRAFT:
        _drop(edit, old)
    else:  # Once a person has worked on the text, its boxes, order and grouping are theirs too.
        _rename_glyphs(old, reading)
        untouched = (
            glyph for glyph in old if glyph.version == 1 and glyph.reviewed_by_id is None and glyph.kind != Kind.NOTE
        )
        _drop(edit, [glyph for glyph in untouched if glyph.box and not region.box.holds(*Box(*glyph.box).centre)])
    _add_at_ends(edit, region, reading)
    region.layout, region.faces = reading.layout, reading.faces
    region.save(update_fields=["layout", "faces"])
    after = edit.reread()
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
            act.change("name", glyph, **values, typicality=prediction["typicality"])
    return act.change("edit", edit.transcription, **edit.reread())


def _drop(edit: Edit, glyphs: list[Glyph]) -> None:
    Glyph.objects.filter(pk__in=[glyph.pk for glyph in glyphs]).update(is_deleted=True)
    edit.text = map_leaves(edit.text, lambda leaf: None if any(leaf.ref == glyph.pk for glyph in glyphs) else leaf)
    for glyph in glyphs:
        del edit.glyphs[glyph.pk]


def _stored(edit: Edit, region: Region, reading: Reading, quadrats: Text) -> Text:
    """Some of the reading's quadrats, with new glyphs for their leaves. On SQLite every writer waits for this."""
    read = {leaf.ref: leaf for leaf in leaves(quadrats) if leaf.ref is not None}
    if not read:
        return quadrats
    ids, rows = dict(zip(read, bulk.new_ids(Glyph, len(read)), strict=True)), []
    place = {"project_id": region.project_id, "transcription_id": region.transcription_id, "region_id": region.pk}
    for ref, pk in ids.items():
        glyph = edit.glyphs[pk] = Glyph(pk, box=reading.boxes[ref].rounded(), **place, **leaf_fields(read[ref]))
        box, marks, modifiers, said = map(
            json.dumps, (glyph.box, glyph.marks, glyph.modifiers, reading.predictions[ref])
        )
        rows.append(
            (pk, glyph.kind, glyph.code, box, marks, modifiers, said, said, reading.predictions[ref]["typicality"])
        )
    names = ("id", "kind", "code", "box", "marks", "modifiers", "prediction", "first_prediction", "typicality")
    bulk.insert(Glyph(**place), names, rows)
    return map_leaves(quadrats, lambda leaf: replace(leaf, ref=ids[leaf.ref or 0]))


def _add_at_ends(edit: Edit, region: Region, reading: Reading) -> None:
    """Add the quadrats that the region has gained at either end. What a person has deleted stays deleted."""
    known = list(region.glyphs.filter(Q(is_deleted=False) | Q(reviewed_by__isnull=False)).values_list("box", flat=True))
    taken = [Box(*box) for box in known if box]
    if known and not taken:
        return  # The text was typed, so nothing tells which signs it already has.

    def is_new(node: Node) -> bool:
        boxes = (reading.boxes[leaf.ref or 0] for leaf in leaves([node]))
        return not any(box.overlap(other) > COVERED * min(box.area, other.area) for box in boxes for other in taken)

    first = tuple(takewhile(is_new, reading.text))
    last = tuple(takewhile(is_new, reversed(reading.text[len(first) :])))[::-1]

    def end_of(regions: set[int]) -> int:
        ids = {pk for pk, glyph in edit.glyphs.items() if glyph.region_id in regions}
        return max(
            (n + 1 for n, node in enumerate(edit.text) if any(leaf.ref in ids for leaf in leaves([node]))), default=0
        )

    earlier = {other.pk for other in edit.regions.values() if other.order < region.order}
    start, end, text = end_of(earlier), end_of(earlier | {region.pk}), edit.text
    first, last = (_stored(edit, region, reading, quadrats) for quadrats in (first, last))
    edit.text = text[:start] + first + text[start:end] + last + text[end:]


def _rename_glyphs(old: list[Glyph], reading: Reading) -> None:
    read = {leaf.ref: leaf for leaf in leaves(reading.text) if leaf.ref is not None}
    changed = []
    for glyph in (glyph for glyph in old if glyph.box and glyph.reviewed_by_id is None):
        overlap, index = max(
            ((Box(*glyph.box or ()).iou(reading.boxes[index]), index) for index in read), default=(0, 0)
        )
        if overlap > SAME_GLYPH:
            leaf = read[index]
            glyph.kind, glyph.code, glyph.prediction = leaf.kind.value, leaf.code, reading.predictions[index]
            glyph.typicality = reading.predictions[index]["typicality"]
            changed.append(glyph)
    Glyph.objects.bulk_update(changed, ["kind", "code", "prediction", "typicality"])
