"""What the machine may write: only unreviewed glyphs of transcriptions that have not been submitted."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, NamedTuple

from django.db.models import Manager, Q

from corpus.history import Act, Fields, action
from corpus.models import Event, Page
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


class Ranking(NamedTuple):
    """A glyph's new prediction, and the one that it was worked out from."""

    transcription_id: int
    glyph_id: int
    seen: Fields
    prediction: Fields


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
            act.change("name", glyph, **values, typicality=prediction["typicality"])
    # Glyphs keep their versions, so the person's next edit to one is not stale. The text takes a new one only if it
    # now reads otherwise, so that nobody submits what they have not seen.
    caches = edit.caches()
    return edit.save("edit", **caches) if caches["mdc"] != edit.transcription.mdc else edit.transcription.pk


@action
def record_rankings(act: Act, rankings: Sequence[Ranking]) -> int:
    """What exemplars have changed, as one event for each region. Versions are kept as in `record_names`."""
    edits = Edit.many(act, {ranking.transcription_id for ranking in rankings})
    edits = {pk: edit for pk, edit in edits.items() if edit.transcription.status in (Status.DRAFT, Status.IN_REVIEW)}
    reworded = {r.transcription_id for r in rankings if r.seen["code"] != r.prediction["code"]}
    wanted = Q(pk__in=[ranking.glyph_id for ranking in rankings]) | Q(transcription__in=reworded)
    glyphs = Glyph.objects.filter(wanted, is_deleted=False).in_bulk()
    changed: dict[tuple[int, int | None], list[Ranking]] = defaultdict(list)
    for ranking in rankings:
        glyph = glyphs.get(ranking.glyph_id)
        is_open = glyph and glyph.transcription_id == ranking.transcription_id and glyph.reviewed_by_id is None
        if glyph and is_open and glyph.transcription_id in edits and glyph.prediction == ranking.seen:
            glyph.prediction, glyph.typicality = ranking.prediction, ranking.prediction["typicality"]
            if ranking.seen["code"] != ranking.prediction["code"]:
                glyph.kind, glyph.code = ranking.prediction["kind"], ranking.prediction["code"]
            changed[glyph.transcription_id, glyph.region_id].append(ranking)
    before = {pk: edit.transcription.mdc for pk, edit in edits.items()}
    _reword([edits[pk] for pk in reworded & edits.keys()], glyphs)
    saved = [glyphs[ranking.glyph_id] for own in changed.values() for ranking in own]
    _save_all(saved, ["kind", "code", "prediction", "typicality"])
    events = []
    for (pk, region_id), own in changed.items():
        transcription = edits[pk].transcription
        sides: list[Fields] = [
            {"glyphs": {r.glyph_id: _said(getattr(r, side)) for r in own}} for side in ("seen", "prediction")
        ]
        if transcription.mdc != before[pk]:
            sides = [side | {"mdc": mdc} for side, mdc in zip(sides, (before[pk], transcription.mdc), strict=True)]
        region = Region(pk=region_id, project_id=transcription.project_id, transcription_id=pk)
        events.append(act.event("learn", region, *sides))
    Event.objects.bulk_create(events)
    return len(saved)


def _said(prediction: Fields) -> Fields:
    return {name: prediction[name] for name in ("kind", "code", "confidence", "model")}


def _reword(edits: list[Edit], glyphs: Mapping[int, Glyph]) -> None:
    own: dict[int, dict[int, Glyph]] = defaultdict(dict)
    for pk, glyph in glyphs.items():
        own[glyph.transcription_id][pk] = glyph
    for edit in edits:
        edit.glyphs, transcription = own[edit.transcription.pk], edit.transcription
        caches = edit.caches()
        transcription.version += caches["mdc"] != transcription.mdc
        transcription.mdc, transcription.signs = caches["mdc"], caches["signs"]
    _save_all([edit.transcription for edit in edits], ["mdc", "signs", "version"])


def _save_all(rows: list[Glyph] | list[Transcription], fields: list[str]) -> None:
    """As an upsert, which is several times quicker than `bulk_update`."""
    if rows:
        manager: Manager[Any] = type(rows[0]).objects
        manager.bulk_create(rows, 500, update_conflicts=True, update_fields=fields, unique_fields=["id"])


def _drop(edit: Edit, glyphs: list[Glyph]) -> None:
    Glyph.objects.filter(pk__in=[glyph.pk for glyph in glyphs]).update(is_deleted=True)
    edit.text = map_leaves(edit.text, lambda leaf: None if any(leaf.ref == glyph.pk for glyph in glyphs) else leaf)
    for glyph in glyphs:
        del edit.glyphs[glyph.pk]


def _stored(edit: Edit, region: Region, reading: Reading, quadrats: Text) -> Text:
    """Some of the reading's quadrats, with new glyphs for their leaves."""
    glyphs = {
        leaf.ref: Glyph(
            project_id=region.project_id, transcription_id=region.transcription_id, region=region,
            box=reading.boxes[leaf.ref].rounded(), prediction=reading.predictions[leaf.ref],
            first_prediction=reading.predictions[leaf.ref], typicality=reading.predictions[leaf.ref]["typicality"],
            **leaf_fields(leaf),
        )
        for leaf in leaves(quadrats)
        if leaf.ref is not None
    }  # fmt: skip
    edit.add(list(glyphs.values()))
    return map_leaves(quadrats, lambda leaf: replace(leaf, ref=glyphs[leaf.ref or 0].pk))


def _add_at_ends(edit: Edit, region: Region, reading: Reading) -> None:
    """Add the quadrats that the region has gained at either end. What a person has deleted stays deleted."""
    known = region.glyphs.filter(Q(is_deleted=False) | Q(reviewed_by__isnull=False))
    taken = [Box(*box) for box in known.values_list("box", flat=True) if box]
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
            glyph.version += (leaf.kind, leaf.code) != (glyph.kind, glyph.code)
            glyph.kind, glyph.code, glyph.prediction = leaf.kind.value, leaf.code, reading.predictions[index]
            glyph.typicality = reading.predictions[index]["typicality"]
            changed.append(glyph)
    Glyph.objects.bulk_update(changed, ["kind", "code", "prediction", "typicality", "version"])
