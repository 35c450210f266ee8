"""Signs cut for an embedder, and how well a model reads some of them once it has been shown the others."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from mdc.tree import UNREAD_NOTE
from recognition.engine import naming
from recognition.engine.contract import Bytes, Floats
from recognition.engine.exemplars import ENOUGH, Exemplars, evidence_of, plausibility_of
from recognition.engine.model import Model


@dataclass(frozen=True)
class Specimens:
    codes: list[str]
    crops: Bytes

    def embedded(self, model: Model) -> Floats:
        starts = range(0, len(self.codes), naming.BATCH)
        return np.vstack([model.embedder(self.crops[start : start + naming.BATCH]) for start in starts])


def readings(model: Model, shown: Specimens, unseen: Specimens) -> list[str]:
    """As a project would read them: by the model, and by exemplars of the signs that it has been shown."""
    counts: Counter[str] = Counter()
    kept = [index for index, code in enumerate(shown.codes) if counts.update([code]) or counts[code] <= ENOUGH]
    shown = Specimens([shown.codes[index] for index in kept], shown.crops[kept])
    known, embeddings = shown.embedded(model), unseen.embedded(model)
    plausibility = plausibility_of(model.table, shown.codes, known)
    exemplars = Exemplars(np.array(shown.codes), known, np.ones(len(kept), np.float32), plausibility)
    lists = naming.ranked(model.table, embeddings)
    unaided = [
        {code: probability for code, probability in zip(*own, strict=True) if code != UNREAD_NOTE}
        for own in zip(model.table.codes[lists.classes].tolist(), lists.probabilities.tolist(), strict=True)
    ]
    aided = exemplars.read(embeddings, unaided, evidence_of(lists.fit))
    return [next(iter(odds or own), UNREAD_NOTE) for odds, own in zip(aided, unaided, strict=True)]
