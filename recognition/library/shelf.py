"""Which models there are for a project, and which one is in use. The web process can ask, as nothing is loaded."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from corpus.models import Project
from recognition.engine.folders import ANY_SCRIPT, FACSIMILE, TABLE_FILE, shipped_folder, source_of
from recognition.models import ModelChoice, TrainedModel


@dataclass(frozen=True)
class Entry:
    address: str
    name: str
    folder: Path
    trained: TrainedModel | None = None


def entries(project: Project, source: str) -> list[Entry]:
    """Medu's own, those that the server's keeper has installed for everybody, and the project's own."""
    installed = sorted(path.parent for path in settings.MODELS_DIR.glob(f"*/{TABLE_FILE}"))
    own = TrainedModel.objects.filter(project=project, source=source).exclude(version="")
    return [
        Entry("", "Medu’s own", folder_at(project, source, "")),
        *(Entry(folder.name, folder.name, folder) for folder in installed if source_of(folder) == source),
        *(Entry(model.address, model.name, model.folder, model) for model in own),
    ]


def address_in_use(project: Project, source: str) -> str:
    return ModelChoice.objects.filter(project=project, source=source).values_list("address", flat=True).first() or ""


def folder_at(project: Project, source: str, address: str) -> Path:
    if address:
        return Path(settings.MODELS_DIR, address)
    return ANY_SCRIPT if source == FACSIMILE and not project.is_egyptian else shipped_folder(source)
