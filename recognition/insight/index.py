"""Exact search by likeness among all of a project's embeddings. It needs NumPy alone, so the web process does it.

Pages' files are gathered into shards, which are mapped into memory and shared by all processes. A shard is named by
its pages' contents, and is made by whoever first finds it missing.
"""

import hashlib
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby

import numpy as np

from recognition.learning import embeddings
from recognition.learning.embeddings import Floats, Records
from recognition.learning.jobs import catch_up, mark_edited
from recognition.models import EmbeddedPage
from transcription.models import Glyph

SHARD_PAGES = 64


def look_of(glyph: Glyph) -> tuple[str, Floats] | None:
    """Its embedding, and the version of the model that made it. None until a worker has seen its box."""
    if not glyph.box or glyph.region is None:
        return None
    row = EmbeddedPage.objects.filter(page=glyph.region.page_id).first()
    records = embeddings.load(row) if row else None
    if row is None or records is None:
        _embed(glyph.project_id, [glyph.region.page_id])
        return None
    own = records[(records["id"] == glyph.pk) & (records["box"] == glyph.box).all(axis=1)]
    return (row.version, embeddings.vectors_of(own)[0]) if len(own) else None


def nearest(project_id: int, version: str, vector: Floats, count: int, pages: range | None = None) -> dict[int, float]:
    """Glyphs' ids and cosines, the nearest first. `pages` are ids, and are rounded out to whole shards."""
    ids, cosines = [np.zeros(0, np.int64)], [np.zeros(0, np.float32)]
    for own in shards(project_id, version, pages):
        likeness = own["embedding"] @ vector
        best = np.argpartition(-likeness, count)[:count] if len(own) > count else slice(None)
        ids.append(own["id"][best])
        cosines.append(likeness[best])
    order = np.argsort(-np.concatenate(cosines), kind="stable")[:count]
    return dict(zip(np.concatenate(ids)[order].tolist(), np.concatenate(cosines)[order].tolist(), strict=True))


def shards(project_id: int, version: str, pages: range | None = None) -> Iterator[Records]:
    """Each has the fields `id` and `embedding`."""
    rows = EmbeddedPage.objects.filter(project=project_id, version=version).order_by("page_id")
    if pages:
        first, last = (end // SHARD_PAGES * SHARD_PAGES for end in (pages.start, pages.stop + SHARD_PAGES))
        rows = rows.filter(page__gte=first, page__lt=last)
    for number, group in groupby(rows.values_list("page_id", "digest"), lambda row: row[0] // SHARD_PAGES):
        own, folder, stem = list(group), embeddings.folder_of(project_id), f"shard-{number}-{version}"
        path = folder / f"{stem}-{hashlib.sha256(str(own).encode()).hexdigest()[:16]}.npy"
        try:
            shard = np.load(path, mmap_mode="r", allow_pickle=False)
        except (OSError, ValueError, EOFError):
            held = [EmbeddedPage(project_id=project_id, page_id=pk, version=version, digest=d) for pk, d in own]
            shard, is_whole = _gathered(held)
            for older in folder.glob(f"shard-{number}-*.npy"):
                if (
                    older.name.startswith(stem)
                    or not rows.model.objects.filter(version=older.name.split("-")[2]).exists()
                ):
                    older.unlink(missing_ok=True)
            if is_whole:
                np.save(content := BytesIO(), shard, allow_pickle=False)
                embeddings.write_whole(path, content.getvalue())
        if len(shard):
            yield shard


def _gathered(rows: list[EmbeddedPage]) -> tuple[Records, bool]:
    files = {row.page_id: embeddings.load(row) for row in rows}
    if missing := [pk for pk, records in files.items() if records is None]:
        _embed(rows[0].project_id, missing)
    parts = [records[["id", "embedding"]] for records in files.values() if records is not None and len(records)]
    fields = np.dtype([("id", "i8"), ("embedding", "f4", parts[0]["embedding"].shape[1:] if parts else (1,))])
    return np.concatenate([np.zeros(0, fields), *(part.astype(fields) for part in parts)]), not missing


def _embed(project_id: int, page_ids: list[int]) -> None:
    asked = EmbeddedPage.objects.filter(page__in=page_ids, ranked_to=None).values_list("page", flat=True)
    if new := set(page_ids) - set(asked):
        mark_edited(project_id, new)
        catch_up(project_id)
