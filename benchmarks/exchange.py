"""Whether the XML exports are valid, and what each format costs on a small corpus and on one of de Buck's size."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import ZipFile

from lxml import etree

from benchmarks.exchange_corpus import TOKEN
from benchmarks.figures import MEDU, Figure, in_folder

SMALL, LARGE = 1_000, 100_000
FORMATS = ("mortexvar", "xlsx", "signs", "ocr-pt-ct", "jsonl", "jsesh", "tei", "iiif", "page", "alto", "coco")
SCHEMAS = {"tei": "tei-epidoc-9.4.rng", "page": "pagecontent-2019-07-15.xsd", "alto": "alto-4-4.xsd"}
MOST_MEGABYTES = 200


def measure(data: Path) -> Iterator[Figure]:
    # Validation comes last: a child's peak memory counts its parent's at the time of the fork.
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        for folder, texts in ((small, SMALL), (large, LARGE)):
            command = [sys.executable, "-m", "benchmarks.exchange_corpus", str(data), str(texts)]
            yield Figure(f"glyphs in {texts:,} texts", int(subprocess.check_output(command, env=in_folder(folder))))
        yield from _served(large)
        for key in FORMATS:
            for folder, texts in ((small, SMALL), (large, LARGE)):
                seconds, megabytes = _exported(folder, key)
                yield Figure(f"{key}: `medu export` of {texts:,} texts", seconds, "s CPU")
            yield Figure(f"{key}: peak memory", megabytes, "MB", at_most=MOST_MEGABYTES)
            yield Figure(f"{key}: size", Path(large, key).stat().st_size / 1e6, "MB")
            Path(large, key).unlink()
        for key, name in SCHEMAS.items():
            yield from _validated(key, Path(small, key), data / "schemas" / name)


def _exported(folder: str, key: str) -> tuple[float, float]:
    command = [*MEDU, "export", "--format", key, "--output", str(Path(folder, key))]
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, in_folder(folder)), 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def _served(folder: str) -> Iterator[Figure]:
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
    with _serving(folder) as port, closing(HTTPConnection("127.0.0.1", port)) as client:
        client.request("GET", "/healthz")
        client.getresponse().read()
        started = time.perf_counter()
        client.request("GET", "/api/v1/projects/1/exports/mortexvar/", headers=headers)
        response = client.getresponse()
        response.readline()
        response.readline()
        first_row = time.perf_counter() - started
        rows = 1 + sum(piece.count(b"\n") for piece in iter(lambda: response.read(2**16), b""))
        seconds = time.perf_counter() - started
        client.request(
            "POST", "/api/v1/projects/1/releases/", json.dumps({"action": str(uuid4()), "name": "1"}), headers
        )
        frozen = json.load(client.getresponse())["text_count"]
        yield Figure(f"freezing {frozen:,} texts as a release", time.perf_counter() - started - seconds, "s")
    yield Figure("MORTEXVAR CSV through the API: rows", rows, at_least=LARGE, at_most=LARGE)
    yield Figure("MORTEXVAR CSV through the API: first row", first_row, "s", at_most=1)
    yield Figure("MORTEXVAR CSV through the API: all of it", seconds, "s", at_most=10)


@contextmanager
def _serving(folder: str) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*MEDU, "serve", "--no-workers", "--port", str(port)]
    with subprocess.Popen(command, env=in_folder(folder), stdout=subprocess.DEVNULL) as server:
        try:
            for _ in range(600):
                with socket.socket() as caller:
                    if caller.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


class _Beside(etree.Resolver):
    """ALTO's schema imports XLink's by its web address. The copy beside it stands in, and nothing is fetched."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def resolve(self, url: Any, _id: Any, context: Any) -> Any:  # type: ignore[override]  # The stubs are wrong.
        return self.resolve_filename(str(self.folder / url.rpartition("/")[2]), context)  # type: ignore[attr-defined]


def _validated(key: str, archive: Path, schema: Path) -> Iterator[Figure]:
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(_Beside(schema.parent))
    validator = (etree.RelaxNG if schema.suffix == ".rng" else etree.XMLSchema)(etree.parse(schema, parser))
    invalid = 0
    with ZipFile(archive) as files:
        for name in files.namelist():
            if not validator.validate(etree.fromstring(files.read(name), parser)):
                invalid += 1
                print(f"{name}: {validator.error_log}", file=sys.stderr)
        yield Figure(f"{key}: of {len(files.namelist())} files, invalid by {schema.name}", invalid, at_most=0)
