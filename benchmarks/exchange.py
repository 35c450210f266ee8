"""Whether the XML exports are valid, and whether real tables and JSesh files are imported whole."""

import csv
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from lxml import etree

from benchmarks.figures import Figure
from benchmarks.servers import Installation
from mdc import jsesh
from mdc.tree import sign_codes

SCHEMAS = {"tei": "tei-epidoc-9.4.rng", "page": "pagecontent-2019-07-15.xsd", "alto": "alto-4-4.xsd"}
SHARE = 0.01  # Of the generated corpus.


def measure(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        generated, real = (Installation(Path(folder, name)) for name in ("generated", "real"))
        generated.ask("benchmarks.generated", data, SHARE)
        for key, name in SCHEMAS.items():
            generated.run("export", "--format", key, "--output", key).check_returncode()
            yield from _validated(key, generated.folder / key, data / "schemas" / name)
        real.ask("benchmarks.installation", 1)
        yield from _imported(real, data)


def _imported(medu: Installation, data: Path) -> Iterator[Figure]:
    def new(kind: str, path: str, things: str) -> int:
        said = medu.run("import", kind, str(data / path)).stdout
        found = re.search(rf"^{things}: ([\d,]+) new(?s:.*)^Imported", said, re.MULTILINE)
        return int(found[1].replace(",", "")) if found else 0

    files = [path for path in (data / "texts/jsesh").iterdir() if path.suffix in (".gly", ".hie")]
    lines = (line for path in files for line in jsesh.read(path.read_text("utf-8", "replace")).lines)
    expected = sum(len(sign_codes(line.text)) for line in lines)
    yield Figure(f"lines imported from {len(files)} JSesh files", new("jsesh", "texts/jsesh", "Texts"))
    rows = csv.DictReader(medu.run("export", "--format", "signs", "--text", "working").stdout.splitlines())
    stored = sum(row["kind"] == "sign" for row in rows)
    yield Figure("  their signs, as exported again", stored, at_least=expected, at_most=expected)
    yield Figure("witnesses imported", new("witnesses", "coffin-texts/witnesses.csv", "Witnesses"), at_least=199)
    for kind, name, count in (("ocr", "ocr_export_excerpt", 12), ("lines", "expert_lines_excerpt", 8)):
        yield Figure(f"texts imported from {name}.csv", new(kind, f"coffin-texts/{name}.csv", "Texts"), at_least=count)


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
