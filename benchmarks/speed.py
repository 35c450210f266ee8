"""Reading against the OCR-PT-CT paper's network, start-up, memory, and two workers against one."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import torch
import torchvision
from PIL import Image

from benchmarks import servers
from benchmarks.figures import Figure
from benchmarks.servers import MEDU, in_folder
from mdc.tree import Kind
from recognition.engine.reader import Reader
from scans.files import open_document

ROUNDS = 7
FOLIO = (7_800, 10_500)  # Pixels at 600 dpi.


def measure(data: Path) -> Iterator[Figure]:
    plate = data / "handcopies" / "train" / "jequier-plate-07.jpg"
    yield from _against_the_paper(plate)
    small = [*MEDU, "read", str(data / "handcopies" / "unseen" / "debuck-III-307a.png")]
    runs = [_seconds(lambda: subprocess.run(small, check=True, capture_output=True)) for _ in range(ROUNDS)]
    yield Figure("medu read on a small image, start-up included", statistics.median(runs), "s", at_most=1.5)
    yield Figure("medu read on a 600-dpi colour folio, peak memory", _folio_megabytes(plate), "MB", at_most=1000)
    yield from _two_readers("SQLite", plate, dict)
    with servers.postgresql() as database, servers.Redis() as redis:
        yield from _two_readers(
            "PostgreSQL", plate, lambda: {"DATABASE_URL": database.new_database(), "REDIS_URL": redis.url}
        )


def _two_readers(name: str, plate: Path, variables: Callable[[], dict[str, str]]) -> Iterator[Figure]:
    (one, one_reading), (two, two_reading) = (_pages_a_second(plate, readers, variables()) for readers in (1, 2))
    yield Figure(f"{name}: upload to drafts, one reader", one, "pages/s")
    yield Figure(f"{name}: two readers over one, upload to drafts", two / one, "times", at_least=1.7)
    yield Figure(f"{name}: two readers over one, reading alone", two_reading / one_reading, "times", at_least=1.7)


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _against_the_paper(plate: Path) -> Iterator[Figure]:
    """One thread each, turn and turn about, so that both meet the same machine."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    features = torchvision.models.mobilenet_v2().features
    network = torch.nn.Sequential(features, torch.nn.Flatten(), torch.nn.Linear(1280 * 4 * 4, 128)).eval()
    reader, crops = Reader(), torch.rand(100, 1, 3, 100, 100)

    def paper() -> None:
        with torch.inference_mode():
            for crop in crops:
                torch.nn.functional.normalize(network(crop))

    def medu() -> int:
        with open_document(plate) as document:
            regions = reader.read_page(document.page(0))
        return sum(glyph.kind is Kind.SIGN for region in regions if region.mdc for glyph in region.glyphs)

    paper()
    signs = medu()
    rounds = [(_seconds(paper) / len(crops), _seconds(medu) / signs) for _ in range(ROUNDS)]
    theirs, ours = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
    yield Figure("the paper's network alone, for each sign", theirs, "ms")
    yield Figure(f"Medu, from file to grouped MdC, for each of {signs:,} signs", ours, "ms")
    yield Figure("Medu is faster by", theirs / ours, "times", at_least=10)


def _folio_megabytes(plate: Path) -> float:
    """Through a small process of its own, since a child starts with its parent's peak."""
    script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    script += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    with tempfile.TemporaryDirectory() as folder, Image.open(plate) as image:
        image.resize(FOLIO).save(f"{folder}/folio.jpg")
        peak = subprocess.check_output([sys.executable, "-c", script, *MEDU, "read", f"{folder}/folio.jpg"])
    return int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def _pages_a_second(plate: Path, readers: int, variables: dict[str, str]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.throughput", str(plate), str(readers)]
        printed = subprocess.check_output(command, env=in_folder(folder) | variables, cwd=Path(__file__).parents[1])
    return [float(rate) for rate in printed.split()]
