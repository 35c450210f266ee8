"""Undo, and going back to an earlier state. Both are new events; to redo is to undo an undo."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction

from corpus.access import require
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Act, Fields, action
from corpus.models import Event, Role
from mdc.tree import Text, leaves
from transcription import structure
from transcription.actions.regions import REGION_FIELDS, read_again
from transcription.actions.text import GLOSSES, published_glosses
from transcription.editing import Edit
from transcription.models import Comment, Glyph, Region, Status, Transcription

# The fields that people's work consists of. The rest follow from them, or belong to the workflow.
UNDONE = {
    "glyph": {"box", "outline", "kind", "code", "marks", "modifiers", "footnote", "reviewed_by_id", "is_rejected",
              "is_deleted", "transcription_id", "region_id", "prediction", "typicality"},
    "region": {"x1", "y1", "x2", "y2", "layout", "faces", "retrograde", "order", "is_deleted", "transcription_id"},
    "comment": {"transcription_id"},  # It moves with its text.
    "transcription": {"structure", "attestation", "section_id", "copy_id", "is_deleted", *GLOSSES},
}  # fmt: skip
ROWS: dict[str, type[Glyph | Region | Comment]] = {"glyph": Glyph, "region": Region, "comment": Comment}
WORKFLOW = ("submit", "verify", "send_back", "withdraw")
RESTORED = ("box", "outline", "kind", "code", "marks", "modifiers", "footnote")


@action
def undo(act: Act, project_id: int, key: UUID) -> int:
    """Take back one of the person's own actions, unless somebody else has since worked on what it changed."""
    events = list(
        Event.objects.filter(project=project_id, action__key=key, action__actor=act.by, subject_type__in=UNDONE)
    )
    if not events or all(event.subject_type == "comment" for event in events):
        raise Refusal("There is nothing of yours to undo here.")
    if any(event.verb in WORKFLOW for event in events):
        raise Refusal("Submitting and verifying are not undone. Send the text back, or withdraw it.")
    if any(event.verb == "import" for event in events):
        raise Refusal("An import is not undone. Remove its texts, or import the right file over them.")
    lock_project(project_id)
    require(act.by, project_id, Role.EDITOR)
    ids = sorted({event.transcription_id for event in events if event.transcription_id})
    edits = {pk: Edit(act, pk, None) for pk in ids}
    texts: dict[int, Fields] = {pk: {} for pk in ids}
    for event in reversed(events):
        edit = edits[event.transcription_id or 0]
        if event.subject_type == "transcription":
            texts[event.subject_id] |= _reversal(edit, event, edit.transcription, texts[event.subject_id])
        else:
            _undo_row(edit, event, ids)
    try:
        with transaction.atomic():
            # Those that give up a citation go first, so that another can take it back.
            for pk in sorted(ids, key=lambda pk: texts[pk].get("is_deleted") is False):
                _save(edits[pk], texts[pk])
    except IntegrityError:
        raise Refusal(
            "This cannot be undone: its citation is now another text's, or the text has been verified."
        ) from None
    return next((pk for pk in ids if not edits[pk].transcription.is_deleted), ids[0])


def _reversal(edit: Edit, event: Event, row: Any, already: Fields) -> Fields:
    """The values that take the event back, provided that the row still has those that it left."""
    left = {name: value for name, value in (event.after or {}).items() if name in UNDONE[event.subject_type]}
    if event.before is None:
        return {"is_deleted": True}
    if any(already.get(name, getattr(row, name)) != value for name, value in left.items()):
        raise edit.stale("This has been changed again since, so it is not undone.")
    return {name: event.before[name] for name in left}


def _undo_row(edit: Edit, event: Event, locked: Sequence[int]) -> None:
    row = ROWS[event.subject_type].objects.get(pk=event.subject_id)
    if row.transcription_id not in locked:
        raise edit.stale("This has been moved to another text since, so it is not undone.")
    later = Event.objects.filter(project=event.project_id, id__gt=event.pk, action__actor__isnull=False)
    # Whatever is done to a text's glyphs rests on its regions being there.
    on_it = (
        {"transcription_id": event.transcription_id}
        if event.verb == "draw"
        else {"subject_type": event.subject_type, "subject_id": row.pk}
    )
    if other := later.filter(**on_it).exclude(action__actor=edit.act.by).select_related("action__actor").first():
        raise edit.stale(f"{other.action.actor} has worked on this since, so it is not undone.")
    values = _reversal(edit, event, row, {})
    if "box" in values:  # What the machine made of the new box goes with it.
        namings = Event.objects.filter(subject_type="glyph", subject_id=row.pk, verb="name", id__gt=event.pk)
        for naming in namings.reverse():
            values = values | {name: value for name, value in (naming.before or {}).items() if name in UNDONE["glyph"]}
    if isinstance(row, Region) and values.keys() & set(REGION_FIELDS):
        read_again(row)
    edit.act.change("undo", row, **values, **({"version": row.version + 1} if isinstance(row, Glyph) else {}))


def _save(edit: Edit, values: Fields) -> None:
    transcription = edit.transcription
    if transcription.published_id and values.keys() & {"section_id", "copy_id"}:
        require(edit.act.by, transcription.project_id, Role.REVIEWER)
    everything = Glyph.objects.filter(project=transcription.project_id, transcription=transcription).in_bulk()
    try:
        edit.text = structure.load(values.pop("structure", transcription.structure), everything)
    except KeyError:
        raise edit.stale("Its signs have moved to another text since, so it is not undone.") from None
    # An imported text stands without a region.
    if edit.regions or not Event.objects.filter(transcription_id=transcription.pk, verb="import").exists():
        values["is_deleted"] = not edit.regions
    values |= published_glosses(transcription, values)
    is_worked_on = transcription.status != Status.DRAFT or edit.caches()["mdc"] != transcription.mdc
    (edit.save_text if is_worked_on else edit.save)("undo", **values)


@action
def restore(act: Act, event: Event, *, seen_version: int) -> int:
    """Put the text's signs, boxes and grouping back as they were when the event's action was done."""
    edit = Edit(act, event.transcription_id or 0, Role.EDITOR, seen_version)
    glyphs = edit.transcription.glyphs.in_bulk()
    later = Event.objects.filter(transcription_id=edit.transcription.pk, id__gt=event.pk).exclude(
        action=event.action_id
    )
    try:
        text, then = _as_before(list(later.order_by("-id")), edit.transcription, glyphs)
    except KeyError:
        raise Refusal("Some of its signs have moved to another text since. Join the regions again first.") from None
    kept = {leaf.ref for leaf in leaves(text)}
    edit.delete(glyph for pk, glyph in edit.glyphs.items() if pk not in kept)
    for pk, glyph in glyphs.items():
        if pk in kept and (glyph.is_deleted or any(getattr(glyph, name) != value for name, value in then[pk].items())):
            edit.review("restore", glyph, **then[pk], is_deleted=False)
            edit.glyphs[pk] = glyph
    edit.text = text
    return edit.save_text("restore")


def _as_before(
    events: Sequence[Event], transcription: Transcription, glyphs: dict[int, Glyph]
) -> tuple[Text, dict[int, Fields]]:
    """Walk back through the events, newest first."""
    tree, then = transcription.structure, {pk: {} for pk in glyphs}  # type: ignore[var-annotated]
    for event in events:
        before = event.before or {}
        tree = before.get("structure", tree)
        changed = {event.subject_id: before} if event.subject_type == "glyph" else before.get("glyphs", {})
        for pk, fields in changed.items():
            then.setdefault(int(pk), {}).update({name: fields[name] for name in RESTORED if name in fields})
    return structure.load(tree, glyphs), then
