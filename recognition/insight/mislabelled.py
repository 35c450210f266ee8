"""Confirmed signs that sit among another sign's."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from corpus.history import Fields
from recognition.insight.population import Population, population
from recognition.learning.glyphs import CONFIRMED, boxed
from recognition.models import EmbeddedPage, Finding

NEIGHBOURS, MAJORITY, NEAR = 5, 3, 0.75  # So many of a sign's nearest must agree on another code, at this cosine.
LATEST, PEERS, SUSPECTS, SHOWN = 400_000, 200, 3_000, 100  # Peers are of each sign.
CHUNK = 500


def mislabelled(finding: Finding) -> Fields:
    found: list[Fields] = []
    project_id, count = finding.project_id, 0
    versions = EmbeddedPage.objects.filter(project=project_id).exclude(version="").values_list("version", flat=True)
    for version in set(versions):
        signs = population(project_id, version, boxed(project_id).filter(CONFIRMED).order_by("-id")[:LATEST])
        count += len(signs.ids)
        found += _strays(signs) if len(signs.ids) > NEIGHBOURS else []
    return {"count": count, "glyphs": sorted(found, key=lambda stray: -stray["margin"])[:SHOWN]}


def _strays(signs: Population) -> Iterator[Fields]:
    """Those that are nearer to another sign's mean than to the mean of the rest of their own are looked at closely."""
    _, classes = np.unique(signs.codes, return_inverse=True)
    sums = np.zeros((classes.max() + 1, signs.embeddings.shape[1]), np.float32)
    np.add.at(sums, classes, signs.embeddings)
    means, leads = sums / np.linalg.norm(sums, axis=1, keepdims=True), []
    for start in range(0, len(classes), 20 * CHUNK):
        vectors, own = signs.embeddings[start : start + 20 * CHUNK], classes[start : start + 20 * CHUNK]
        rest, cosines = sums[own] - vectors, vectors @ means.T
        cosines[np.arange(len(own)), own] = -1
        leads.append(cosines.max(axis=1) - (vectors * rest).sum(axis=1) / (np.linalg.norm(rest, axis=1) + 1e-2))
    lead = np.concatenate(leads)
    suspects = np.argsort(-lead)[: min(int((lead > 0).sum()), SUSPECTS)]
    peers = np.concatenate([np.flatnonzero(classes == own)[:PEERS] for own in range(len(sums))])
    known = signs.embeddings[peers].T
    for part in np.split(suspects, range(CHUNK, len(suspects), CHUNK)):
        cosines = np.where(part[:, None] == peers, -1, signs.embeddings[part] @ known)
        for suspect, own in zip(part.tolist(), cosines, strict=True):
            best = np.argpartition(-own, NEIGHBOURS)[:NEIGHBOURS]
            nearest = peers[[at for at in best[np.argsort(-own[best])] if own[at] >= NEAR]]
            votes = Counter(signs.codes[nearest].tolist())
            (among, count), code = votes.most_common(1)[0] if votes else ("", 0), str(signs.codes[suspect])
            if count >= MAJORITY and votes[code] < 2:
                yield {
                    "id": int(signs.ids[suspect]), "code": code, "among": among,
                    "margin": round(float(lead[suspect]), 3),
                    "neighbours": signs.ids[nearest[signs.codes[nearest] == among]].tolist(),
                }  # fmt: skip
