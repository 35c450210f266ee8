"""Times ranking and search on copies of one real plate, whose embeddings are each a little disturbed."""

import statistics
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from django.db import transaction
from django.test import Client

from benchmarks.figures import Figure
from benchmarks.learning.reviewer import Reviewer, work
from corpus.history import Act
from corpus.importing import pixels_of
from corpus.models import Event, Page
from recognition.learning import embeddings, pages
from recognition.learning.embeddings import Look
from recognition.learning.glyphs import Place
from recognition.models import EmbeddedPage, Exemplar
from recognition.reading import PageReader
from transcription.actions.machine import propose_regions
from transcription.models import Glyph

RANKED, SEARCHED, ON_A_PAGE = 100_000, 1_500_000, 450
NOISE = 0.02  # On each of an embedding's numbers.
_rng = np.random.default_rng(0)


def measure(data: Path) -> Iterator[Figure]:
    reviewer = Reviewer()
    plate = reviewer.upload(data / "handcopies" / "train" / "jequier-plate-07.jpg")
    reader, pixels = PageReader(plate), pixels_of(plate)
    readings = reader.readings(pixels, reader.machine.finder.read_page(pixels))
    signs, blanks = Glyph.objects.filter(project=reviewer.project, kind="sign"), _pages_like(plate)
    while signs.filter(region__page__gt=plate.pk + 1).count() < RANKED:
        page = next(blanks)
        with transaction.atomic(), pages.keeping(page, reader.machine, _disturbed(reader.looks), 0):
            propose_regions(Act(None), page, readings)

    # A whole plate is reviewed at once, and its 100 most doubtful signs take the machine's second reading.
    first = sorted(signs.filter(region__page=plate.pk + 1), key=lambda glyph: (glyph.prediction or {})["confidence"])
    reviewer.settle({g.pk: (g.prediction or {})["candidates"][int(n < 100)]["code"] for n, g in enumerate(first)})
    started = time.perf_counter()
    work()
    seconds, events = time.perf_counter() - started, Event.objects.filter(project=reviewer.project, verb="learn")
    yield Figure("unreviewed glyphs", signs.filter(reviewed_by=None).count())
    yield Figure("exemplars", Exemplar.objects.filter(project=reviewer.project).count())
    yield Figure("glyphs whose ranking changed", sum(len((event.after or {})["glyphs"]) for event in events))
    yield Figure("ranking them all again, and storing it", seconds, "s", at_most=10)
    reviewer.settle({signs.filter(code="N35", reviewed_by=None).earliest("pk").pk: "N36"})
    started = time.perf_counter()
    work()
    yield Figure("the same after one more correction", time.perf_counter() - started, "s")

    _fill_index(reader, blanks, SEARCHED - signs.count())
    client, times = Client(headers={"host": "localhost"}), []
    client.force_login(reviewer.user, "django.contrib.auth.backends.ModelBackend")
    for glyph in first[:: len(first) // 21]:
        started = time.perf_counter()
        assert len(client.get(f"/api/v1/glyphs/{glyph.pk}/similar/").json()) == 60
        times.append(1000 * (time.perf_counter() - started))
    yield Figure("similar signs among 1.5 million: the first request, which builds the index", times[0], "ms")
    yield Figure("the same, the median of later requests", statistics.median(times[1:]), "ms")
    yield Figure("the same, the slowest", max(times[1:]), "ms", at_most=300)


def _pages_like(plate: Page) -> Iterator[Page]:
    same = {name: getattr(plate, name) for name in ("project", "edition", "upload", "width", "height")}
    return (Page.objects.create(index=index, **same) for index in count(1))


def _unit(vectors: embeddings.Floats) -> embeddings.Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


def _disturbed(looks: dict[Place, Look]) -> dict[Place, Look]:
    vectors = np.stack([look.embedding for look in looks.values()])
    vectors = _unit(vectors + NOISE * _rng.standard_normal(vectors.shape, np.float32))
    return {place: Look(vector, look.fit) for (place, look), vector in zip(looks.items(), vectors, strict=True)}


@transaction.atomic
def _fill_index(reader: PageReader, blanks: Iterator[Page], wanted: int) -> None:
    """The rest are random embeddings with no rows, which cost a search the same."""
    model, places = reader.machine.model, list(reader.looks)[:ON_A_PAGE]
    for first in range(10**9, 10**9 + wanted, ON_A_PAGE):
        row = EmbeddedPage(project=reader.page.project, page=next(blanks))
        vectors = _unit(_rng.standard_normal((ON_A_PAGE, model.embedder.output_size), np.float32))
        looks = {place: Look(vector, 0) for place, vector in zip(places, vectors, strict=True)}
        embeddings.save(row, model.version, dict(enumerate(places, first)), looks)
        row.save()
