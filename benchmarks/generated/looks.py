"""Embeddings and exemplars for generated glyphs: the shipped model's prototype of each sign, a little disturbed."""

from collections import Counter
from functools import cache

import numpy as np

from benchmarks.generated import MISREAD
from corpus.models import Page, Project
from mdc.tree import Kind
from recognition.engine.exemplars import ENOUGH
from recognition.engine.model import Model
from recognition.learning import embeddings
from recognition.learning.embeddings import Floats, Look
from recognition.learning.glyphs import Place, class_of
from recognition.models import EmbeddedPage, Exemplar, Learning
from transcription.evidence import Reading

NOISE = 0.03  # On each of an embedding's numbers.
ODD_FORMS = 8  # That a hand has of a sign and the machine misreads. Correcting one teaches it all of that form.


@cache
def _odd_form(edition_id: int, code: str, number: int, size: int) -> Floats:
    vector = np.random.default_rng([edition_id, number, *code.encode()]).standard_normal(size, np.float32)
    return vector / np.linalg.norm(vector)


class Looks:
    def __init__(self, project: Project) -> None:
        self._table, self.version = Model().table, Model().version
        self._rng, self._kept = np.random.default_rng(0), Counter[tuple[int, str]]()
        Learning.objects.create(project=project, serial=1)

    def add(self, page: Page, glyphs: list[Reading]) -> None:
        named = {g.id or 0: g for g in glyphs if g.kind in (Kind.SIGN, Kind.NAME)}
        codes, index = [class_of(glyph.kind, glyph.code) for glyph in named.values()], self._table.index
        vectors = self._table.prototypes[0][[index.get(code, 0) for code in codes]]
        for at, glyph in enumerate(named.values()):
            if glyph.confidence == MISREAD:
                vectors[at] = _odd_form(page.edition_id, glyph.code, (glyph.id or 0) % ODD_FORMS, vectors.shape[1])
        scatter = np.array([NOISE if code in index else 1 for code in codes], np.float32)[:, None]
        vectors = vectors + scatter * self._rng.standard_normal(vectors.shape, np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        places = {pk: Place(tuple(glyph.box or ()), False) for pk, glyph in named.items()}  # type: ignore[arg-type]
        row = EmbeddedPage(project_id=page.project_id, page=page, ranked_to=1)
        embeddings.save(
            row, self.version, places, dict(zip(places.values(), (Look(v, 0) for v in vectors), strict=True))
        )
        row.save()
        exemplars = []
        for (pk, glyph), code, vector in zip(named.items(), codes, vectors, strict=True):
            if glyph.reviewer and self._kept[page.edition_id, code] < ENOUGH:
                self._kept[page.edition_id, code] += 1
                exemplars.append(
                    Exemplar(
                        project_id=page.project_id, glyph_id=pk, page=page, edition_id=page.edition_id, code=code,
                        version=self.version, embedding=vector.astype(np.float16).tobytes(), plausibility=1,
                        is_correction=False, serial=1,
                    )
                )  # fmt: skip
        Exemplar.objects.bulk_create(exemplars)
