"""Where releases keep their files: gzipped beside the uploads, each under the SHA-256 of its content."""

import gzip
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.conf import settings


class Kept(NamedTuple):
    path: str  # Within MEDIA_ROOT.
    size: int
    sha256: str


def keep(project_id: int, pieces: Iterable[bytes]) -> Kept:
    """The file is on the disk, whole, before any row can name it."""
    folder, digest = Path(settings.MEDIA_ROOT, str(project_id), "releases"), hashlib.sha256()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as packed:
                for piece in pieces:
                    digest.update(piece)
                    packed.write(piece)
                size = packed.tell()
            file.flush()
            os.fsync(file.fileno())
        path = draft.replace(folder / f"{digest.hexdigest()}.gz")
    return Kept(path.relative_to(settings.MEDIA_ROOT).as_posix(), size, digest.hexdigest())


def opened(path: str) -> gzip.GzipFile:
    return gzip.GzipFile(Path(settings.MEDIA_ROOT, path))
