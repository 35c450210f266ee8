"""How a project reads now, for the Model screen and the API alike."""

from typing import Any

from corpus.models import Edition, Project
from recognition.library import shelf
from recognition.models import ModelChoice


def sources_of(project: Project) -> list[Edition.Source]:
    used = set(project.edition_set.values_list("source", flat=True))
    return [source for source in Edition.Source if source in used] or [Edition.Source.FACSIMILE]


def choices_of(project: Project) -> list[dict[str, Any]]:
    """For each kind of edition that it has."""
    chosen = {choice.source: choice for choice in ModelChoice.objects.filter(project=project)}
    return [
        {
            "source": source,
            "in_use": chosen[source].address if source in chosen else "",
            "previous": chosen[source].previous if source in chosen else None,
            "models": shelf.entries(project, source),
        }
        for source in sources_of(project)
    ]
