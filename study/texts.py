"""Many transcriptions as trees at once, each leaf tied to its glyph."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from django.db.models import TextField
from django.db.models.functions import Cast

from mdc.parser import parse
from mdc.tree import UNREAD_NOTE, Kind, Leaf, Text, map_leaves
from transcription import structure
from transcription.evidence import Reading
from transcription.light_glyphs import LightGlyph, described
from transcription.models import Glyph, Revision, Transcription


@dataclass
class Trees:
    by_text: dict[int, Text] = field(default_factory=dict)
    boxed: set[int] = field(default_factory=set)  # The glyphs that have a crop.
    reviewed: set[int] = field(default_factory=set)


def working_trees(texts: Sequence[Transcription]) -> Trees:
    """One query. Rows are read as plain values, since making a model of each would take most of a request's time."""
    trees, glyphs = Trees(), {}
    undecoded = (Cast(name, TextField()) for name in ("marks", "modifiers", "box"))
    rows = Glyph.objects.filter(transcription__in=[text.pk for text in texts], is_deleted=False)
    for pk, code, kind, reviewer, marks, modifiers, box in rows.values_list(
        "id", "code", "kind", "reviewed_by", *undecoded
    ):
        glyphs[pk] = LightGlyph(Leaf(code, *described(kind, marks, modifiers), pk))
        if box:
            trees.boxed.add(pk)
        if reviewer:
            trees.reviewed.add(pk)
    for text in texts:
        try:
            trees.by_text[text.pk] = structure.load(text.structure, glyphs)
        except KeyError:  # Somebody has deleted a glyph since the text's row was read.
            trees.by_text[text.pk] = parse(text.mdc)
    return trees


def add_revisions(trees: Trees, revisions: Iterable[Revision]) -> None:
    """Each takes the place of its transcription's working text."""
    for revision in revisions:
        glyphs = [Reading(*glyph) for glyph in revision.evidence.glyphs] if revision.evidence else []
        trees.by_text[revision.transcription_id] = _tied(parse(revision.mdc), glyphs)
        trees.boxed.update(glyph.id for glyph in glyphs if glyph.id and glyph.box)


def _tied(text: Text, glyphs: list[Reading]) -> Text:
    ids = (glyph.id for glyph in glyphs)
    return map_leaves(text, lambda leaf: leaf if leaf.kind is Kind.SPACE else replace(leaf, ref=next(ids, None)))


def with_unnamed_as_unknown(text: Text) -> Text:
    """Outside Egyptian, a box that nobody has named is a sign, and to leave it out would show an omission."""
    return map_leaves(
        text,
        lambda leaf: replace(leaf, kind=Kind.LACUNA) if (leaf.kind, leaf.code) == (Kind.NOTE, UNREAD_NOTE) else leaf,
    )
