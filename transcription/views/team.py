"""A person's queue, and the lead's assignments and dashboard."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.models import Page, Role
from corpus.references import natural_key
from corpus.views.screens import act_of, cleaned, screen
from transcription import queue
from transcription.actions import assigning
from transcription.forms import AssignmentForm
from transcription.progress import TABLES, Row
from transcription.summaries import behind_since

SHOWN = 40  # Of a long list; the CSV has all of it.
SPELLS_SHOWN = 20


def my_queue(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    if request.method == "POST":
        form = AssignmentForm(project, request.POST)
        user = cleaned(form)["user"]
        assigning.assign(act_of(request), project, form.work(), user)
        messages.success(request, f"Assigned to {user or 'nobody'}.")
        return redirect("queue", pk)
    waiting = {
        why: [*pages.values_list("pk", flat=True)]
        for why, pages in queue.lists_of(project, access.user_of(request)).items()
    }
    shown = Page.objects.select_related("edition", "upload").in_bulk(
        [pk for ids in waiting.values() for pk in ids[:SHOWN]]
    )
    lists = [(why.label, len(ids), [shown[pk] for pk in ids[:SHOWN]]) for why, ids in waiting.items() if ids]
    return screen(
        request, "queue.html", project, lists=lists, form=AssignmentForm(project),
        assignments=queue.assignments_of(project),
    )  # fmt: skip


@require_POST
def take_next(request: HttpRequest, pk: int) -> HttpResponse:
    project, after = access.get_project(request, pk), request.POST.get("after", "")
    user = access.require(access.user_of(request), pk, Role.EDITOR)
    page = queue.take_next(
        project, user, Page.objects.filter(project=project, pk=after).first() if after.isdecimal() else None
    )
    if page is None:
        messages.info(request, "No other page waits for you, or somebody else has each that does.")
    return redirect(page) if page else redirect("queue", pk)


@require_safe
def dashboard(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    rows = {name: table.of(project) for name, table in TABLES.items()}
    spells = Paginator(rows["spells"], SPELLS_SHOWN).get_page(request.GET.get("spells"))
    by_spell: dict[str, dict[str, Row]] = {row["spell"]: {} for row in spells}
    for cell in (cell for cell in rows["spells_by_witness"] if cell["spell"] in by_spell):
        by_spell[cell["spell"]][cell["witness"]] = cell
    sigla = sorted({siglum for cells in by_spell.values() for siglum in cells}, key=natural_key)
    return screen(
        request,
        "dashboard.html",
        project,
        tables={name: {"name": name, "title": table.title, "rows": rows[name]} for name, table in TABLES.items()},
        behind=behind_since(project),
        spells=spells,
        sigla=sigla,
        map=[(spell, list(map(cells.get, sigla))) for spell, cells in by_spell.items()],
        busiest=max((week["verified"] for week in rows["pace"]), default=1),
        shown=f":{SHOWN}",
    )
