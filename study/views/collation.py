"""The spells that can be collated, a spell's synopsis, and its witnesses' agreement."""

from bisect import bisect_right
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from corpus import access
from corpus.actions.catalogue import spell_code_in
from corpus.models import Section, Spell
from corpus.references import natural_key
from corpus.views.screens import cleaned, screen
from study.synopsis import Synopsis
from study.views.columns import Columns
from transcription.forms import Ids
from transcription.models import Status, Transcription

SPELLS_AT_ONCE = 60
FEW_PLACES = 20
HEAT_STEPS = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)  # Copies of one text seldom agree in under half of their signs.


class Choices(forms.Form):
    copy = Ids(required=False)
    base = forms.IntegerField(min_value=1, required=False)
    text = forms.ChoiceField(choices=[("working", "working"), ("verified", "verified")], required=False)


class SpellForm(forms.Form):
    spell = forms.CharField(max_length=40, required=False)


@require_safe
def spells(request: HttpRequest, pk: int) -> HttpResponse:
    project, typed = access.get_project(request, pk), cleaned(SpellForm(request.GET))["spell"]
    if typed and (spell := project.spell_set.filter(sort_key=natural_key(spell_code_in(project, typed))).first()):
        return redirect("synopsis", spell.pk)
    listed = Paginator(project.spell_set.all(), SPELLS_AT_ONCE).get_page(request.GET.get("page"))
    counts = (
        Transcription.objects.filter(section__spell__in=list(listed), is_deleted=False, copy__isnull=False)
        .values("section__spell")
        .annotate(
            copies=Count("copy", distinct=True),
            sections=Count("section", distinct=True),
            texts=Count("id"),
            verified=Count("id", filter=Q(status=Status.VERIFIED)),
        )
    )
    by_spell = {row["section__spell"]: row for row in counts}
    loose = project.section_set.filter(spell=None, transcriptions__is_deleted=False, transcriptions__copy__isnull=False)
    loose = loose.annotate(copies=Count("transcriptions")).filter(copies__gt=1).order_by("order")
    return screen(
        request,
        "study/spells.html",
        project,
        typed=typed,
        listed=listed,
        spells=[(spell, by_spell[spell.pk]) for spell in listed if spell.pk in by_spell],
        sections=Paginator(loose, SPELLS_AT_ONCE).get_page(request.GET.get("sections")),
    )


def _synopsis(request: HttpRequest, model: type[Spell | Section], pk: int) -> Synopsis:
    rows: Any = model.objects.select_related("project")
    subject, choices = access.get_visible(request, rows, pk), cleaned(Choices(request.GET))
    return Synopsis(subject, copies=choices["copy"], base=choices["base"], verified=choices["text"] == "verified")


@require_safe
def synopsis(request: HttpRequest, pk: int, model: type[Spell | Section]) -> HttpResponse:
    shown = _synopsis(request, model, pk)
    parts, columns = shown.parts(), Columns(shown)
    part = Paginator(parts, 1).get_page(request.GET.get("part"))
    chosen = shown.passages(part[0] if parts else [])
    drafts = sum(text.status == Status.DRAFT for passage in chosen for text in passage.texts if text)
    passages = [(passage.section, columns.heads(passage), columns.rows(passage)) for passage in chosen]
    ends = [(sections[0], sections[-1]) for sections in parts]
    return screen(
        request,
        "study/synopsis.html",
        shown.project,
        synopsis=shown,
        passages=passages,
        part=part,
        parts=ends,
        drafts=drafts,
        pictures=columns.pictures,
    )


@require_safe
def agreement(request: HttpRequest, pk: int) -> HttpResponse:
    shown = _synopsis(request, Spell, pk)
    found = shown.agreement()
    order = found.by_likeness()

    address, text = reverse("synopsis", args=[pk]), "&text=verified" * shown.verified

    def cell(first: int, second: int) -> SafeString:
        share, own, other = found.share(first, second), shown.copies[first], shown.copies[second]
        if first == second or share is None:
            return mark_safe("<td></td>" if first == second else '<td><span title="Nothing to compare">–</span></td>')  # noqa: S308
        same, compared, percent = found.same[first, second], found.compared[first, second], int(share * 100 + 1e-9)
        return format_html(
            '<td class="heat-{}"><a href="{}" title="{}">{}</a></td>',
            bisect_right(HEAT_STEPS, share),
            f"{address}?base={own.pk}&copy={other.pk}{text}",
            f"{own} and {other}: {same} of {compared} places",
            percent if compared >= FEW_PLACES else f"({percent})",
        )

    rows = [(shown.copies[first], mark_safe("".join(cell(first, second) for second in order))) for first in order]  # noqa: S308
    steps = [round(step * 100) for step in (0, *HEAT_STEPS)]
    return screen(
        request, "study/agreement.html", shown.project, synopsis=shown, rows=rows, steps=steps, few=FEW_PLACES
    )
