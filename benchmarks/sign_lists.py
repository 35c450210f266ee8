"""Whether real sign lists fit: Unicode's Unikemet, and the labels of hieratic and cuneiform pages."""

import csv
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from mdc import unikemet
from mdc.parser import parse
from mdc.sign_list import OwnSign, SignList
from mdc.tree import sign_codes
from mdc.typed import read_typed
from mdc.writer import write

QUERIES = ("m", "A1", "C", "bird", "man seated", "boat with a sail")


def measure(data: Path) -> Iterator[Figure]:
    source = next((data / "signs").glob("Unikemet-*.txt")).read_text(encoding="utf-8")
    signs = SignList(unikemet.read(source))
    points = {int(line[2:7], 16) for line in source.splitlines() if line.startswith("U+")}
    extended = [chr(point) for point in points if point in unikemet.EXTENDED_BLOCK]
    back = sum(signs.character(sign_codes(parse(write(read_typed(char, signs))))[0]) == char for char in extended)
    yield Figure("extended hieroglyphs that go to a code and back, with Unikemet", back, at_least=len(extended))
    signs.search("the first search builds the index")
    yield Figure(
        f"slowest search among those {len(signs.codes):,} signs", max(_ms(signs, q) for q in QUERIES), "ms", 300
    )
    for script in ("hieratic", "cuneiform"):
        with (data / script / "signs.csv").open(encoding="utf-8", newline="") as file:
            labels = sorted({row["label"] for row in csv.DictReader(file)})
        stored = write(read_typed("-".join(labels), SignList(map(OwnSign, labels), is_egyptian=False)))
        same = sum(code == label for code, label in zip(sign_codes(parse(stored)), labels, strict=True))
        yield Figure(f"{script} labels that are typed, stored and read back unchanged", same, at_least=len(labels))


def _ms(signs: SignList, query: str) -> float:
    start = time.process_time()
    signs.search(query)
    return (time.process_time() - start) * 1000
