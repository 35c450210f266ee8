"""The zip files that models and labelled sets travel in. Each says in `medu.json` what it is."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from recognition.engine import folders
from recognition.library.actions import MOST_BYTES

MANIFEST, FORMAT = "medu.json", 1
MOST_FILES = 200_000
MODEL_FILES = (
    folders.DETECTOR_FILE, folders.EMBEDDER_FILE, folders.TABLE_FILE, folders.SOURCE_FILE, folders.SEEN_FILE,
    folders.SAM_ENCODER_FILE, folders.SAM_DECODER_FILE, folders.MASKS_FILE,
)  # fmt: skip


@contextmanager
def writing(file: IO[bytes], **facts: object) -> Iterator[ZipFile]:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, **facts}))
        yield archive


def pack_model(folder: Path, file: IO[bytes], script: str) -> None:
    with writing(file, holds="model", script=script) as archive:
        for name in MODEL_FILES:
            if (folder / name).exists():
                archive.write(folder / name, name)


@contextmanager
def reading(path: Path) -> Iterator[tuple[ZipFile, dict[str, Any]]]:
    """With its manifest, which is empty if it has none. Raises ValueError, with a message for the user."""
    try:
        with ZipFile(path) as archive:
            members = archive.infolist()
            if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_BYTES:
                raise ValueError(f"It unpacks to over {MOST_FILES:,} files or {MOST_BYTES // 2**20:,} MB.")
            names = [name for name in archive.namelist() if Path(name).name == MANIFEST]
            manifest = json.loads(archive.read(names[0])) if names else {}
            if not isinstance(manifest, dict) or manifest.get("format", FORMAT) != FORMAT:
                raise ValueError("It was made by a newer Medu than this one.")
            yield archive, manifest
    except (BadZipFile, zlib.error, json.JSONDecodeError, EOFError, NotImplementedError, RuntimeError) as error:
        raise ValueError("The file is not a zip file that can be read.") from error
