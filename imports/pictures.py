"""Image files that become pages."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from django.core.files import File
from django.core.files.storage import default_storage

from corpus.models import Edition, Upload
from imports.reading.sources import Source

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".jp2", ".webp")


@dataclass(frozen=True)
class Picture:
    source: Source
    sha256: str
    width: int
    height: int

    def upload_to(self, edition: Edition) -> Upload:
        """Once it has been kept. The row is not yet saved."""
        return Upload(
            project_id=edition.project_id, edition=edition, name=self.source.base_name[:255], sha256=self.sha256,
            file=self.stored_name(edition.project_id),
        )  # fmt: skip

    def stored_name(self, project_id: int) -> str:
        return f"{project_id}/{self.sha256}"


def picture_in(source: Source) -> Picture:
    """It is decoded, so that a damaged file is refused before anything is imported."""
    from scans.files import UnreadableFile, open_document  # Only workers decode files.

    try:
        with open_document(source.path) as document:
            height, width = document.page(0).shape[:2]
    except UnreadableFile as error:
        raise source.refusal(str(error)) from error
    with source.path.open("rb") as file:
        return Picture(source, hashlib.file_digest(file, "sha256").hexdigest(), width, height)


def keep(project_id: int, pictures: Iterable[Picture]) -> None:
    """Each is named by its content, so an import that is tried again leaves no second copy."""
    for picture in pictures:
        name, path = picture.stored_name(project_id), picture.source.path
        if not (default_storage.exists(name) and default_storage.size(name) == path.stat().st_size):
            default_storage.delete(name)  # It may have been cut short.
            with path.open("rb") as file:
                default_storage.save(name, File(file))
