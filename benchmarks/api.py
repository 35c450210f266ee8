"""What the API's lists and its feed cost, on a small corpus and on one of de Buck's size."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from uuid import uuid4

from django.test import Client

from benchmarks.exchange_corpus import TOKEN
from benchmarks.figures import Figure, in_folder
from benchmarks.installation import set_up

INSTANT_MS = 300
OF_PROJECT = (
    "", "changes/?after=500", "members/", "witnesses/", "spells/", "sections/", "copies/", "editions/", "pages/",
    "pages/?queue=unassigned", "queue/", "drafts/", "drafts/?status=submitted", "drafts/?q=III 7 a", "regions/",
    "glyphs/", "glyphs/?code=Aa27", "glyphs/?page_id=9", "glyphs/?is_reviewed=false&code=G17", "unreviewed/",
    "unreviewed/G17/", "events/", "events/?page_id=9", "events/?user=1", "events/?verb=undo",
)  # fmt: skip
FILTERS = ("", "page_size=1000", "text=working", "spell=7", "witness=B7C", "starts_with=III 7", "edition=1")
PATHS = (*(f"transcriptions/?{query}" for query in FILTERS), *(f"projects/1/{path}" for path in OF_PROJECT))


def measure(data: Path) -> Iterator[Figure]:
    for texts in (1_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            fill = [sys.executable, "-m", "benchmarks.exchange_corpus", str(data), str(texts)]
            subprocess.check_output(fill, env=in_folder(folder))
            timed = subprocess.check_output([sys.executable, "-m", __name__], env=in_folder(folder), text=True)
        for name, value, unit in (line.split("\t") for line in timed.splitlines()):
            yield Figure(f"{texts:,} texts: {name}", float(value), unit, INSTANT_MS if unit == "ms CPU" else None)


def _publish_and_reopen() -> None:
    """Puts every text in the feed by one action, and leaves every other one as work in progress."""
    from django.db.models import F

    from corpus.history import Act, action
    from corpus.models import Event, User
    from transcription.models import Glyph, Transcription

    @action
    def publish(act: Act) -> int:
        texts = Transcription.objects.only("project", "published")
        events = (act.event("verify", text, {}, {"published_id": text.published_id}) for text in texts)
        return len(Event.objects.bulk_create(events))

    started = time.process_time()
    publish(Act(User.objects.get()))
    print(f"one action that changes every row\t{time.process_time() - started}\ts CPU")
    Transcription.objects.alias(half=F("id") % 2).filter(half=1).update(status="in_review")
    Glyph.objects.filter(transcription__status="in_review").update(reviewed_by=None, typicality=0.5)


def _time_requests() -> None:
    from corpus.models import ApiToken

    ApiToken.objects.update(can_write=True)
    client = Client(headers={"Authorization": f"Bearer {TOKEN}", "Host": "localhost"})

    def cost(path: str, **body: str) -> float:
        url, started = f"/api/v1/{path}", time.process_time()
        response = client.post(url, {"action": uuid4(), **body}, "application/json") if body else client.get(url)
        assert response.status_code == 200, response.content
        return time.process_time() - started

    for path in PATHS:
        print(f"{path}\t{1000 * median(cost(path) for _ in range(3))}\tms CPU")
    witness = client.get("/api/v1/projects/1/copies/").json()["results"][0]["witness"]
    pk = client.get(f"/api/v1/projects/1/witnesses/?siglum={witness}").json()["results"][0]["id"]
    print(f"renaming a witness\t{1000 * cost(f'witnesses/{pk}/describe/', siglum='X1')}\tms CPU")
    last = client.get("/api/v1/projects/1/changes/").json()["last"]
    whole = sum(cost(f"projects/1/changes/?page_size=1000&after={after}") for after in range(0, last, 1000))
    print(f"the whole feed\t{whole}\ts CPU")


if __name__ == "__main__":
    set_up()
    _publish_and_reopen()
    _time_requests()
