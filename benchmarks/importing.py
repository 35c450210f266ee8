"""Imports a generated corpus of 100,000 lines, and the real tables and JSesh files."""

import csv
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.figures import MEDU, Figure, in_folder
from benchmarks.installation import set_up
from mdc import jsesh, signs
from mdc.tree import sign_codes

SPELLS, SECTIONS, WITNESSES, SIGNS = 1_000, 20, 5, 15
HEADER = ("spell", "code_text", "witness", "mdc", "transliteration", "translation")


def measure(data: Path) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        table, large = Path(folder, "lines.csv"), _installation(Path(folder, "large"))
        with table.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([HEADER, *_lines()])
        for name, options in (("Preview", ["--preview"]), ("Import", []), ("Repeat", [])):
            started = time.perf_counter()
            said, peak = _run(large, *MEDU, "import", "lines", str(table), *options)
            yield Figure(f"{name} of 100,000 lines with 1.5 million signs", time.perf_counter() - started, "s")
            if name == "Import":
                yield Figure("  its peak memory", peak, "MB")
        yield Figure("Texts that the repeat leaves unchanged", _count(said, "Texts", "unchanged"), at_least=100_000)
        yield from _real(data, _installation(Path(folder, "real")))


def _real(data: Path, environment: dict[str, str]) -> Iterator[Figure]:
    def imported(kind: str, path: str, things: str, outcome: str = "new") -> int:
        return _count(_run(environment, *MEDU, "import", kind, str(data / path))[0], things, outcome)

    files = [path for path in (data / "texts/jsesh").iterdir() if path.suffix in (".gly", ".hie")]
    lines = (line for path in files for line in jsesh.read(path.read_text("utf-8", "replace")).lines)
    expected = sum(len(sign_codes(line.text)) for line in lines)
    yield Figure(f"Lines imported from {len(files)} JSesh files", imported("jsesh", "texts/jsesh", "Texts"))
    stored = json.loads(_run(environment, sys.executable, "-m", __name__, "count")[0])
    yield Figure("  their signs, as glyphs in the database", stored, at_least=expected, at_most=expected)
    yield Figure("Witnesses imported", imported("witnesses", "coffin-texts/witnesses.csv", "Witnesses"), at_least=199)
    for kind, name, count in (("ocr", "ocr_export_excerpt", 12), ("lines", "expert_lines_excerpt", 8)):
        yield Figure(
            f"Texts imported from {name}.csv", imported(kind, f"coffin-texts/{name}.csv", "Texts"), at_least=count
        )


def _lines() -> Iterator[tuple[str, ...]]:
    """Signs are drawn as unevenly as a script's are, and grouped at random."""
    rng, codes = Random(1), list(signs.basic())
    weights = [1 / rank**1.2 for rank in range(1, len(codes) + 1)]
    for spell in range(SPELLS):
        sigla = [f"W{number}C" for number in rng.sample(range(200), WITNESSES)]
        for section in range(SECTIONS):
            reference = (
                f"{['I', 'II', 'III', 'IV', 'V', 'VI', 'VII'][spell % 7]} {spell // 7 + 1} {chr(ord('a') + section)}"
            )
            for siglum, drawn in ((siglum, rng.choices(codes, weights, k=SIGNS)) for siglum in sigla):
                mdc = "".join(code + rng.choice("---::*") for code in drawn)[:-1]
                yield f"CT{spell + 1}", reference, siglum, mdc, "ḏd mdw jn wsjr N pn", "Words spoken by this Osiris N"


def _installation(folder: Path) -> dict[str, str]:
    environment = in_folder(str(folder))
    _run(environment, sys.executable, "-m", __name__, "start")
    return environment


def _run(environment: dict[str, str], *command: str) -> tuple[str, float]:
    """What it prints, and its peak memory in MB."""
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        said = process.stdout.read() if process.stdout else ""
        return said, os.wait4(process.pid, 0)[2].ru_maxrss / 2**10


def _count(said: str, things: str, outcome: str) -> int:
    found = re.search(rf"^{things}: .*?([\d,]+) {outcome}(?s:.*)^Imported", said, re.MULTILINE)
    return int(found[1].replace(",", "")) if found else 0


if __name__ == "__main__":
    set_up()
    from corpus.actions import people
    from corpus.history import Act
    from corpus.models import User
    from transcription.models import Glyph

    if sys.argv[1] == "start":
        people.create_project(Act(User.objects.create_user("lead")), "Imported")
    else:
        print(Glyph.objects.filter(kind="sign").count())
