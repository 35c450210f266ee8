"""The folder that holds an installation's data."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def prepare(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("uploads", "models", "cache", "cache/queue", "cache/incoming"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)


def secret_key(folder: Path) -> str:
    """Made on first use. Of several processes that start at once, one wins and all read its key."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
