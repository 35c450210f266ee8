"""The workbench in Chromium on a dense plate: how soon it is usable, and how soon keys and colleagues show."""

import re
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Figure
from benchmarks.servers import MEDU, in_folder

LOADS, PRESSES, EDITS_WATCHED = 7, 200, 7
KEYS = ("ArrowDown", "2", "ArrowDown", "d", "Enter", "ArrowDown", "u", "ArrowUp")
# From the key's own time stamp to the end of the frame that follows it, provided that the sign's panel has changed.
TIMER = """() => {
  window.latencies = [];
  const find = (selector) => document.querySelector(selector);
  const look = () => find("#sign").outerHTML + find("#typeset .selected").dataset.ref;
  addEventListener("keydown", (event) => {
    const before = look();
    const note = () => look() !== before && latencies.push(performance.now() - event.timeStamp);
    requestAnimationFrame(() => setTimeout(note));
  }, { capture: true });
}"""
USABLE = "['#typeset .selected', '.leaflet-tile-loaded'].every((s) => document.querySelector(s)) && performance.now()"


def measure(data: Path) -> Iterator[Figure]:
    with _serving() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_context(viewport={"width": 1366, "height": 768}, bypass_csp=True).new_page()
        _upload(tab, link, data / "handcopies" / "train" / "jequier-plate-07.jpg")
        tab.get_by_role("button", name="Open region 12", exact=True).click()
        tab.wait_for_function(USABLE)
        loads = []
        for _ in range(LOADS):
            tab.reload()
            loads.append(tab.wait_for_function(USABLE).json_value() / 1000)
        yield Figure("from asking for the page to a column open on it", statistics.median(loads), "s", at_most=1)

        tab.evaluate(TIMER)
        for index, key in enumerate(islice(cycle(KEYS), PRESSES)):
            tab.keyboard.press(key)
            tab.wait_for_timeout(120)
            if index % 80 == 79:
                tab.keyboard.press("]")
                tab.wait_for_timeout(500)
        latencies = tab.evaluate("latencies")
        yield Figure(f"keys of {PRESSES} whose effect was on the next frame", len(latencies), at_least=PRESSES * 0.95)
        yield Figure(
            "from a key to its effect, 95th percentile", statistics.quantiles(latencies, n=20)[-1], "ms", at_most=50
        )

        colleague = browser.new_context(storage_state=tab.context.storage_state(), bypass_csp=True).new_page()
        colleague.goto(tab.url)
        colleague.wait_for_function(USABLE)
        yield Figure("an edit showing in another browser, slowest", max(_delays(tab, colleague)), "s", at_most=2)


def _delays(tab: Page, colleague: Page) -> Iterator[float]:
    for _ in range(EDITS_WATCHED):
        before, started = colleague.locator("#mdc").input_value(), time.perf_counter()
        tab.keyboard.press("e")
        colleague.wait_for_function("before => document.querySelector('#mdc').value !== before", arg=before)
        yield time.perf_counter() - started


@contextmanager
def _serving() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        command = [*MEDU, "serve", "--port", str(probe.getsockname()[1])]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, env=in_folder(folder), stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            yield next(match[0] for line in server.stdout or () if (match := re.search(r"\S+first-account\S+", line)))
        finally:
            server.terminate()


def _upload(tab: Page, link: str, plate: Path) -> None:
    tab.goto(link)
    for field, value in (("username", "benchmark"), ("password1", "a long password"), ("password2", "a long password")):
        tab.locator(f"[name={field}]").fill(value)
    tab.keyboard.press("Enter")
    for label in ("Name", "Title"):
        tab.get_by_label(label, exact=False).and_(tab.locator("[name=name], [name=title]")).fill("Benchmark")
        tab.keyboard.press("Enter")
    tab.get_by_label("Files").set_input_files(plate)
    tab.get_by_role("button", name="Upload").click()
    tab.get_by_role("link", name="verified").click()
