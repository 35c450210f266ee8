"""A person's queue, and the lead's assignments and dashboard."""

from collections import defaultdict

from django.contrib import messages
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

SHOWN = 40  # Of a long list; the CSV has all of it.


def my_queue(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.get_project(request, pk)
    if request.method == "POST":
        form = AssignmentForm(project, request.POST)
        user = cleaned(form)["user"]
        assigning.assign(act_of(request), project, form.work(), user)
        messages.success(request, f"Assigned to {user or 'nobody'}.")
        return redirect("queue", pk)
    lists = [
        (why.label, pages.count(), pages[:SHOWN])
        for why, pages in queue.lists_of(project, access.user_of(request)).items()
    ]
    given = project.assignment_set.filter(user__isnull=False).select_related(
        "user", "spell", "page__upload", "page__edition"
    )
    return screen(
        request, "queue.html", project, lists=[each for each in lists if each[1]], form=AssignmentForm(project),
        assignments=given.order_by("user__username", "spell__sort_key", "page_id"),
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
    tables = {name: {"name": name, "title": table.title, "rows": table.of(project)} for name, table in TABLES.items()}
    cells: list[Row] = tables["spells_by_witness"]["rows"]  # type: ignore[assignment]
    sigla = sorted({cell["witness"] for cell in cells}, key=natural_key)
    by_spell: dict[str, dict[str, Row]] = defaultdict(dict)
    for cell in cells:
        by_spell[cell["spell"]][cell["witness"]] = cell
    busiest = max((week["verified"] for week in tables["pace"]["rows"]), default=1)  # type: ignore[index]
    return screen(
        request,
        "dashboard.html",
        project,
        tables=tables,
        sigla=sigla,
        map=[(spell, list(map(row.get, sigla))) for spell, row in by_spell.items()],
        busiest=busiest,
        shown=f":{SHOWN}",
    )
