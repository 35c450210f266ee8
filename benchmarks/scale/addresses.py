"""Prints every address that answers a GET, with the number of queries that it takes. It runs on the site's settings."""

import json
import re
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver

from benchmarks.installation import connect

# The model that an id belongs to, by the word before it, if that word is not the model's name with an "s".
MODELS = {
    "copies": "copy", "witnesses": "witness", "texts": "transcription", "drafts": "transcription",
    "models": "trainedmodel", "tokens": "apitoken",
}  # fmt: skip
VALUES = {
    "code": "N35", "level": "0", "x": "0", "y": "0", "x1": "0", "y1": "0", "x2": "110", "y2": "1000", "side": "after",
    "table": "spells_by_witness", "kind": "lines",
}  # fmt: skip
# Downloads, which are timed as commands, and what needs a secret.
LEFT_OUT = re.compile(r"<(slug:key|str:secret|uidb64)>|/image/|/file/|labelled-set|manifest")
SEARCHES = (
    *(f"signs={signs}" for signs in ("Q1 D4", "N35", "A40 A40 A40", "M17 * G43", "G? ? X1 [V13|V31]")),
    "transliteration=wsir 999 Htp", "translation=spoken", "line=108",
)  # fmt: skip
FILTERS = "spell=7", "witness=B7C", "starts_with=III 007", "edition=1", "status=submitted"
QUERIES = {
    "/projects/1/go/": ["q=I 007 a"],
    "/projects/1/texts/": ["", *FILTERS],
    "/projects/1/history/": ["", "page=9", "person=2"],
    "/projects/1/search/": SEARCHES,
    "/projects/1/spellings/": ["signs=Q1 D4 ?", "signs=N35"],
    "/projects/1/typeset.svg": ["mdc=A1-B1"],
    "/projects/1/exports/": ["", "text=working&witness=B7C"],
    "/api/v1/transcriptions/": ["", "page_size=1000", "text=working", *FILTERS],
    "/api/v1/spells/1/collation/": ["text=working"],
    "/api/v1/spells/1/agreement/": ["text=working"],
    "/api/v1/projects/1/changes/": ["", "after=5000&page_size=1000"],
    "/api/v1/projects/1/pages/": ["", "queue=unassigned"],
    "/api/v1/projects/1/drafts/": ["", "q=III 7 a", *FILTERS],
    "/api/v1/projects/1/glyphs/": ["", "code=Aa27", "page_id=9", "is_reviewed=false&code=G17", "kind=line_number"],
    "/api/v1/projects/1/events/": ["", "page_id=9", "user=2", "verb=undo"],
    "/api/v1/projects/1/search/": ["signs=N35", "signs=Q1 D4"],
    "/api/v1/projects/1/spellings/": ["signs=Q1 D4 ?"],
    "/api/v1/projects/1/palaeography/witnesses/": ["code=N35"],
    "/api/v1/projects/1/palaeography/forms/": ["code=N35", "code=N35&witness=B7C"],
}


def _routes(patterns: list[Any], prefix: str = "/") -> Iterator[str]:
    for each in patterns:
        route = f"{prefix}{each.pattern}"
        yield from _routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def _value(found: re.Match[str]) -> str:
    word, name = found["word"] or "", found["name"]
    if name in VALUES:
        return word + VALUES[name]
    (model,) = (m for m in apps.get_models() if m._meta.model_name == MODELS.get(word[:-1], word[:-2]))
    wanted = {"glyphs/": {"kind": "sign"}, "events/": {"verb": "read"}}.get(word, {})
    return f"{word}{model._default_manager.filter(**wanted).order_by('pk').values_list('pk', flat=True).first() or 0}"


def addresses() -> Iterator[str]:
    for route in _routes(import_module("medu.urls").urlpatterns):
        if not LEFT_OUT.search(route):
            path = re.sub(r"(?P<word>\w+/)?<\w+:(?P<name>\w+)>", _value, route)
            yield from (f"{path}?{query}".removesuffix("?") for query in QUERIES.get(path, [""]))
    yield from ("/spells/2/", "/projects/1/palaeography/V28/")


if __name__ == "__main__":
    connect()
    client, counts = Client(headers={"host": "localhost", "cookie": f"medu_session={sys.argv[1]}"}), {}
    for address in dict.fromkeys(addresses()):
        if client.get(address).status_code != 405:
            with CaptureQueriesContext(connection) as queries:
                status = client.get(address).status_code
            counts[address] = status, len(queries)
    print(json.dumps(counts))
