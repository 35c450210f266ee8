"""How right the machine was, by the readings that it gave before people reviewed the signs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from corpus.history import Fields
from corpus.sign_list import signs_of
from recognition.learning.verdicts import NO_SIGN, Verdict, verdicts
from recognition.models import Finding

LATEST = 200_000
CONFUSIONS, EXAMPLES = 15, 6
THRESHOLDS = np.concatenate([np.linspace(0, 0.9, 19), 1 - np.geomspace(0.08, 1e-3, 16)]).round(4)


def report(finding: Finding, edition: int | None = None, version: str = "") -> Fields:
    judged = verdicts(finding.project_id, LATEST, edition)
    versions = Counter(verdict.version for verdict in judged)
    judged = [verdict for verdict in judged if version in ("", verdict.version)]
    if not judged:
        return {"count": 0, "versions": versions}
    sign_list, signs = signs_of(finding.project_id), _by_sign(judged)
    groups = {code: group for code in sorted(signs, key=sign_list.sort_key) if (group := sign_list.group_of(code))}
    return {
        "count": len(judged),
        "versions": versions,
        "accuracy": fmean(verdict.said == verdict.truth for verdict in judged),
        "balanced_accuracy": fmean([figures["recall"] for figures in signs.values() if figures["count"]] or [0]),
        "signs": [{"code": code, **signs[code]} for code in sorted(signs, key=sign_list.sort_key)],
        "groups": [
            _group(group, {code: signs[code] for code in groups if groups[code] == group}, judged)
            for group in dict.fromkeys(groups.values())
        ],
        "curve": _curve(judged, sum(verdict.truth != NO_SIGN for verdict in judged)),
        "confusions": _confusions(judged),
    }


def _by_sign(judged: Sequence[Verdict]) -> dict[str, dict[str, float]]:
    true, said = Counter(verdict.truth for verdict in judged), Counter(verdict.said for verdict in judged)
    hits = Counter(verdict.said for verdict in judged if verdict.said == verdict.truth)
    return {
        code: {
            "count": true[code],
            "precision": hits[code] / max(said[code], 1),
            "recall": hits[code] / max(true[code], 1),
            "f1": 2 * hits[code] / (true[code] + said[code]),
        }
        for code in (true.keys() | said.keys()) - {NO_SIGN}
    }


def _group(name: str, signs: dict[str, dict[str, float]], judged: Sequence[Verdict]) -> Fields:
    """Its figures are the means over its signs."""
    count = int(sum(figures["count"] for figures in signs.values()))
    means = {figure: fmean(own[figure] for own in signs.values()) for figure in ("precision", "recall", "f1")}
    return {"code": name, "count": count, **means, "curve": _curve([v for v in judged if v.said in signs], count)}


def _curve(judged: Sequence[Verdict], true_count: int) -> dict[str, list[float]]:
    """For each threshold that some readings reach: their share, their accuracy, and the share of signs found."""
    confidences = np.array([verdict.confidence for verdict in judged])
    is_right = np.array([verdict.said == verdict.truth for verdict in judged], bool)
    taken, hits = np.array([((own := confidences >= t).sum(), is_right[own].sum()) for t in THRESHOLDS]).T
    columns = {
        "threshold": THRESHOLDS,
        "share": taken / max(len(judged), 1),
        "precision": hits / np.maximum(taken, 1),
        "recall": hits / max(true_count, 1),
    }
    return {name: values[taken > 0].round(4).tolist() for name, values in columns.items()}


def _confusions(judged: Sequence[Verdict]) -> list[Fields]:
    glyphs = defaultdict(list)
    for verdict in judged:
        if verdict.truth not in (verdict.said, NO_SIGN):
            glyphs[verdict.truth, verdict.said].append(verdict.glyph_id)
    commonest = sorted(glyphs.items(), key=lambda pair: -len(pair[1]))[:CONFUSIONS]
    return [
        {"truth": truth, "said": said, "count": len(ids), "glyphs": ids[:EXAMPLES]} for (truth, said), ids in commonest
    ]
