"""Review by sign: many glyphs that the machine read alike, settled in one action."""

from collections.abc import Collection
from itertools import groupby

from corpus.access import require
from corpus.history import Act, action
from corpus.models import Project, Role
from mdc.tree import Kind
from transcription.actions.glyphs import code_for
from transcription.editing import Edit
from transcription.models import Glyph


@action
def settle_sheet(
    act: Act, project: Project, seen_code: str, right: Collection[int], wrong: Collection[int], true_code: str = ""
) -> int:
    """Accept the right ones. The wrong ones become `true_code`, or without it are left as doubtful for the workbench.

    Glyphs that somebody has seen to meanwhile are passed over. Returns how many were settled.
    """
    require(act.by, project.pk, Role.EDITOR)
    true_code = true_code and code_for(Kind.SIGN, true_code.strip(), project.pk)
    shown = Glyph.objects.filter(project=project, pk__in=[*right, *wrong], transcription__is_deleted=False)
    settled = 0
    for transcription_id, rows in groupby(
        shown.order_by("transcription_id").values_list("transcription_id", "pk"), lambda row: row[0]
    ):
        edit = Edit(act, transcription_id, None)
        glyphs = [edit.glyphs[pk] for _, pk in rows if pk in edit.glyphs]
        glyphs = [glyph for glyph in glyphs if glyph.code == seen_code and glyph.reviewed_by_id is None]
        for glyph in glyphs:
            if glyph.pk not in wrong:
                edit.review("accept", glyph)
            elif true_code:
                edit.review("relabel", glyph, code=true_code)
            else:
                act.change("reject", glyph, is_rejected=True, version=glyph.version + 1)
        if glyphs:
            edit.save_text("edit")
        settled += len(glyphs)
    return settled
