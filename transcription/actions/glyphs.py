"""Changes to one glyph. They name its version, so that edits to different glyphs both land."""

from collections.abc import Iterable

from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Role
from corpus.sign_list import signs_of
from mdc.geometry import Box
from mdc.signs import UnknownSign
from mdc.tree import LACUNA_CODE, NAME_CODE, UNREAD_NOTE, Kind, Mark
from transcription.actions.regions import on_page
from transcription.editing import Edit
from transcription.models import Glyph


@action
def relabel_glyph(act: Act, glyph: Glyph, code: str, kind: Kind = Kind.SIGN, *, seen_version: int) -> int:
    """Record a person's reading; the machine's prediction stays beside it."""
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    code = code_for(kind, code.strip(), glyph.project_id)
    edit.review("relabel", edit.glyph(glyph.pk, seen_version), kind=kind.value, code=code)
    return edit.save_text("edit")


@action
def accept_glyph(act: Act, glyph: Glyph, *, seen_code: str) -> int:
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    glyph = edit.glyph(glyph.pk)
    if glyph.code != seen_code:
        raise edit.stale(f"This sign now reads {glyph.code}, not {seen_code}.")
    edit.review("accept", glyph)
    return edit.save_text("edit")


@action
def mark_glyph(act: Act, glyph: Glyph, marks: Iterable[Mark], *, seen_version: int) -> int:
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    edit.review("mark", edit.glyph(glyph.pk, seen_version), marks=sorted(set(marks)))
    return edit.save_text("edit")


@action
def link_footnote(act: Act, glyph: Glyph, box: Box | None, text: str, *, seen_version: int) -> int:
    """Tie a footnote mark to its footnote on the same page. With no box and no text, untie it."""
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    glyph = edit.glyph(glyph.pk, seen_version)
    edges = box and on_page(edit.region(glyph.region_id or 0).page, box)
    edit.review("footnote", glyph, footnote={"box": edges, "text": text} if edges or text else None)
    return edit.save_text("edit")


@action
def delete_glyph(act: Act, glyph: Glyph, *, seen_version: int) -> int:
    edit = Edit(act, glyph.transcription_id, Role.EDITOR)
    edit.delete([edit.glyph(glyph.pk, seen_version)])
    return edit.save_text("edit")


def code_for(kind: Kind, typed: str, project_id: int) -> str:
    if kind is not Kind.SIGN:
        return {Kind.NAME: NAME_CODE, Kind.LACUNA: LACUNA_CODE}.get(kind) or typed or UNREAD_NOTE
    try:
        return signs_of(project_id).canonical(typed)
    except UnknownSign as error:
        raise Refusal(str(error)) from error
