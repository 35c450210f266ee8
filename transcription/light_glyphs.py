"""Many texts' glyphs, with only what their trees need. This is many times quicker than making a model of each."""

import json
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from mdc.tree import Kind, Leaf, Mark
from transcription.models import Glyph


class LightGlyph(NamedTuple):
    leaf: Leaf


def by_transcription(glyphs: QuerySet[Glyph]) -> dict[int, dict[int, LightGlyph]]:
    found: dict[int, dict[int, LightGlyph]] = defaultdict(dict)
    lists = (Cast(name, TextField()) for name in ("marks", "modifiers"))
    for text_id, pk, code, *fields in glyphs.filter(is_deleted=False).values_list(
        "transcription", "pk", "code", "kind", *lists
    ):
        found[text_id][pk] = LightGlyph(Leaf(code, *described(*fields), pk))
    return found


@lru_cache(maxsize=4096)
def described(kind: str, marks: str, modifiers: str) -> tuple[Kind, frozenset[Mark], tuple[str, ...]]:
    """From the columns as text. Few combinations occur, so each is decoded once."""
    return Kind(kind), frozenset(map(Mark, json.loads(marks))), tuple(json.loads(modifiers))
