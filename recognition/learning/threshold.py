"""The confidence from which "next doubtful sign" passes a sign over."""

from collections.abc import Sequence

import numpy as np

from corpus.access import require
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Project, Role
from recognition.learning.verdicts import Verdict, verdicts
from recognition.models import EmbeddedPage

LOWEST_TARGET, HIGHEST_TARGET = 0.8, 0.999
LATEST = 5_000  # Reviewed signs.
LOWEST, NEVER = 0.5, 1.01
# Confidences from 0.5 to 0.9999, in steps that grow finer as they near 1.
STEPS = (1 - np.geomspace(1 - LOWEST, 1e-4, 38)).round(4)


@action
def set_target(act: Act, project: Project, accuracy: float) -> int:
    require(act.by, project.pk, Role.LEAD)
    if not LOWEST_TARGET <= accuracy <= HIGHEST_TARGET:
        raise Refusal(f"The target must be from {LOWEST_TARGET:.0%} to {HIGHEST_TARGET:.1%}.")
    sure_from = threshold(evidence(project), accuracy)
    lock_project(project.pk)
    return act.change("target", Project.objects.get(pk=project.pk), target_accuracy=accuracy, sure_from=sure_from)


def derive_threshold(project: Project) -> None:
    project.refresh_from_db()
    if (sure_from := threshold(evidence(project), project.target_accuracy)) != project.sure_from:
        _set_threshold(Act(None), project, sure_from)


@action
def _set_threshold(act: Act, project: Project, sure_from: float) -> int:
    """Unless a lead has just set another target."""
    rows = Project.objects.filter(pk=project.pk, target_accuracy=project.target_accuracy)
    if rows.update(sure_from=sure_from):
        act.event("threshold", project, {"sure_from": project.sure_from}, {"sure_from": sure_from}).save()
    return project.pk


def evidence(project: Project) -> list[Verdict]:
    """Another model's confidences say nothing of the present one's."""
    versions = set(EmbeddedPage.objects.filter(project=project).values_list("version", flat=True).distinct())
    return [verdict for verdict in verdicts(project.pk, LATEST) if verdict.version in versions]


def threshold(judged: Sequence[Verdict], accuracy: float) -> float:
    """The lowest at which the reviewed signs meet the target even with one more error among them.

    Until enough are reviewed to show that, the model's own calibration is relied on, unless they already belie it.
    """
    confidences = np.array([verdict.confidence for verdict in judged], float)
    is_wrong = np.array([verdict.said != verdict.truth for verdict in judged], bool)

    def allowance(step: float) -> float:
        """The errors that the signs from this confidence up could still take."""
        return float((1 - accuracy) * (confidences >= step).sum() - is_wrong[confidences >= step].sum())

    if shown := [float(step) for step in STEPS if allowance(step) >= 1]:
        return shown[0]
    presumed = round(max(1 - 10 * (1 - accuracy), LOWEST), 4)
    return next((float(step) for step in [presumed, *STEPS[presumed < STEPS]] if allowance(step) > -1), NEVER)
