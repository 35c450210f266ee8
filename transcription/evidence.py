"""Where a text stands on its pages, and how each sign came to be read: what a revision keeps beside its wording.

Regions and glyphs are rows that go on changing when a text is reopened, so verifying copies them. The copies are
stored as JSON arrays in the order of these tuples' fields. Add fields only at the end, and with a default.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from transcription.models import Glyph, Region

Polygon = list[list[int]]


class Area(NamedTuple):
    """A region."""

    id: int
    page: int
    box: list[int]
    layout: str
    faces: str
    retrograde: bool


class Reading(NamedTuple):
    """A glyph."""

    id: int | None
    kind: str
    code: str
    marks: list[str]
    region: int | None = None
    box: list[int] | None = None
    outline: list[Polygon] | None = None
    reviewer: int | None = None
    predicted: str | None = None
    confidence: float | None = None
    model: str | None = None
    candidates: str = ""  # The machine's codes, the likeliest first, with spaces between.


class Traces(NamedTuple):
    regions: list[Area]
    glyphs: list[Reading]  # In reading order: one for each leaf of the text that is not a space.


def traces_of(structures: Mapping[int, list[Any]]) -> dict[int, Traces]:
    """As they now stand, given the `structure` of each transcription by its id. It takes two queries."""
    readings = dict(_readings(structures))
    traces = {
        pk: Traces([], [readings[ref] for ref in _refs(tree) if ref in readings]) for pk, tree in structures.items()
    }
    for region in Region.objects.filter(transcription__in=structures, is_deleted=False):
        area = Area(region.pk, region.page_id, [*map(int, region.box)], region.layout, region.faces, region.retrograde)
        traces[region.transcription_id].regions.append(area)
    return traces


def _readings(transcriptions: Collection[int]) -> Iterator[tuple[int, Reading]]:
    glyphs = Glyph.objects.filter(transcription__in=transcriptions, is_deleted=False)
    columns = "id", "kind", "code", "marks", "region", "box", "outline", "reviewed_by", "prediction"
    for *own, prediction in glyphs.values_list(*columns):
        said = prediction or {}
        candidates = " ".join(candidate["code"] for candidate in said.get("candidates", ()))
        yield own[0], Reading._make([*own, said.get("code"), said.get("confidence"), said.get("model"), candidates])


def _refs(structure: Iterable[Any]) -> Iterator[int]:
    for item in structure:
        if isinstance(item, int):
            yield item
        else:
            yield from _refs(item.get("of", ()))
