"""People who send each request again until it is answered, as the workbench does, and note what was acknowledged."""

import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from random import Random
from threading import Event
from typing import Any, Self
from uuid import uuid4

from urllib3.exceptions import HTTPError

from benchmarks.client import Caller
from benchmarks.faults.hook.sitecustomize import FATAL
from benchmarks.faults.stage import Stage
from benchmarks.figures import Figure
from benchmarks.servers import wait_for
from recognition import sample

PATIENCE = 240  # Seconds.
PAGES, LINES = 2, 50  # In each round. A line has three signs.
UNFINISHED = "projects/1/jobs/?state=waiting&state=running"


class Person:
    def __init__(self, stage: Stage, session: str) -> None:
        self._caller, self.server_errors = Caller(stage.medu, session, seconds=60), 0

    def ask(self, path: str, **options: Any) -> Any:
        def answer() -> list[Any] | None:
            with suppress(HTTPError):
                response = self._caller.send("POST" if options else "GET", path, **options)
                self.server_errors += response.status == 500
                if response.status < 500:
                    assert response.status < 300, (path, response.data)
                    return [response.json()]
            return None

        return wait_for(answer, PATIENCE, every=0.2)[0]

    def post(self, path: str, **body: object) -> Any:
        return self.ask(path, json={"action": str(uuid4()), **body})

    def upload(self, path: str, name: str, content: bytes, **fields: str) -> Any:
        return self.ask(path, fields={"action": str(uuid4()), "files": (name, content), **fields})


class Team:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._people = stage, [Person(stage, session) for session in stage.sessions]
        self._lead, self._importer, *self._editors = self._people
        self._png, self._threads, self._stopping = sample.png(), ThreadPoolExecutor(len(self._people)), Event()
        self._edits: dict[str, tuple[int, str]] = {}  # By action, in the order of their acknowledgement.
        self._pages: list[str] = []
        self._tables: list[str] = []
        self._unconfirmed: list[int] = []

    def __enter__(self) -> Self:
        self._lead.post("projects/1/editions/", title="Under fire")
        self._upload("first.png")
        (text, *_) = wait_for(lambda: self._lead.ask("projects/1/drafts/")["results"], PATIENCE)
        glyphs = self._lead.ask(f"drafts/{text['id']}/")["glyphs"]
        self._glyphs_on_a_page = len(self._lead.ask("projects/1/glyphs/")["results"])
        self._editing = [self._threads.submit(self._edit, *own) for own in zip(self._editors, glyphs, strict=False)]
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._threads.shutdown()
        for editor in self._editing:
            editor.result()

    @contextmanager
    def bringing(self, seed: int, *, crashing: bool) -> Iterator[None]:
        names = [*(f"{seed}-{number}.png" for number in range(PAGES)), *[f"{seed}-fatal.png"] * crashing]
        work = self._threads.submit(lambda: list(map(self._upload, names))), self._threads.submit(self._import, seed)
        yield
        for each in work:
            each.result()

    def wait_for_an_edit(self) -> None:
        before = len(self._edits)
        wait_for(lambda: len(self._edits) > before or any(editor.done() for editor in self._editing), PATIENCE)

    def verdicts(self) -> Iterator[Figure]:
        wait_for(lambda: not self._confirm() and not self._lead.ask(UNFINISHED)["results"], PATIENCE * 3, every=1)
        state, doctor = self._stage.state(), self._stage.medu.run("doctor").stdout
        stored, last = Counter(str(key) for key, _ in state["edits"]), dict(self._edits.values())
        codes, pages, lines = (dict(state[name]) for name in ("codes", "pages", "lines"))
        failed = {name: error for name, how, error in state["jobs"] if how == "failed"}
        fatal, sound = ([name for name in self._pages if ("fatal" in name) is kind] for kind in (True, False))
        yield Figure("edits acknowledged", len(self._edits), at_least=1)
        yield Figure("  not in the history exactly once", sum(stored[key] != 1 for key in self._edits), at_most=0)
        yield Figure("  signs not as last acknowledged", sum(codes[pk] != last[pk] for pk in last), at_most=0)
        yield Figure("pages acknowledged", len(sound))
        wrong = [name for name in sound if name not in failed and pages.get(name) != self._glyphs_on_a_page]
        yield Figure("  with a glyph doubled or missing", len(wrong), at_most=0)
        yield Figure("  given up, with a reason, after three kills", sum(name in failed for name in sound))
        yield Figure("pages that crash their worker", len(fatal))
        yield Figure(
            "  not failed with that reason", sum("stopped" not in str(failed.get(n)) for n in fatal), at_most=0
        )
        yield Figure("tables acknowledged", len(self._tables))
        yield Figure("  given up, with a reason, after three kills", sum(name not in lines for name in self._tables))
        yield Figure("  half imported, or twice", sum(count != 3 * LINES for count in lines.values()), at_most=0)
        yield Figure("jobs", len(state["jobs"]))
        unexplained = [error for _, how, error in state["jobs"] if how != "done" and "stopped" not in str(error)]
        yield Figure(
            " ".join(["  neither done nor given up for their workers' deaths", *unexplained]),
            len(unexplained),
            at_most=0,
        )
        yield Figure("answers of 500", sum(person.server_errors for person in self._people), at_most=0)
        unwell = [part for part in ("Database", "Files", "History") if f"{part}: fine" not in doctor]
        yield Figure("of database, files and history, faulted by `medu doctor`", len(unwell), at_most=0)

    def _edit(self, person: Person, glyph: dict[str, Any]) -> None:
        """Each has a sign of their own in one text, so any conflict would be a fault."""
        chance = Random(glyph["id"])
        while not self._stopping.is_set():
            body = {"action": str(uuid4()), "version": glyph["version"], "code": f"A{chance.randint(1, 50)}"}
            draft = person.ask(f"glyphs/{glyph['id']}/relabel/", json=body)
            self._edits[body["action"]] = glyph["id"], body["code"]
            glyph = next(each for each in draft["glyphs"] if each["id"] == glyph["id"])
            time.sleep(chance.uniform(0, 0.6))

    def _upload(self, name: str) -> None:
        """Bytes after a PNG's end make it another file."""
        self._lead.upload("editions/1/upload/", name, self._png + name.encode() + FATAL * ("fatal" in name))
        self._pages.append(name)

    def _import(self, seed: int) -> None:
        self._confirm()
        table = "spell,code_text,witness,mdc\n" + "".join(f"{seed},col. {n},W{seed},A1-B1:C1\n" for n in range(LINES))
        self._unconfirmed.append(
            self._importer.upload("projects/1/imports/", "a.csv", table.encode(), kind="lines")["id"]
        )
        self._tables.append(f"W{seed}")

    def _confirm(self) -> bool:
        """Those that have been previewed by now. Says whether any is left."""
        for pk in list(self._unconfirmed):
            if (state := self._importer.ask(f"imports/{pk}/")["state"]) != "checking":
                self._unconfirmed.remove(pk)
            if state == "previewed":
                self._importer.post(f"imports/{pk}/confirm/")
        return bool(self._unconfirmed)
