"""Writes a whole installation, as it was at one moment, to one zip file."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.conf import settings
from django.utils import timezone

from medu.keeping import tables

FORMAT = 1
MANIFEST, DATABASE = "manifest.json", "database"
PIECE = 2**20  # Bytes.


def folders() -> dict[str, Path]:
    """Those that are no cache, by their names in the archive."""
    return {"uploads": Path(settings.MEDIA_ROOT), "models": Path(settings.MODELS_DIR)}


def back_up(path: Path) -> None:
    """The file appears only once it is whole and on the disk, and only its owner can read it."""
    with NamedTemporaryFile(dir=path.parent, prefix=".medu-backup-") as draft:
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            _fill(archive, Path(draft.name))
        draft.flush()
        os.fsync(draft.fileno())
        os.replace(draft.name, path)  # noqa: PTH105
        Path(draft.name).touch()  # For the temporary file to remove.


def pieces_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, PIECE), b"")


def _fill(archive: ZipFile, itself: Path) -> None:
    digests = {}
    with tables.one_moment():
        migrations, made_at = tables.applied_migrations(), timezone.now()
        for name, table in tables.tables_at(migrations).items():
            digests[f"{DATABASE}/{name}.jsonl"] = _add(archive, f"{DATABASE}/{name}.jsonl", tables.lines_of(table))
    # A file is whole before any row names it, and is never changed, so those of that moment are all here.
    for prefix, folder in folders().items():
        for path in sorted(path for path in folder.rglob("*") if path.is_file() and path != itself):
            member = ZipInfo(f"{prefix}/{path.relative_to(folder).as_posix()}", made_at.timetuple()[:6])
            member.compress_type = ZIP_STORED  # Scans and networks hardly shrink.
            with suppress(FileNotFoundError), path.open("rb") as file:  # A job has cleared away its own.
                digests[member.filename] = _add(archive, member, pieces_of(file))
    manifest = {"format": FORMAT, "medu": version("medu"), "made_at": made_at.isoformat(), "migrations": migrations}
    archive.writestr(MANIFEST, json.dumps(manifest | {"sha256": digests}, indent=1))


def _add(archive: ZipFile, member: str | ZipInfo, pieces: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    with archive.open(member, "w", force_zip64=True) as file:
        for piece in pieces:
            digest.update(piece)
            file.write(piece)
    return digest.hexdigest()
