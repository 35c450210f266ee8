"""Hits with their texts, for showing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mdc.tree import Kind, Leaf, Text, leaves
from mdc.writer import write
from study.search.excerpts import Excerpt, excerpt
from study.search.hits import Search
from study.search.outline import matches
from study.texts import working_trees
from transcription.models import Transcription

CONTEXT = 7  # Signs on either side.


@dataclass(frozen=True)
class Hit:
    excerpt: Excerpt
    signs: list[Leaf]
    crops: list[Leaf]  # Those of the signs that have one.


@dataclass(frozen=True)
class Result:
    text: Transcription
    hits: list[Hit]  # One for each match; in a search without signs, the whole text or the part from the line number.


def results(search: Search, ids: Sequence[int]) -> list[Result]:
    """In the order given. The texts are matched again, as they stand now."""
    texts = Transcription.objects.select_related("section__spell", "copy__witness").in_bulk(ids)
    trees = working_trees(list(texts.values()))

    def hit(text: Text, places: range) -> Hit:
        cut = excerpt(text, places, CONTEXT)
        signs = [leaf for leaf in leaves(cut.found) if leaf.kind in (Kind.SIGN, Kind.NAME)]
        return Hit(cut, signs, [leaf for leaf in signs if leaf.ref in trees.boxed])

    return [
        Result(texts[pk], [hit(trees.by_text[pk], places) for places in _places(search, trees.by_text[pk])])
        for pk in ids
    ]


def _places(search: Search, text: Text) -> Iterable[range]:
    found = [match.places for match in matches(search.regex, write(text))]
    if search.pattern or not search.line_codes:
        return found
    before = 0
    for leaf in leaves(text):
        if leaf.kind is Kind.LINE_NUMBER and leaf.code in search.line_codes:
            break
        before += leaf.kind in (Kind.SIGN, Kind.NAME)
    return [range(before, found[0].stop)]
