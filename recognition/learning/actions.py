"""One correction, made to the signs that are like it too."""

from corpus.access import require
from corpus.history import Act, action
from corpus.models import Role
from recognition.learning.glyphs import OPEN, boxed
from transcription.editing import Edit
from transcription.models import Glyph, Status


@action
def fix_look_alikes(act: Act, glyph: Glyph, code: str, others: list[int]) -> int:
    """Give them the glyph's reading. Any that somebody has seen to meanwhile is passed over."""
    require(act.by, glyph.project_id, Role.EDITOR)
    texts = boxed(glyph.project_id).filter(OPEN, pk__in=others).values_list("transcription", flat=True)
    edits = {pk: Edit(act, pk, None) for pk in sorted({glyph.transcription_id, *texts})}
    model = edits[glyph.transcription_id].glyph(glyph.pk)
    if model.code != code:
        raise edits[glyph.transcription_id].stale(f"This sign now reads {model.code}, not {code}.")
    for edit in edits.values():
        own = [edit.glyphs[pk] for pk in set(others) & edit.glyphs.keys() if not edit.glyphs[pk].reviewed_by_id]
        if own and edit.transcription.status in (Status.DRAFT, Status.IN_REVIEW):
            for other in own:
                edit.review("accept" if other.code == code else "relabel", other, kind=model.kind, code=code)
            edit.save_text("edit")
    return glyph.transcription_id
