"""Where uploaded files are kept."""

import os
from contextlib import ExitStack
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """A file is on the disk, whole, before any row can name it. One that did not fit leaves nothing behind."""

    def _save(self, name: str, content: "File[bytes]") -> str:
        with ExitStack() as unless_kept:
            unless_kept.callback(self.delete, name)
            name = str(super()._save(name, content))  # type: ignore[misc]
            with Path(self.path(name)).open("rb") as file:
                os.fsync(file.fileno())
            unless_kept.pop_all()
        return name
