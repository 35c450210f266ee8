"""Writes many texts in one action, leaving the same rows and caches as an edit of each would."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import F
from django.utils import timezone

from corpus import bulk
from corpus.errors import Refusal
from corpus.history import Act, Fields
from corpus.models import Event
from corpus.models.jobs import Queue
from imports.texts.lines import Line
from imports.texts.typed import GLYPH_COLUMNS
from transcription.actions import aligning, comments, text
from transcription.actions.text import GLOSSES
from transcription.models import Attestation, Glyph, Revision, Transcription

_SIGNS = ("structure", "mdc", "signs", "attestation", "status")


@dataclass
class Work:
    created: list[Line] = field(default_factory=list)
    filled: list[Line] = field(default_factory=list)  # Their transcriptions have no signs or regions yet.
    retyped: list[Line] = field(default_factory=list)
    glossed: list[Line] = field(default_factory=list)


def write(act: Act, project_id: int, work: Work) -> None:
    _lock([*work.filled, *work.retyped, *work.glossed])
    for line, pk in zip(work.created, bulk.new_ids(Transcription, len(work.created)), strict=True):
        line.id = pk
    for lines in bulk.batches(work.created):
        _create(act, project_id, lines)
    for lines in bulk.batches(work.filled):
        _fill(act, project_id, lines)
    for lines in bulk.batches(work.glossed):
        _gloss(act, project_id, lines)
    for line in work.retyped:
        _retype(act, line)
    for line in (line for line in work.created if line.comment):
        comments.comment(act, line.id, line.comment)


def _lock(lines: Sequence[Line]) -> None:
    """In the order in which every action locks texts."""
    by_id = {line.id: line for line in lines}
    for ids in bulk.batches(sorted(by_id)):
        texts = Transcription.objects.filter(pk__in=ids).order_by("pk").select_for_update(no_key=True)
        for pk, version in texts.values_list("pk", "version"):
            if (known := by_id[pk].known) and known.version != version:
                raise Refusal(f"Somebody has changed {by_id[pk]} meanwhile. Check the import again.")


def _create(act: Act, project_id: int, lines: Sequence[Line]) -> None:
    rows = (
        (line.id, line.section and line.section.pk, line.copy and line.copy.pk, *signs,
         *(line.glosses.get(name, "") for name in GLOSSES))
        for line, signs in zip(lines, _add_glyphs(act, project_id, lines), strict=True)
    )  # fmt: skip
    bulk.insert(Transcription(project_id=project_id), ("id", "section", "copy", *_SIGNS, *GLOSSES), rows)
    bulk.record(act, project_id, "import", Transcription, ((line.id, line.id, None, _wording(line)) for line in lines))


def _wording(line: Line) -> Fields:
    return {"attestation": line.attestation, **line.glosses} | ({"mdc": line.typed.mdc} if line.typed.mdc else {})


def _fill(act: Act, project_id: int, lines: Sequence[Line]) -> None:
    rows, events = [], []
    for line, signs in zip(lines, _add_glyphs(act, project_id, lines), strict=True):
        assert line.known is not None
        before = dict(zip(_SIGNS, ([], "", "", line.known.attestation, line.known.status), strict=True))
        after = dict(zip(_SIGNS, (json.loads(signs[0]), *signs[1:]), strict=True))
        rows.append((line.id, *signs, line.known.version + 1))
        events.append((line.id, line.id, before, after))
    bulk.update(Transcription, (*_SIGNS, "version"), rows, status_since=timezone.now())
    bulk.record(act, project_id, "import", Transcription, events)


def _add_glyphs(act: Act, project_id: int, lines: Sequence[Line]) -> list[tuple[str, ...]]:
    """Returns the _SIGNS of each line. Foreign keys are checked at the commit, so its row may come later."""
    ids, start = bulk.new_ids(Glyph, sum(len(line.typed.glyphs) for line in lines)), 0
    typed: list[tuple[Any, ...]] = []
    read: list[tuple[Any, ...]] = []
    fields: list[tuple[str, ...]] = []
    for line in lines:
        own = ids[start : (start := start + len(line.typed.glyphs))]
        rows: Iterator[tuple[Any, ...]] = (
            (pk, line.id, *glyph) for pk, glyph in zip(own, line.typed.glyphs, strict=True)
        )
        if line.predictions is None:
            typed += rows
        else:
            read += ((*row, said, said) for row, said in zip(rows, map(json.dumps, line.predictions), strict=True))
        fields.append((line.typed.structure(own), line.typed.mdc, line.typed.signs, line.attestation, line.status))
    columns = ("id", "transcription", *GLYPH_COLUMNS)
    bulk.insert(Glyph(project_id=project_id, reviewed_by=act.by), columns, typed)
    bulk.insert(Glyph(project_id=project_id), (*columns, "prediction", "first_prediction"), read)
    return fields


def _gloss(act: Act, project_id: int, lines: Sequence[Line]) -> None:
    """As `text.gloss` does: a published text gets a new revision, with the signs that were verified last."""
    names = ("version", "published_id", *GLOSSES)
    texts = Transcription.objects.filter(pk__in=[line.id for line in lines])
    before = {pk: dict(zip(names, values, strict=True)) for pk, *values in texts.values_list("pk", *names)}
    changes: dict[int, Fields] = {line.id: line.glosses | {"version": before[line.id]["version"] + 1} for line in lines}
    revisions = list(Revision.objects.filter(pk__in=texts.values("published")))
    for revision in revisions:
        revision.pk, revision.number = None, revision.number + 1
        for name in changes[revision.transcription_id].keys() & GLOSSES:
            setattr(revision, name, changes[revision.transcription_id][name])
    for revision in Revision.objects.bulk_create(revisions):
        changes[revision.transcription_id]["published_id"] = revision.pk
    bulk.update(Transcription, names, ((pk, *(before[pk] | after).values()) for pk, after in changes.items()))
    events = ((pk, pk, {name: before[pk][name] for name in after}, after) for pk, after in changes.items())
    bulk.record(act, project_id, "gloss", Transcription, events)


def _retype(act: Act, line: Line) -> None:
    assert line.known is not None
    if line.known.mdc != line.typed.mdc:
        text.retype(act, line.id, line.typed.mdc, seen_version=None)
        if line.predictions is None:
            _accept_the_rest(act, line.id)
        if line.known.has_regions and line.typed.glyphs:
            aligning.align(act, line.id, seen_version=None, queue=Queue.BULK)
    if line.known.attestation != line.attestation:
        text.attest(act, line.id, Attestation(line.attestation), seen_version=None)


def _accept_the_rest(act: Act, transcription_id: int) -> None:
    """The signs that the machine had right are now a person's reading too, which learning must not change."""
    glyphs = Glyph.objects.filter(transcription=transcription_id, is_deleted=False, reviewed_by=None)
    after = {"reviewed_by_id": act.by and act.by.pk}
    Event.objects.bulk_create(
        act.event("accept", glyph, {"reviewed_by_id": None}, after) for glyph in glyphs.only("project", "transcription")
    )
    glyphs.update(**after, version=F("version") + 1)
