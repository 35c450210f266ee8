"""Search: its hits in context, and the inventory of their spellings."""

from functools import cache
from itertools import islice
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from corpus import access
from corpus.errors import Refusal
from corpus.models import Project
from corpus.views.screens import screen
from mdc.writer import write
from study.search.hits import Search
from study.search.patterns import LONGEST_RUN
from study.search.results import Hit, results
from study.search.spellings import Tally, inventory
from study.views.pictures import MOST_DRAWN, typeset_url
from transcription.models import Status

TEXTS_AT_ONCE, HITS_IN_A_TEXT, SPELLINGS_AT_ONCE = 25, 5, 20
MOST_COUNTED = 1_000  # Texts. The inventory counts all.
_SHARE = '<td class="count">{0}<meter value="{0}" max="{1}" aria-hidden="true"></meter></td>'


def choices(project: Project) -> dict[str, Any]:
    """What the filters offer."""
    witnesses = list(project.witness_set.values_list("siglum", "necropolis"))
    return {
        "sigla": [siglum for siglum, _ in witnesses],
        "necropolises": sorted({necropolis for _, necropolis in witnesses} - {""}),
        "statuses": Status.choices,
    }


@require_safe
def search(request: HttpRequest, pk: int, as_spellings: bool = False) -> HttpResponse:
    project = access.get_project(request, pk)
    context = choices(project) | {"longest_run": LONGEST_RUN}
    try:
        if not (query := Search(project, request.GET)).is_blank:
            context |= (_spellings if as_spellings else _hits)(query, request.GET)
            context |= {"is_asked": True, "pattern": query.pattern}
    except Refusal as refusal:
        context["problem"] = str(refusal)
    return screen(request, "study/spellings.html" if as_spellings else "study/hits.html", project, **context)


def _hits(query: Search, asked: QueryDict) -> dict[str, Any]:
    page = asked.get("page", "")
    number = int(page) if page.isascii() and page.isdecimal() and len(page) < 7 else 1
    enough = max(MOST_COUNTED, number * TEXTS_AT_ONCE)
    found = [(len(matches), pk) for matches, (_, pk) in islice(query.scan_in_order(), enough + 1)]
    listed = Paginator([pk for _, pk in found], TEXTS_AT_ONCE).get_page(number)
    shown = [
        (
            result.text,
            [_drawn(query.project, hit) for hit in result.hits[:HITS_IN_A_TEXT]],
            len(result.hits[HITS_IN_A_TEXT:]),
        )
        for result in results(query, list(listed))
    ]
    return {
        "listed": listed,
        "results": shown,
        "text_count": min(len(found), enough),
        "hit_count": sum(count for count, _ in found),
        "has_more": len(found) > enough,
    }


def _drawn(project: Project, hit: Hit) -> dict[str, Any]:
    parts = {name: write(part) for name, part in vars(hit.excerpt).items()}
    pictures = {name: {"mdc": mdc, "url": typeset_url(project.pk, mdc)} for name, mdc in parts.items() if mdc}
    return pictures | {"crops": hit.crops, "is_cut": len(hit.signs) > MOST_DRAWN}


def _spellings(query: Search, asked: QueryDict) -> dict[str, Any]:
    found = inventory(query)
    listed = Paginator(found.spellings, SPELLINGS_AT_ONCE).get_page(asked.get("page"))
    hits = reverse("search", args=[query.project.pk])
    places = found.total.necropolises.most_common()

    @cache
    def link(siglum: str) -> str:
        narrowed = asked.copy()
        narrowed["witness"], narrowed["page"] = siglum, "1"
        address = f"{hits}?{narrowed.urlencode()}"
        return format_html('<a href="{}">{}</a>', address, siglum) if siglum else "not yet cited"

    def row(tally: Tally) -> dict[str, Any]:
        counts = tally.necropolises
        # Whole numbers and escaped links only. A template would take too long over so many cells.
        cells = "".join(
            _SHARE.format(counts[place], total) if counts[place] else "<td></td>" for place, total in places
        )
        witnesses = ", ".join(f"{link(str(witness or ''))}&nbsp;{count}" for witness, count in tally.witnesses)
        url = typeset_url(query.project.pk, tally.mdc)
        return {"tally": tally, "url": url, "cells": mark_safe(cells), "witnesses": mark_safe(witnesses)}  # noqa: S308

    rows = [
        (row(spelling.whole), [*map(row, spelling.groupings)])
        if len(spelling.groupings) > 1
        else (row(spelling.groupings[0]), [])
        for spelling in listed
    ]
    return {"listed": listed, "inventory": found, "places": places, "rows": rows}
