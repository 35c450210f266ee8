"""The machine ranks many glyphs again at once, under the same rule as it reads them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Manager, Q

from corpus.history import Act, Fields, action
from corpus.models import Event
from transcription.editing import Edit
from transcription.models import Glyph, Region, Status, Transcription


class Ranking(NamedTuple):
    """A glyph's new prediction, and the one that it was worked out from."""

    transcription_id: int
    glyph_id: int
    seen: Fields
    prediction: Fields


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
