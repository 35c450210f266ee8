"""Inserting a typed sign, and changing the order and the grouping of a text."""

from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Role
from mdc import regrouping
from mdc.tree import Join, Kind, leaves
from transcription.actions.glyphs import code_for
from transcription.editing import Edit
from transcription.models import Glyph


@action
def insert_after(act: Act, glyph: Glyph, code: str) -> int:
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    text, glyph = edit.text, edit.glyph(glyph.pk)
    new = Glyph(
        project_id=glyph.project_id, transcription_id=glyph.transcription_id, region_id=glyph.region_id,
        kind=Kind.SIGN, code=code_for(Kind.SIGN, code, glyph.project_id), reviewed_by=act.by,
    )  # fmt: skip
    edit.add([new])
    edit.text = regrouping.inserted_after(text, glyph.pk, new.leaf)
    return edit.save_text("edit")


@action
def shift_glyph(act: Act, glyph: Glyph, by: int, *, seen_version: int) -> int:
    """Change places with the glyph before or after. The version is the transcription's."""
    edit = Edit(act, glyph.transcription_id, Role.EDITOR, seen_version)
    order = [leaf.ref for leaf in leaves(edit.text) if leaf.ref is not None]
    place = order.index(edit.glyph(glyph.pk).pk) + by
    if not 0 <= place < len(order):
        raise Refusal("The sign is already at that end of the text.")
    edit.text = regrouping.swapped(edit.text, glyph.pk, order[place])
    return edit.save_text("reorder")


@action
def rejoin_glyph(act: Act, glyph: Glyph, join: Join | None, *, seen_version: int) -> int:
    """Group the glyph with the next, or with None part them. The version is the transcription's."""
    edit = Edit(act, glyph.transcription_id, Role.EDITOR, seen_version)
    edit.text = regrouping.rejoined(edit.text, edit.glyph(glyph.pk).pk, join)
    return edit.save_text("regroup")
