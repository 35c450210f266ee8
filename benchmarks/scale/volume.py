"""A 400-page PDF of 600-dpi scans, from upload to drafts, and regions that are drawn while it waits."""

import json
import re
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import NamedTemporaryFile

import cv2
from PIL import Image

from benchmarks.client import Caller
from benchmarks.figures import Figure
from benchmarks.generated import volumes
from benchmarks.scale.site import API, Site
from benchmarks.servers import wait_for
from recognition.engine.reader import Reader
from scans.files import open_document

PAGES, READERS = 400, 2
DRAWN, COLUMN = 7, (2_300, 900, 2_460, 2_400)


def measure(site: Site) -> Iterator[Figure]:
    with Image.open(site.data / volumes.PLATE) as plate:
        scan = plate.convert("L").resize((2 * plate.width, 2 * plate.height), Image.Resampling.BICUBIC)
    content, lead, logged = volumes.pdf(scan, 600, PAGES), site.caller(), len(site.medu.log)
    with site.serving("--readers", str(READERS)) as server:
        edition = lead.post(f"{API}/editions", title="A volume")["id"]
        started = time.perf_counter()
        lead.upload(f"editions/{edition}/upload", "volume.pdf", content)
        yield Figure(f"uploading a PDF of {len(content) / 1e6:,.0f} MB", time.perf_counter() - started, "s")
        started = time.perf_counter()
        pages = wait_for(lambda: lead.get(f"{API}/pages/?edition={edition}&page_size={DRAWN + 2}")["results"])
        wait_for(lambda: lead.get(f"pages/{pages[0]['id']}/")["transcriptions"])
        opened = time.perf_counter() - started
        yield Figure("  then its first page has drafts in", opened, "s", at_most=10)
        waits = [_drawn(lead, page["id"]) for page in pages[:DRAWN]]
        yield Figure("  a drawn region is read in, the median", statistics.median(waits), "s", at_most=1)
        yield Figure(f"    and the slowest of {DRAWN} on as many pages", max(waits), "s", at_most=1)
        site.wait_for_workers(f"edition={edition}")
        yield Figure(f"  all {PAGES} pages, by {READERS} readers", time.perf_counter() - started, "s")
        yield Figure("  the largest process's peak", max(_peak(p.pid) for p in server.children()), "MB", at_most=1000)
        done = [
            page["region_count"] for page in lead.get(f"{API}/pages/?edition={edition}&page_size={PAGES}")["results"]
        ]
        yield Figure("  pages with drafts", sum(map(bool, done)), at_least=PAGES)
    jobs = [json.loads(line) for line in site.medu.log[logged:].splitlines() if "storing_seconds" in line]
    whole = sum(job["seconds"] for job in jobs if job["kind"] in ("open_upload", "import_page", "read_page")) / PAGES
    with ProcessPoolExecutor(READERS, get_context("spawn")) as readers:
        alone = statistics.mean(readers.map(_reading_alone, [volumes.pdf(scan, 600, 1)] * READERS))
    yield Figure("  decoding and reading one of its pages, by as many readers with no server", alone, "s")
    yield Figure("  importing it, and storing its tiles and drafts, adds", 100 * (whole / alone - 1), "%", at_most=50)


def _drawn(person: Caller, page: int) -> float:
    """As a person does, it opens the page and looks at it first."""
    person.get_when(f"pages/{page}/", "is_reading", False)
    person.send("GET", f"/pages/{page}/")
    time.sleep(2)
    started = time.perf_counter()
    draft = person.post(f"pages/{page}/draw", box=COLUMN)
    wait_for(lambda: person.get(f"drafts/{draft['id']}/")["glyphs"], every=0.05)
    return time.perf_counter() - started


def _reading_alone(pdf: bytes) -> float:
    cv2.setNumThreads(1)
    reader, seconds = Reader(), []
    with NamedTemporaryFile() as file:
        file.write(pdf)
        file.flush()
        for _ in range(7):
            started = time.perf_counter()
            with open_document(Path(file.name)) as document:
                reader.read_page(document.page(0))
            seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def _peak(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
