"""Each kind of write once, and each question that a worker answers."""

import time
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure
from benchmarks.scale.screens import INSTANT
from benchmarks.scale.site import API, Site


def measure(site: Site) -> Iterator[Figure]:
    yield from _questions(site)
    lead, second, figures = site.caller(), site.caller(1), []

    def post(path: str, limit: int | None = INSTANT, **body: Any) -> Any:
        answer = lead.post(path, **body)
        figures.append(Figure(f"POST {path}", lead.milliseconds, "ms", at_most=limit))
        return answer

    text = lead.get(f"{API}/drafts/?status=in_review&page_size=1&spell=2")["results"][0]
    draft, page = f"drafts/{text['id']}", f"pages/{text['regions'][0]['page']}"

    def seen(*path: str | int) -> Any:
        """The text as it now stands, or a part of it."""
        part = lead.get(f"{draft}/")
        for key in path:
            part = part[key]
        return part

    post(f"{draft}/retype", version=seen("version"), mdc=f"{seen('mdc')}-A1-B1-C1".strip("-"))
    glyph = seen("glyphs", 0)
    of_glyph: dict[str, dict[str, Any]] = {
        "relabel": {"code": "G17"}, "accept": {"code": "G17"}, "mark": {"marks": ["red"]}, "insert": {"code": "A1"},
        "footnote": {"box": None, "text": "Traces"}, "teach": {"code": "Own 1"}, "box": {"box": [5, 5, 90, 60]},
        "trace": {}, "remove_outline": {}, "split": {"across": True},
    }  # fmt: skip
    for verb, body in of_glyph.items():
        version = next(each["version"] for each in seen("glyphs") if each["id"] == glyph["id"])
        post(f"glyphs/{glyph['id']}/{verb}", version=version, **body)
    post(f"glyphs/{seen('glyphs', -1, 'id')}/shift", version=seen("version"), by=-1)
    post(f"glyphs/{seen('glyphs', -2, 'id')}/rejoin", version=seen("version"), join=":")
    post(f"glyphs/{seen('glyphs', -1, 'id')}/remove", version=seen("glyphs", -1, "version"))
    post(f"{page}/undo", target=lead.get(f"{API}/events/?user=1&page_size=1")["results"][0]["action"])
    post(f"{draft}/gloss", version=seen("version"), transliteration="jn", translation="by")
    post(f"{draft}/attest", version=seen("version"), attestation="present")
    post(f"comments/{post(f'{draft}/comment', text='Sure?')['comments'][0]['id']}/reply", text="Yes")
    post(f"{draft}/align", version=seen("version"))
    post(f"{page}/cite", transcriptions=[seen() | {"spell": "CT2", "section": "col. 1", "witness": "New"}])
    site.wait_for_workers(f"page_id={text['regions'][0]['page']}")
    post(f"{page}/submit", transcriptions=[seen()])
    second.post(f"{page}/verify", transcriptions=[seen()])
    figures.append(Figure(f"POST {page}/verify", second.milliseconds, "ms", at_most=INSTANT))
    post(f"{page}/withdraw", transcriptions=[seen()])
    drawn = post(f"{page}/draw", box=[600, 2200, 700, 3000])
    post(f"regions/{drawn['regions'][0]['id']}/change", version=drawn["version"], faces="left")
    post(f"regions/{drawn['regions'][0]['id']}/discard", version=drawn["version"] + 1)
    post(f"{page}/number", number=lead.get(f"{page}/")["number"])
    post(f"{API}/queue/next")
    post(f"{API}/assignments/assign", user=2, edition=2)
    post(f"{API}/tokens", name="Reader")
    post(f"{API}/invitations", role="editor")
    post(f"{API}/reading/target", percent=98)
    post("witnesses/3/describe", None, siglum="Renamed")  # With a change in the feed for each of its texts.
    post(f"{API}/unreviewed/V28/settle", None, right=[g["id"] for g in lead.get(f"{API}/unreviewed/V28/")["glyphs"]])
    post(f"{API}/releases", None, name="One spell", filters={"spell": "1"})
    lead.upload(f"{API}/imports", "one.csv", b"spell,code_text,witness,mdc\n9999,col. 1,B1C,A1", kind="lines")
    yield from figures
    started = time.perf_counter()
    site.wait_for_workers()
    yield Figure("the workers' work on all that, with ranking every page again", time.perf_counter() - started, "s")


def _questions(site: Site) -> Iterator[Figure]:
    lead = site.caller()
    for question in ("report", "map", "mislabelled"):
        started = time.perf_counter()
        finding = lead.get(f"{API}/findings/{question}/")
        assert lead.get_when(f"findings/{finding['id']}/", "state", "done", "failed")["state"] == "done"
        yield Figure(f"a worker's answer to findings/{question}", time.perf_counter() - started, "s")
