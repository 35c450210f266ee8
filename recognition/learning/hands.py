"""Keeps each edition's exemplars in step with review, and gathers those that its pages are read by."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID, uuid4

import numpy as np
from django.db.models import Count, F, QuerySet, Window
from django.db.models.functions import RowNumber
from numpy.typing import NDArray

from corpus.models import Page
from recognition.engine.contract import Floats
from recognition.engine.exemplars import ENOUGH, Exemplars, plausibility_of
from recognition.engine.model import SignTable
from recognition.learning.embeddings import Records, unpacked
from recognition.learning.glyphs import CONFIRMED, boxed_on, class_of
from recognition.models import Exemplar, Learning

BORROWED, BORROWED_WEIGHT = 8, 0.3  # A sign with fewer in its own hand is made up to so many from the project's others.


class Changes(NamedTuple):
    """Of the exemplars that were added or withdrawn."""

    embeddings: Floats
    serials: NDArray[np.int64]


def learning_of(project_id: int, *, lock: bool = False) -> Learning:
    rows = Learning.objects.select_for_update() if lock else Learning.objects.all()
    return rows.get_or_create(project_id=project_id)[0]


def follow_review(page: Page, records: Records, version: str, table: SignTable) -> None:
    """Add the page's newly confirmed glyphs, and withdraw those that no longer stand. Within a transaction."""
    learning = learning_of(page.project_id, lock=True)
    vectors = dict(zip(records["id"].tolist(), records["embedding"], strict=True))
    glyphs = boxed_on(page).filter(CONFIRMED, region__page__is_removed=False).order_by("id")
    rows = glyphs.values_list("pk", "kind", "code", "prediction__code")
    wanted = {(pk, class_of(kind, code), version, vectors[pk].tobytes()): code != str(read)
              for pk, kind, code, read in rows if pk in vectors}  # fmt: skip
    present = {
        (exemplar.glyph_id, exemplar.code, exemplar.version, bytes(exemplar.embedding)): exemplar.pk
        for exemplar in _live().filter(page=page)
    }
    serial = learning.serial + 1
    gone = Exemplar.objects.filter(pk__in=[pk for key, pk in present.items() if key not in wanted])
    changes = gone.update(is_withdrawn=True, serial=serial)
    new = _within_limits(page, version, {key: differs for key, differs in wanted.items() if key not in present})
    plausibility = plausibility_of(table, [exemplar.code for exemplar in new], unpacked([e.embedding for e in new]))
    for exemplar, probability in zip(new, plausibility.tolist(), strict=True):
        exemplar.serial, exemplar.plausibility = serial, probability
    if Exemplar.objects.bulk_create(new) or changes:
        learning.serial = serial
    learning.stamp = uuid4()
    learning.save()


def exemplars_for(page: Page, version: str, learning: Learning) -> Exemplars:
    return _gathered(page.project_id, page.edition_id, version, learning.serial, learning.stamp)


def changed_since(project_id: int, version: str, serial: int) -> Changes:
    rows = Exemplar.objects.filter(project=project_id, version=version, serial__gt=serial)
    changes = list(rows.values_list("embedding", "serial"))
    return Changes(unpacked([vector for vector, _ in changes]), np.array([number for _, number in changes]))


def _live() -> QuerySet[Exemplar]:
    return Exemplar.objects.filter(is_withdrawn=False)


def _within_limits(page: Page, version: str, keys: Mapping[tuple[int, str, str, bytes], bool]) -> list[Exemplar]:
    """Every correction is kept, and the latest are used. Of plain confirmations, the first are enough."""
    own = _live().filter(edition=page.edition_id, version=version, code__in={key[1] for key in keys})
    counts = Counter(dict(own.filter(is_correction=False).values_list("code").annotate(Count("id"))))
    new = []
    for (glyph_id, code, _, embedding), is_correction in keys.items():
        counts[code] += not is_correction
        if is_correction or counts[code] <= ENOUGH:
            new.append(
                Exemplar(
                    project_id=page.project_id, glyph_id=glyph_id, page=page, edition_id=page.edition_id, code=code,
                    version=version, embedding=embedding, is_correction=is_correction,
                )
            )  # fmt: skip
    return new


@lru_cache(maxsize=8)
def _gathered(project_id: int, edition_id: int, version: str, _serial: int, _stamp: UUID) -> Exemplars:
    live, fields = _live().filter(project=project_id, version=version), ("code", "embedding", "plausibility")
    latest = Window(RowNumber(), partition_by=[F("code"), F("is_correction")], order_by="-id")
    rows = list(live.filter(edition=edition_id).annotate(rank=latest).filter(rank__lte=ENOUGH).values_list(*fields))
    counts, own = Counter(code for code, _, _ in rows), len(rows)
    others = live.exclude(edition=edition_id).annotate(rank=Window(RowNumber(), partition_by=F("code"), order_by="-id"))
    for *row, rank in others.filter(rank__lte=BORROWED).values_list(*fields, "rank"):
        if rank + counts[row[0]] <= BORROWED:
            rows.append(tuple(row))
    return Exemplars(
        np.array([code for code, _, _ in rows], str),
        unpacked([vector for _, vector, _ in rows]),
        np.where(np.arange(len(rows)) < own, 1, BORROWED_WEIGHT).astype(np.float32),
        np.array([plausibility for _, _, plausibility in rows], np.float32),
    )
