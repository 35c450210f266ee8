"""The machine ranks many glyphs again at once. As ever, it changes only unreviewed glyphs of unsubmitted texts."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from corpus import bulk
from corpus.history import Act, Fields, action
from mdc.tree import sign_codes
from mdc.writer import write
from transcription import light_glyphs, structure
from transcription.models import Glyph, Region, Status, Transcription


class Ranking(NamedTuple):
    """A glyph's new prediction, and the one that it was worked out from."""

    transcription_id: int
    glyph_id: int
    seen: Fields
    prediction: Fields


@action
def record_rankings(act: Act, project_id: int, rankings: Sequence[Ranking]) -> int:
    """One event for each region. Versions are kept as in `Edit.reread`."""
    by_region = _still_open(rankings)
    changed = [ranking for own in by_region.values() for ranking in own]
    renamed = [ranking for ranking in changed if ranking.seen["code"] != ranking.prediction["code"]]
    predictions = ((r.glyph_id, json.dumps(r.prediction), r.prediction["typicality"]) for r in changed)
    bulk.update(Glyph, ("prediction", "typicality"), predictions)
    bulk.update(Glyph, ("kind", "code"), ((r.glyph_id, r.prediction["kind"], r.prediction["code"]) for r in renamed))
    wordings, events = _reword({ranking.transcription_id for ranking in renamed}), []
    for region_id, own in by_region.items():
        old, new = wordings.get(own[0].transcription_id, ({}, {}))
        before = old | {"glyphs": {ranking.glyph_id: _said(ranking.seen) for ranking in own}}
        after = new | {"glyphs": {ranking.glyph_id: _said(ranking.prediction) for ranking in own}}
        events.append((region_id, own[0].transcription_id, before, after))
    bulk.record(act, project_id, "learn", Region, events)
    return len(changed)


def _still_open(rankings: Sequence[Ranking]) -> dict[int, list[Ranking]]:
    """By region, once their texts are locked, in the order in which every action locks them."""
    texts = Transcription.objects.filter(pk__in={ranking.transcription_id for ranking in rankings}).order_by("pk")
    statuses = dict(texts.select_for_update(no_key=True).values_list("pk", "status"))
    by_glyph, by_region = {ranking.glyph_id: ranking for ranking in rankings}, defaultdict(list)
    glyphs = Glyph.objects.filter(pk__in=list(by_glyph), is_deleted=False, reviewed_by=None).order_by("pk")
    for pk, text_id, region_id, prediction in glyphs.values_list("pk", "transcription", "region", "prediction"):
        is_as_seen = (text_id, prediction) == (by_glyph[pk].transcription_id, by_glyph[pk].seen)
        if is_as_seen and statuses[text_id] in (Status.DRAFT, Status.IN_REVIEW):
            by_region[region_id].append(by_glyph[pk])
    return by_region


def _said(prediction: Fields) -> Fields:
    return {name: prediction[name] for name in ("kind", "code", "confidence", "model")}


def _reword(ids: set[int]) -> dict[int, tuple[Fields, Fields]]:
    """Bring the texts' caches up to date. Returns the wording before and after, of those that now read otherwise."""
    glyphs, rows, wordings = light_glyphs.by_transcription(Glyph.objects.filter(transcription__in=ids)), [], {}
    texts = Transcription.objects.filter(pk__in=ids)
    for pk, tree, old, version in texts.values_list("pk", "structure", "mdc", "machine_version"):
        text = structure.load(tree, glyphs[pk])
        if (mdc := write(text)) != old:
            rows.append((pk, mdc, "-".join(sign_codes(text)), version + 1))
            wordings[pk] = {"mdc": old}, {"mdc": mdc}
    bulk.update(Transcription, ("mdc", "signs", "machine_version"), rows)
    return wordings
