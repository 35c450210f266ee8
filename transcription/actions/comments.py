"""Comment threads on a text or on one of its glyphs. They leave the text's version alone."""

from corpus.history import Act, action
from corpus.models import Role
from transcription.editing import Edit
from transcription.models import Comment


@action
def comment(act: Act, transcription_id: int, text: str, glyph_id: int | None = None) -> int:
    edit = Edit(act, transcription_id, Role.EDITOR)
    return _say(edit, text, glyph=glyph_id and edit.glyph(glyph_id))


@action
def reply(act: Act, to: Comment, text: str) -> int:
    """This opens a resolved thread again."""
    edit, thread = _thread(act, to)
    act.change("reopen", thread, is_resolved=False)
    return _say(edit, text, parent=thread)


@action
def resolve(act: Act, any_of_thread: Comment) -> int:
    edit, thread = _thread(act, any_of_thread)
    act.change("resolve", thread, is_resolved=True)
    return edit.transcription.pk


def _thread(act: Act, one: Comment) -> tuple[Edit, Comment]:
    edit = Edit(act, one.transcription_id, Role.EDITOR)
    return edit, Comment.objects.get(pk=one.parent_id or one.pk)


def _say(edit: Edit, text: str, **about: object) -> int:
    transcription = edit.transcription
    assert edit.act.by is not None
    said = Comment.objects.create(
        project_id=transcription.project_id, transcription=transcription, author=edit.act.by, text=text, **about
    )
    edit.act.created("comment", said, "text")
    return transcription.pk
