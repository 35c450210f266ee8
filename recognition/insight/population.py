"""Many glyphs with their codes and embeddings, all of one model's making."""

from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from recognition.insight import index
from recognition.learning.embeddings import Floats
from recognition.learning.glyphs import class_of
from transcription.models import Glyph


class Population(NamedTuple):
    ids: NDArray[np.int64]
    codes: NDArray[np.str_]
    embeddings: Floats


def population(project_id: int, version: str, glyphs: QuerySet[Glyph]) -> Population:
    codes = {pk: class_of(kind, code) for pk, kind, code in glyphs.values_list("pk", "kind", "code").iterator(20_000)}
    wanted = np.fromiter(codes, np.int64)
    parts = [shard[np.isin(shard["id"], wanted)] for shard in index.shards(project_id, version)]
    if not parts:
        return Population(wanted[:0], np.array([], str), np.zeros((0, 1), np.float32))
    found = np.concatenate(parts)
    return Population(found["id"], np.array([codes[pk] for pk in found["id"].tolist()], str), found["embedding"])
