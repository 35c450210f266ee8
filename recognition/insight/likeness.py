"""The glyphs that are like one: any of them, the exemplars, or those that wait for the same correction."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Q

from mdc.geometry import Facing
from recognition.insight import index
from recognition.learning import embeddings, predictions
from recognition.learning.glyphs import OPEN, boxed
from recognition.models import Exemplar
from transcription.crops import crop_url, place_url
from transcription.models import Glyph, Status

SIMILAR, REASONS, LOOK_ALIKES = 60, 8, 200
ALIKE = 0.8  # The cosine from which a sign is offered the same correction.
CANDIDATES = 1_000  # The nearest, among which those are sought.
REACH = 50  # Pages either way. It is asked after every correction, so it must not go through the whole corpus.


@dataclass(frozen=True)
class Tile:
    """A glyph as these screens show it."""

    id: int
    kind: str
    code: str
    is_confirmed: bool
    crop: str
    is_mirrored: bool
    place: str
    citation: str
    likeness: float | None


def tiles(
    project_id: int, ids: Iterable[int], *conditions: Q, likeness: Mapping[int, float] | None = None
) -> list[Tile]:
    """In the order given, less those that are gone."""
    related = "region__page__upload", "transcription__section", "transcription__copy__witness"
    unused = "prediction", "first_prediction", "outline", "transcription__structure"
    glyphs = boxed(project_id).filter(*conditions).select_related(*related).defer(*unused).in_bulk(ids := list(ids))
    return [_tile(glyphs[pk], round(likeness[pk], 3) if likeness else None) for pk in ids if pk in glyphs]


def _tile(glyph: Glyph, likeness: float | None) -> Tile:
    text, region = glyph.transcription, glyph.region
    assert region is not None
    return Tile(
        glyph.pk, glyph.kind, glyph.code, bool(glyph.reviewed_by_id) or text.status == Status.VERIFIED, crop_url(glyph),
        region.faces == Facing.RIGHT, place_url(glyph), str(text if text.section or text.copy else region.page),
        likeness,
    )  # fmt: skip


def similar(glyph: Glyph) -> list[Tile]:
    """The project's glyphs that are most like this one."""
    near = _near(glyph, SIMILAR)
    return tiles(glyph.project_id, near, likeness=near)


def reasons(glyph: Glyph) -> list[Tile]:
    """Why this reading: the nearest exemplars."""
    if not (look := index.look_of(glyph)):
        return []
    exemplars = Exemplar.objects.filter(project=glyph.project_id, version=look[0], is_withdrawn=False)
    rows = list(exemplars.exclude(glyph=glyph).values_list("glyph", "embedding"))
    cosines = embeddings.unpacked([vector for _, vector in rows]).reshape(-1, len(look[1])) @ look[1]
    near = {rows[at][0]: float(cosines[at]) for at in cosines.argsort()[::-1][:REASONS]}
    return tiles(glyph.project_id, near, likeness=near)


def look_alikes(glyph: Glyph) -> list[Tile]:
    """Unreviewed signs that are very like a corrected one, and that the machine misread or could not read likewise."""
    if not (glyph.reviewed_by_id and glyph.prediction) or glyph.prediction["code"] == glyph.code:
        return []
    page_id = glyph.region.page_id if glyph.region else 0
    nearest = _near(glyph, CANDIDATES, range(page_id - REACH, page_id + REACH))
    near = {pk: cosine for pk, cosine in nearest.items() if cosine >= ALIKE}
    misreadings = {glyph.prediction["code"], predictions.unaided(glyph.prediction)["code"]} - {glyph.code}
    is_misread = Q(code__in=misreadings) | Q(code=glyph.code, prediction__unaided__code__in=list(misreadings))
    wanted = set(boxed(glyph.project_id).filter(OPEN, is_misread, pk__in=list(near)).values_list("pk", flat=True))
    return tiles(glyph.project_id, [pk for pk in near if pk in wanted][:LOOK_ALIKES], likeness=near)


def _near(glyph: Glyph, count: int, pages: range | None = None) -> dict[int, float]:
    look = index.look_of(glyph)
    near = index.nearest(glyph.project_id, *look, count + 1, pages) if look else {}
    return dict([(pk, cosine) for pk, cosine in near.items() if pk != glyph.pk][:count])
