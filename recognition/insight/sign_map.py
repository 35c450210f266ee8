"""A t-SNE map of signs' embeddings, with each sign's centroid and the ellipse that holds most of it."""

from itertools import combinations

import numpy as np
from django.db.models import Count
from sklearn.manifold import TSNE

from corpus import jobs
from corpus.history import Fields
from corpus.sign_list import signs_of
from mdc.signs import UnknownSign
from mdc.tree import Kind
from recognition.insight.likeness import tiles
from recognition.insight.population import population
from recognition.learning.embeddings import Floats
from recognition.learning.glyphs import boxed
from recognition.machine import machine_of
from recognition.models import Finding

SIGNS, POINTS, FEWEST = 20, 1_000, 5
SPREAD = 2.0  # Standard deviations.


def sign_map(finding: Finding, source: str, dimensions: int, edition: int | None = None, signs: str = "") -> Fields:
    """Of the signs given, or else the commonest. Confirmed glyphs are taken first."""
    glyphs = boxed(finding.project_id).filter(kind=Kind.SIGN, region__page__edition__source=source)
    glyphs = glyphs.filter(region__page__edition=edition) if edition else glyphs
    try:
        codes = list(
            dict.fromkeys(map(signs_of(finding.project_id).canonical, filter(None, map(str.strip, signs.split(",")))))
        )
    except UnknownSign as error:
        raise jobs.JobFailed(f"{error} Put commas between the signs.") from error
    codes = codes or [code for code, _ in glyphs.values_list("code").annotate(n=Count("id")).order_by("-n")[:SIGNS]]
    ids: list[int] = []
    for code in codes:
        own, most = glyphs.filter(code=code).values_list("pk", flat=True), POINTS // len(codes)
        ids += [*own.filter(reviewed_by__isnull=False)[:most], *own.filter(reviewed_by__isnull=True)[:most]][:most]
    found = population(finding.project_id, machine_of(finding.project, source).model.version, glyphs.filter(pk__in=ids))
    if len(found.ids) < FEWEST:
        return {"signs": []}
    perplexity = min(30, (len(found.ids) - 1) / 3)
    points = TSNE(dimensions, perplexity=perplexity, max_iter=500, random_state=0).fit_transform(found.embeddings)
    shown = {tile.id: vars(tile) for tile in tiles(finding.project_id, found.ids.tolist())}
    return {
        "signs": [
            {
                "code": code,
                "glyphs": [shown.get(pk) for pk in found.ids[is_own].tolist()],
                "points": _listed(points[is_own]),
                "centroid": _listed(points[is_own].mean(axis=0)),
                "ellipses": [_listed(ring) for ring in _ellipses(points[is_own])],
            }
            for code in codes
            if (is_own := found.codes == code).any()
        ]
    }


def _ellipses(points: Floats) -> list[Floats]:
    """One in two dimensions; in three, one in each principal plane."""
    if len(points) < 3:
        return []
    variances, directions = np.linalg.eigh(np.cov(points.T))
    axes, angles = SPREAD * (directions * np.sqrt(variances.clip(0))).T, np.linspace(0, 2 * np.pi, 37)[:, None]
    return [points.mean(axis=0) + np.cos(angles) * a + np.sin(angles) * b for a, b in combinations(axes, 2)]


def _listed(points: Floats) -> object:
    return points.astype(float).round(2).tolist()
