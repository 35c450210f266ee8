"""A 400-page PDF of 600-dpi scans, from upload to drafts, and regions that are drawn while it waits."""

import json
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image

from benchmarks.client import Caller
from benchmarks.figures import Figure
from benchmarks.generated import volumes
from benchmarks.scale.site import API, Site
from benchmarks.servers import wait_for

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
        pages = wait_for(lambda: lead.get(f"{API}/pages/?edition={edition}&page_size={DRAWN + 2}")["results"])
        wait_for(lambda: lead.get(f"pages/{pages[0]['id']}/")["transcriptions"])
        opened = time.perf_counter() - started
        yield Figure(f"a PDF of {len(content) / 1e6:.0f} MB: its first page has drafts", opened, "s", at_most=10)
        waits = [_drawn(lead, page["id"]) for page in pages[:DRAWN]]
        yield Figure("  the first region that is drawn on the server is read in", waits[0], "s")
        yield Figure("  later ones, each on another page, at most", max(waits[1:]), "s", at_most=1)
        site.wait_for_workers(f"edition={edition}")
        yield Figure(f"  all {PAGES} pages, by {READERS} readers", time.perf_counter() - started, "s")
        yield Figure("  the largest process's peak", max(_peak(p.pid) for p in server.children()), "MB", at_most=1000)
        done = [
            page["region_count"] for page in lead.get(f"{API}/pages/?edition={edition}&page_size={PAGES}")["results"]
        ]
        yield Figure("  pages with drafts", sum(map(bool, done)), at_least=PAGES)
    jobs = [json.loads(line) for line in site.medu.log[logged:].splitlines() if "storing_seconds" in line]
    yield from _shares(jobs)


def _drawn(person: Caller, page: int) -> float:
    """As a person does, it opens the page and looks at it first."""
    person.get_when(f"pages/{page}/", "is_reading", False)
    person.send("GET", f"/pages/{page}/")
    time.sleep(2)
    started = time.perf_counter()
    draft = person.post(f"pages/{page}/draw", box=COLUMN)
    wait_for(lambda: person.get(f"drafts/{draft['id']}/")["glyphs"], every=0.05)
    return time.perf_counter() - started


def _shares(jobs: list[dict[str, Any]]) -> Iterator[Figure]:
    """Reading is decoding a page and reading it. Storing is all else: its tiles, its rows and its embeddings."""
    importing, reading = ([job for job in jobs if job["kind"] == kind] for kind in ("import_page", "read_page"))
    stored = statistics.fmean(job["storing_seconds"] for job in reading)
    read, tiled = (statistics.fmean(job["seconds"] for job in own) for own in (reading, importing))
    yield Figure("  decoding and reading a page", read - stored, "s")
    yield Figure("  storing its drafts adds", 100 * stored / (read - stored), "%")
    yield Figure("  with importing it and storing its tiles", 100 * (stored + tiled) / (read - stored), "%", at_most=50)


def _peak(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
