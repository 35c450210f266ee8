"""Saying which copy and section a text is, and joining or parting the regions that it runs over."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Q

from corpus.access import require
from corpus.actions import catalogue
from corpus.actions.catalogue import Citation
from corpus.actions.people import lock_project
from corpus.errors import Refusal, Taken
from corpus.history import Act, action
from corpus.models import Copy, Role
from mdc.tree import leaves, map_leaves
from transcription.actions import aligning
from transcription.actions.text import GLOSSES
from transcription.editing import Edit
from transcription.models import Region, Transcription


@dataclass(frozen=True)
class Citing:
    """With `continues`, a text that already has this citation runs on into this one."""

    transcription_id: int
    seen_version: int
    citation: Citation
    continues: bool = False


@action
def cite(act: Act, project_id: int, citings: Sequence[Citing]) -> int:
    """Returns the id of the transcription that holds the last one's text."""
    lock_project(project_id)  # Before any transcription's lock, as in every action that takes both.
    return [_cite(act, project_id, citing) for citing in citings][-1]


def _cite(act: Act, project_id: int, citing: Citing) -> int:
    edit = Edit(act, citing.transcription_id, Role.EDITOR, citing.seen_version)
    transcription = edit.transcription
    section, copy = catalogue.resolve(act, project_id, citing.citation)
    if (section, copy) == (transcription.section, transcription.copy):
        return edit.save("cite")
    is_whole = section is not None and copy is not None
    if transcription.published_id:
        require(act.by, project_id, Role.REVIEWER)  # Clients will get verified text under the new keys.
        if not is_whole:
            raise Refusal("Verified text needs a section and a witness. Withdraw it first.")
    earlier = Transcription.objects.filter(section=section, copy=copy, is_deleted=False).first() if is_whole else None
    if earlier is None:
        return edit.save("cite", section_id=section and section.pk, copy_id=copy and copy.pk)
    if aligning.awaits_region(earlier, transcription):
        return aligning.give_regions(act, edit, earlier.pk)
    if not citing.continues:
        raise Taken(f"{earlier} already has a text.", taken_by=earlier.pk, wanted_by=transcription.pk)
    if transcription.published_id:
        raise Refusal("This text has been verified. Withdraw it before joining it to another.")
    joined = Edit(act, earlier.pk, Role.EDITOR)
    _move(edit, joined, edit.regions.values())
    edit.save_text("join", is_deleted=True)
    glosses = {
        name: " ".join(filter(None, [getattr(joined.transcription, name), getattr(transcription, name)]))
        for name in GLOSSES
    }
    return joined.save_text("join", **glosses)


@action
def move_column(act: Act, copy: Copy, witness: str, label: str, pages: range | None = None) -> int:
    """Give a copy's texts to another witness or copy: all of them, or those on some printed pages. Returns how many."""
    lock_project(copy.project_id)
    texts = copy.transcriptions.filter(is_deleted=False)
    if pages is not None:
        on_them = Region.objects.filter(page__number__gte=pages.start, page__number__lt=pages.stop, is_deleted=False)
        texts = texts.filter(pk__in=on_them.values("transcription"))
    spell = copy.spell.code if copy.spell else ""
    citings = [
        Citing(text.pk, text.version, Citation(spell, text.section.reference if text.section else "", witness, label))
        for text in texts.select_related("section").order_by("id")
    ]
    if not citings:
        raise Refusal(f"{copy} has no text on those pages.")
    cite(act, copy.project_id, citings)
    return len(citings)


@action
def detach_region(act: Act, region: Region, *, seen_version: int) -> int:
    """The region and its glyphs become a transcription of their own, which is not yet cited."""
    edit = Edit(act, region.transcription_id, Role.EDITOR, seen_version)
    if len(edit.regions) == 1:
        raise Refusal("This is the text's only region.")
    parted = Edit(act, Transcription.objects.create(project_id=region.project_id).pk, Role.EDITOR)
    _move(edit, parted, [edit.region(region.pk)])
    edit.save_text("detach")
    return parted.save_text("detach")


def _move(source: Edit, target: Edit, regions: Iterable[Region]) -> None:
    """Move regions to the end of the target, with their glyphs, which keep their ids and so their history."""
    act, to = source.act, target.transcription.pk
    moving = {region.pk: region for region in regions}
    takes_all = len(moving) == len(source.regions)
    glyphs = {pk: glyph for pk, glyph in source.glyphs.items() if takes_all or glyph.region_id in moving}
    quadrats = [node for node in source.text if takes_all or any(leaf.ref in glyphs for leaf in leaves([node]))]
    target.text += map_leaves(quadrats, lambda leaf: leaf if leaf.ref is None or leaf.ref in glyphs else None)
    last = max((region.order for region in target.regions.values()), default=-1)
    for order, region in enumerate(moving.values(), last + 1):
        act.change("move", region, transcription_id=to, order=order)
    comments = source.transcription.comments.all()
    for said in comments if takes_all else comments.filter(Q(glyph__in=glyphs) | Q(parent__glyph__in=glyphs)):
        act.change("move", said, transcription_id=to)
    for pk, glyph in glyphs.items():
        act.change("move", glyph, transcription_id=to)
        target.glyphs[pk] = source.glyphs.pop(pk)
