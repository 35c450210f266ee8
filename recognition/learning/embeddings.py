"""Each page's embeddings, in one file for each model version. They are a cache, and are made again if they go."""

import hashlib
import os
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from django.conf import settings
from django.db import transaction
from numpy.typing import NDArray

from recognition.learning.glyphs import Place
from recognition.models import EmbeddedPage

Floats = NDArray[np.float32]
Records = NDArray[np.void]  # In the order of the glyphs' ids.


class Look(NamedTuple):
    embedding: Floats
    fit: float  # How well the model's prototypes account for it.


def folder_of(project_id: int) -> Path:
    return Path(settings.CACHE_DIR, "embeddings", str(project_id))


def load(row: EmbeddedPage) -> Records | None:
    try:
        return np.asarray(np.load(_path(row), allow_pickle=False))
    except (OSError, ValueError, EOFError):
        return None


def looks_in(records: Records | None) -> dict[Place, Look]:
    if records is None:
        return {}
    places = map(Place, map(tuple, records["box"].tolist()), records["is_mirrored"].tolist())
    return dict(zip(places, map(Look, vectors_of(records), records["fit"].tolist()), strict=True))


def vectors_of(records: Records) -> Floats:
    return np.asarray(records["embedding"], np.float32)


def unpacked(packed: list[bytes | memoryview]) -> Floats:
    """As exemplars' rows hold them."""
    return np.frombuffer(b"".join(packed), np.float16).astype(np.float32).reshape(len(packed), -1 if packed else 0)


def save(row: EmbeddedPage, version: str, places: Mapping[int, Place], looks: Mapping[Place, Look]) -> Records:
    """Keep the looks of the glyphs, given by id, and note the file on the page's row, which is locked."""
    rows = [
        (pk, *place, looks[place].fit, looks[place].embedding) for pk, place in sorted(places.items()) if place in looks
    ]
    size = len(rows[0][-1]) if rows else 1
    fields = [("id", "i8"), ("box", "i4", 4), ("is_mirrored", "?"), ("fit", "f4"), ("embedding", "f2", (size,))]
    records, content, old = np.array(rows, np.dtype(fields)), BytesIO(), _path(row)
    np.save(content, records, allow_pickle=False)
    row.version, row.digest = version, hashlib.sha256(content.getvalue()).hexdigest()[:16]
    write_whole(_path(row), content.getvalue())
    if old != _path(row):
        transaction.on_commit(lambda: old.unlink(missing_ok=True))
    return records


def write_whole(path: Path, content: bytes) -> None:
    """So that no reader ever finds it half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid4().hex}")
    unfinished.write_bytes(content)
    os.replace(unfinished, path)  # noqa: PTH105


def _path(row: EmbeddedPage) -> Path:
    return folder_of(row.project_id) / f"page-{row.page_id}-{row.version}-{row.digest}.npy"
