"""Asking for a glyph's outline, and removing it. While it is being traced, a glyph's outline is an empty list."""

from corpus import jobs
from corpus.history import Act, action
from corpus.models import Action, Event, Role
from corpus.models.jobs import Queue
from transcription.actions.boxes import box_of
from transcription.editing import Edit
from transcription.models import Glyph, Status

TRACE_OUTLINE = "trace_outline"


@action
def trace_outline(act: Act, glyph: Glyph, *, morphology: bool, seen_version: int) -> int:
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    glyph = edit.glyph(glyph.pk, seen_version)
    box, page = box_of(glyph), edit.region(glyph.region_id or 0).page
    act.change("trace", glyph, outline=[], version=glyph.version + 1)
    jobs.enqueue(
        TRACE_OUTLINE, glyph.project_id, Queue.NOW, page=page, glyph_id=glyph.pk, box=box, morphology=morphology,
        action=str(act.key),
    )  # fmt: skip
    return edit.save_text("edit")


@action
def remove_outline(act: Act, glyph: Glyph, *, seen_version: int) -> int:
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    glyph = edit.glyph(glyph.pk, seen_version)
    act.change("outline", glyph, outline=None, version=glyph.version + 1)
    return edit.save_text("edit")


def finish_tracing(asked: Action, glyph_id: int, polygons: list[list[list[int]]]) -> None:
    """Within the job's transaction. It completes the person's own action, so that one undo takes back both halves.

    No version rises, as the person's next edit must not be stale.
    """
    act = Act(asked.actor, asked.key)
    act.row = asked
    edit = Edit(act, Glyph.objects.get(pk=glyph_id).transcription_id, None)
    glyph = edit.glyphs.get(glyph_id)
    if glyph is None or glyph.outline != []:
        return
    if Event.objects.filter(subject_type="glyph", subject_id=glyph_id, verb="trace").latest("id").action_id == asked.pk:
        if edit.transcription.status == Status.VERIFIED:  # Its revision would not have the outline.
            raise jobs.JobFailed("No outline was traced, since the text was verified meanwhile.")
        act.change("outline", glyph, outline=polygons)
