"""People edit once a second, with the requests that their workbenches make, beside a worker reading and an export."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import Any

from PIL import Image

from benchmarks.client import Caller
from benchmarks.figures import Figure
from benchmarks.generated import MISREAD, volumes
from benchmarks.scale.site import API, Site, percentile

ARRIVING, SECONDS, PAGES_TO_READ = 10, 60, 40  # Edits are timed once everyone has arrived.


def measure(site: Site, editors: int, limit: int | None) -> Iterator[Figure]:
    lead, logged = site.caller(), len(site.medu.log)
    pages = [page["id"] for page in lead.get(f"{API}/pages/?queue=unassigned")["results"]][-editors:]
    edition = lead.post(f"{API}/editions", title="Read meanwhile")["id"]
    with Image.open(site.data / volumes.PLATE) as plate:
        lead.upload(f"editions/{edition}/upload", "more.pdf", volumes.pdf(plate, 300, PAGES_TO_READ, shared=True))
    end = time.monotonic() + ARRIVING + SECONDS
    with ThreadPoolExecutor(editors + 1) as threads:
        exporting = threads.submit(_export, lead, end)
        people = [threads.submit(_edit, site.caller(n), page, Random(n), end) for n, page in enumerate(pages, 1)]
    times = [milliseconds for person in people for milliseconds in person.result()]  # An error stops the benchmark.
    read = lead.get(f"{API}/jobs/?kind=read_page&state=done&edition={edition}")["results"]
    yield Figure(f"edits by {editors} people in {SECONDS} s", len(times), at_least=0.95 * editors * SECONDS)
    yield Figure("  the median", percentile(times, 0.5), "ms")
    yield Figure("  the 95th percentile", percentile(times), "ms", at_most=limit)
    yield Figure("  the slowest", max(times), "ms")
    yield Figure("  plates read meanwhile", len(read), at_least=1)
    yield Figure("  whole exports begun meanwhile", exporting.result(), at_least=1)
    site.wait_for_workers()
    log = site.medu.log[logged:]
    yield Figure("  errors logged, and “database is locked”", log.count('"ERROR"') + log.count("is locked"), at_most=0)


def _export(client: Caller, end: float) -> int:
    count = 0
    while time.monotonic() < end:
        response, count = client.send("GET", f"{API}/exports/mortexvar/", preload_content=False), count + 1
        assert response.status == 200
        response.drain_conn()
    return count


def _edit(person: Caller, page: int, chance: Random, end: float) -> list[float]:
    """Down the page, accepting or correcting each sign. Returns how long each edit took."""
    times: list[float] = []
    count, due = 0, time.monotonic() + chance.uniform(0, ARRIVING - 1)
    time.sleep(due - time.monotonic())
    shown = person.get(f"pages/{page}/")
    for text in list(shown["transcriptions"]):
        draft = person.get(f"drafts/{text['id']}/")
        person.get(f"drafts/{text['id']}/parallels/")
        for index in (index for index, glyph in enumerate(draft["glyphs"]) if glyph["kind"] == "sign"):
            time.sleep(max(due - time.monotonic(), 0))
            if (due := due + 1) > end + 1 or time.monotonic() > end:
                return times
            glyph = draft["glyphs"][index]
            is_wrong = glyph["prediction"]["confidence"] == MISREAD
            code = glyph["prediction"]["candidates"][1]["code"] if is_wrong else glyph["code"]
            draft = person.post(f"glyphs/{glyph['id']}/relabel", version=glyph["version"], code=code)
            count += 1
            if time.monotonic() > end - SECONDS:
                times.append(person.milliseconds)
            if is_wrong:
                person.get(f"glyphs/{glyph['id']}/look-alikes/")
                person.get(f"drafts/{text['id']}/parallels/")
            if count % 5 in (0, 2):  # Twice in five seconds, as a workbench does with nobody else on its page.
                time.sleep(max(due - 0.5 - time.monotonic(), 0))
                shown, draft = _watch(person, shown, draft)
    return times


def _watch(person: Caller, page: Any, draft: Any) -> tuple[Any, Any]:
    page["transcriptions"] = [draft if text["id"] == draft["id"] else text for text in page["transcriptions"]]
    news = person.post(f"pages/{page['id']}/watch", transcription=draft["id"])
    if (news["stamp"], news["event_count"]) == (page["stamp"], sum(t["event_count"] for t in page["transcriptions"])):
        return page, draft
    return person.get(f"pages/{page['id']}/"), person.get(f"drafts/{draft['id']}/")
