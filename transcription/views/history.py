"""The history of a page, a text or a person, with before and after as pictures."""

from dataclasses import dataclass
from itertools import groupby

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from corpus import access
from corpus.models import Event, Member, Page
from corpus.sign_list import signs_of
from corpus.views.screens import cleaned, screen
from mdc.parser import parse
from mdc.sign_list import SignList
from mdc.signs import is_gardiner
from transcription.api.history import phrase_of
from transcription.models import Transcription
from transcription.typeset import typeset

EVENTS_SHOWN = 150


class Whose(forms.Form):
    page = forms.IntegerField(required=False)
    text = forms.IntegerField(required=False)
    person = forms.IntegerField(required=False)
    before = forms.IntegerField(required=False)


@dataclass(frozen=True)
class Entry:
    """What one action did to one text."""

    phrase: str
    event: Event
    wording: Event | None  # The event that changed its MdC, if one did.
    text: Transcription | None
    signs: list[str]  # Before and after, if the action changed a sign's code.


def _signs(event: Event, known: SignList) -> list[str]:
    """An event has the glyph's kind only if that changed, so otherwise a note is told from a sign by its words."""
    sides = [side for side in (event.before, event.after) if side and "code" in side]
    codes = [side["code"] for side in sides if side.get("kind", "sign") == "sign"]
    return [code for code in codes if code in known.own or is_gardiner(code)]


@require_safe
def history(request: HttpRequest, pk: int) -> HttpResponse:
    project, whose = access.get_project(request, pk), cleaned(Whose(request.GET))
    events = Event.objects.filter(project=project, transcription_id__isnull=False).select_related("action__actor")
    subject: object = None
    if whose["page"]:
        subject = page = access.get_visible(request, Page.objects.all(), whose["page"])
        events = events.filter(transcription_id__in=page.regions.values("transcription"))
    if whose["text"]:
        subject = access.get_visible(request, Transcription.objects.all(), whose["text"])
        events = events.filter(transcription_id=whose["text"])
    if whose["person"]:
        subject = getattr(Member.objects.filter(project=project, user=whose["person"]).first(), "user", None)
        events = events.filter(action__actor=whose["person"])
    shown = list((events.filter(id__lt=whose["before"]) if whose["before"] else events).order_by("-id")[:EVENTS_SHOWN])
    texts = Transcription.objects.select_related("section", "copy__witness").in_bulk(
        {event.transcription_id for event in shown}
    )
    entries, known = [], signs_of(pk)
    for (_, text_id), group in groupby(shown, lambda event: (event.action_id, event.transcription_id)):
        own = list(group)
        main = next((event for event in own if event.verb != "edit"), own[0])
        wording = next((event for event in own if "mdc" in (event.after or {})), None)
        entries.append(Entry(phrase_of(main), main, wording, texts.get(text_id), _signs(main, known)))
    older = shown[-1].pk if len(shown) == EVENTS_SHOWN else None
    return screen(request, "history.html", project, subject=subject, entries=entries, older=older)


@require_safe
@cache_control(private=True, max_age=24 * 3600)
def wording_picture(request: HttpRequest, pk: int, side: str) -> HttpResponse:
    event = access.get_visible(request, Event.objects.all(), pk)
    fields = {"before": event.before, "after": event.after}.get(side) or {}
    if "mdc" not in fields:
        raise Http404
    return HttpResponse(typeset(parse(fields["mdc"]), quadrat_px=28, project_id=event.project_id), "image/svg+xml")
