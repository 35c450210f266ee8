"""Reads unreviewed glyphs again from their stored embeddings, a few pages at a time."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, TextField, When
from django.db.models.functions import Abs, Cast
from numpy.typing import NDArray

from corpus import jobs
from corpus.history import Act, Fields
from corpus.models import Edition, Project
from mdc.geometry import Box
from recognition.engine import naming
from recognition.engine.band_reading import named_glyph
from recognition.engine.contract import Floats
from recognition.engine.exemplars import Exemplars, evidence_of
from recognition.learning import embeddings, hands, pages, predictions
from recognition.learning.embeddings import Records
from recognition.learning.glyphs import OPEN
from recognition.machine import Machine, machine_of
from recognition.models import EmbeddedPage
from transcription.actions.rankings import Ranking, record_rankings
from transcription.models import Glyph

BATCH_SECONDS, BATCH_PAGES = 1.0, 200  # After which other work gets a turn.
SETTLED = 1 - predictions.NOTICEABLE  # A confidence that agreement cannot noticeably raise.
LOOK_ALIKE = 0.55  # The cosine from which a change of exemplar has a noticeable effect.


def read_again(
    exemplars: Exemplars, own: Sequence[Fields], vectors: Floats, evidence: Floats, sure_from: float
) -> Iterator[Fields]:
    """`own` are the model's predictions."""
    odds = exemplars.read(
        vectors, [predictions.odds_of(prediction) for prediction in own], evidence, max(sure_from, SETTLED)
    )
    return (predictions.aided(prediction, mixed, sure_from) for prediction, mixed in zip(own, odds, strict=True))


@dataclass
class Round:
    project: Project

    def __post_init__(self) -> None:
        sources = Edition.objects.filter(project=self.project).order_by().values_list("source", flat=True).distinct()
        self._machines = {source: machine_of(self.project, source) for source in sources}
        self._learning = hands.learning_of(self.project.pk)

    def behind(self) -> QuerySet[EmbeddedPage]:
        current = Q(pk__in=[])
        for source, machine in self._machines.items():
            current |= Q(page__edition__source=source, version=machine.model.version)
        serial = hands.learning_of(self.project.pk).serial
        return EmbeddedPage.objects.filter(project=self.project).exclude(current, ranked_to__gte=serial)

    def work(self, near_page: int) -> None:
        """First the pages that were edited, as they change the exemplars, and then those nearest the reviewer."""
        started = time.monotonic()
        batch: list[tuple[EmbeddedPage, Records]] = []
        for row in self._next(near_page):
            machine = self._machine(row)
            is_fresh = row.ranked_to is not None and row.version == machine.model.version
            records = embeddings.load(row) if is_fresh else None
            if records is None and time.monotonic() - started > BATCH_SECONDS:
                break
            if (records := self._refreshed(row) if records is None else records) is not None:
                batch.append((row, records))
        started, self._learning = time.monotonic(), hands.learning_of(self.project.pk)
        changes = {
            version: hands.changed_since(self.project.pk, version, min(serials))
            for version in {row.version for row, _ in batch}
            if (serials := [r.ranked_to for r, _ in batch if r.version == version and r.ranked_to is not None])
        }
        for row, records in batch:
            chosen = _affected(records, row.ranked_to, changes.get(row.version))
            self._store(row, list(self._rankings(row, records, chosen)) if chosen.any() else [])
            if time.monotonic() - started > BATCH_SECONDS:
                break

    @transaction.atomic
    def _store(self, row: EmbeddedPage, rankings: list[Ranking]) -> None:
        """Page by page, so that no editor waits long for a text. One that has changed since is taken up again."""
        unchanged = EmbeddedPage.objects.filter(pk=row.pk, turn=row.turn)
        if unchanged.update(ranked_to=self._learning.serial, turn=row.turn + 1) and rankings:
            record_rankings(Act(None), self.project.pk, rankings)

    def _next(self, near_page: int) -> QuerySet[EmbeddedPage]:
        rows = self.behind().select_related("page__edition", "page__upload")
        return rows.order_by(Case(When(ranked_to=None, then=0), default=1), Abs(F("page_id") - near_page))[:BATCH_PAGES]

    def _machine(self, row: EmbeddedPage) -> Machine:
        return self._machines[row.page.edition.source]

    def _refreshed(self, row: EmbeddedPage) -> Records | None:
        try:
            return pages.refreshed(row, self._machine(row))
        except jobs.JobFailed:  # Its file cannot be read, which must not stop the other pages from learning.
            row.delete()
            return None

    def _rankings(self, row: EmbeddedPage, records: Records, chosen: NDArray[np.bool]) -> Iterator[Ranking]:
        glyphs = Glyph.objects.filter(OPEN, pk__in=records["id"][chosen].tolist(), prediction__isnull=False)
        written = list(glyphs.order_by("pk").values_list("pk", "transcription_id", Cast("prediction", TextField())))
        decoded = json.loads(f"[{','.join(text for _, _, text in written)}]")  # Twice as quick as one by one.
        # Where another tool read a sign otherwise, a person decides.
        rows = [
            (pk, text_id, old) for (pk, text_id, _), old in zip(written, decoded, strict=True) if "disputed" not in old
        ]
        if not rows:
            return
        at = np.searchsorted(records["id"], [pk for pk, _, _ in rows])
        vectors, sure_from = embeddings.vectors_of(records[at]), self.project.sure_from
        own = _by_this_model([predictions.unaided(old) for _, _, old in rows], vectors, self._machine(row))
        exemplars = hands.exemplars_for(row.page, row.version, self._learning)
        again = read_again(exemplars, own, vectors, evidence_of(records["fit"])[at], sure_from)
        for (pk, transcription_id, old), new in zip(rows, again, strict=True):
            if new is old:
                continue
            is_other_kind = ("unaided" in old, old["model"]) != ("unaided" in new, new["model"])
            if is_other_kind or predictions.differ(old, new, sure_from):
                yield Ranking(transcription_id, pk, old, new)


def _affected(records: Records, ranked_to: int | None, changes: hands.Changes | None) -> NDArray[np.bool]:
    if ranked_to is None or changes is None or not len(records):
        return np.ones(len(records), bool)
    vectors = changes.embeddings[changes.serials > ranked_to].reshape(-1, records["embedding"].shape[1])
    return np.asarray((embeddings.vectors_of(records) @ vectors.T > LOOK_ALIKE).any(axis=1))


def _by_this_model(own: list[Fields], vectors: Floats, machine: Machine) -> list[Fields]:
    """Glyphs that another model read are named afresh."""
    model = machine.model
    older = [index for index, prediction in enumerate(own) if prediction["model"] != model.version]
    if older:
        lists = naming.ranked(model.table, vectors[older])
        codes, odds = model.table.codes[lists.classes].tolist(), lists.probabilities.tolist()
        named = map(partial(named_glyph, Box(0, 0, 0, 0)), codes, odds, lists.typicality.tolist(), vectors[older])
        for index, glyph in zip(older, named, strict=True):
            own[index] = predictions.stored(glyph, model.version)
    return own
