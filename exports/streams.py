"""Files in pieces, so that none is ever whole in memory."""

import json
from collections.abc import Iterable, Iterator
from io import BufferedIOBase, BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

PIECE = 2**16  # Bytes.

Pieces = Iterator[bytes]
Files = Iterator[tuple[str, bytes]]

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def encoded(parts: Iterable[str]) -> Pieces:
    """As UTF-8, with short parts gathered."""
    gathered = bytearray()
    for part in parts:
        gathered += part.encode()
        if len(gathered) >= PIECE:
            yield bytes(gathered)
            gathered.clear()
    yield bytes(gathered)


def json_array(items: Iterable[Any]) -> Iterator[str]:
    yield "["
    for index, item in enumerate(items):
        yield f"{',' if index else ''}\n{to_json(item)}"
    yield "]"


def read_out(file: BufferedIOBase) -> Pieces:
    """To its end, and then close it."""
    with file:
        while piece := file.read(PIECE):
            yield piece


class _Outlet(BytesIO):
    """It cannot go back, so ZipFile puts each file's size after the file."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def zipped(files: Files) -> Pieces:
    """Every file has the same date, so the same files make the same archive."""
    outlet = _Outlet()
    with ZipFile(outlet, "w") as archive:
        for name, content in files:
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_STORED if name.endswith(".jpg") else ZIP_DEFLATED)
            yield outlet.drain()
    yield outlet.drain()
