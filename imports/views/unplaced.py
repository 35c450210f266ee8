"""Reading, correcting and verifying imported texts that stand on no page, a copy at a time."""

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from corpus import access
from corpus.errors import NotAllowed, Refusal
from corpus.models import Role
from corpus.views.screens import act_of, cleaned, screen
from mdc.parser import parse
from transcription.actions import regions, text, workflow
from transcription.api.requests import MAX_TEXT
from transcription.models import Attestation, Comment, Region, Status, Transcription
from transcription.typeset import typeset

SHOWN = 25


class Words(forms.CharField):
    def __init__(self) -> None:
        super().__init__(required=False, max_length=MAX_TEXT)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class WordingForm(forms.Form):
    version = forms.IntegerField()
    mdc, transliteration, translation = Words(), Words(), Words()
    attestation = forms.ChoiceField(choices=Attestation)


class StepForm(forms.Form):
    """Its button holds the step, and the id and version of each text: `submit 12:1 13:4`."""

    step = forms.RegexField(r"^(submit|verify|send_back|withdraw|remove)( \d{1,15}:\d{1,9})+$", max_length=1_000)
    reason = Words()


def _texts() -> QuerySet[Transcription]:
    placed = Exists(Region.objects.filter(transcription=OuterRef("pk"), is_deleted=False))
    return Transcription.objects.filter(~placed, is_deleted=False).defer("structure")


def _address(pk: int) -> str:
    return f"{reverse('unplaced', args=[pk])}#text-{pk}"


@require_safe
@never_cache
def unplaced(request: HttpRequest, pk: int) -> HttpResponse:
    return _screen(request, access.get_visible(request, _texts(), pk))


def _screen(request: HttpRequest, one: Transcription, **context: Any) -> HttpResponse:
    """The stretch of its copy's texts that holds this one."""
    of_copy = _texts().filter(copy=one.copy_id) if one.copy_id else _texts().filter(pk=one.pk)
    ids = list(of_copy.order_by("section__order", "pk").values_list("pk", flat=True))
    start = ids.index(one.pk) // SHOWN * SHOWN
    threads = Prefetch("comments", Comment.objects.filter(is_resolved=False, parent=None).select_related("author"))
    rows = of_copy.select_related("section").prefetch_related(threads).in_bulk(ids[start : start + SHOWN])
    texts = [rows[pk] for pk in ids[start : start + SHOWN] if pk in rows]
    user = access.user_of(request)
    role, may_verify_own = access.role_of(user, one.project_id), workflow.may_verify_own(one.project_id)

    def steps(each: Transcription) -> dict[str, bool]:
        is_submitted, is_worded = each.status == Status.SUBMITTED, each.mdc or each.attestation != Attestation.PRESENT
        return {
            "submit": role >= Role.EDITOR and bool(is_worded) and each.status in (Status.DRAFT, Status.IN_REVIEW),
            "verify": role >= Role.REVIEWER and is_submitted and (may_verify_own or each.submitted_by_id != user.pk),
            "send_back": role >= Role.EDITOR and is_submitted,
            "withdraw": role >= Role.REVIEWER and each.published_id is not None,
            "remove": role >= Role.EDITOR and each.published_id is None,
        }

    together = {step: [each for each in texts if steps(each)[step]] for step in ("submit", "verify")}
    return screen(
        request, "imports/unplaced.html", one.project, one=one, texts=[(each, steps(each)) for each in texts],
        together=together, attestations=Attestation.choices, total=len(ids),
        earlier=ids[start - SHOWN] if start else None, later=next(iter(ids[start + SHOWN :]), None), **context,
    )  # fmt: skip


@require_POST
def reword(request: HttpRequest, pk: int) -> HttpResponse:
    """A refusal shows the form again, with what was typed."""
    one = access.get_visible(request, _texts(), pk)
    try:
        text.reword(act_of(request), one.pk, **cleaned(WordingForm(request.POST)))
    except NotAllowed:
        raise
    except Refusal as refusal:
        response = _screen(request, one, typed=request.POST.dict(), problem=str(refusal))
        response.status_code = refusal.status
        return response
    return redirect(_address(pk))


@require_POST
def take_step(request: HttpRequest, pk: int) -> HttpResponse:
    one, fields = access.get_visible(request, _texts(), pk), cleaned(StepForm(request.POST))
    step, *pairs = fields["step"].split()
    seen = {int(text_id): int(version) for text_id, version in (pair.split(":") for pair in pairs)}
    if _texts().filter(project=one.project_id, pk__in=seen).count() != len(seen):
        raise Refusal("One of these texts has been removed, or put on a page, since you saw it.")
    act = act_of(request)
    if step == "remove":
        regions.discard_unplaced(act, pk, seen_version=seen.get(pk, 0))
        other = _texts().filter(project=one.project_id, copy=one.copy_id).order_by("section__order").first()
        return redirect(_address(other.pk) if other else one.project)
    if step != "send_back":
        {"submit": workflow.submit, "verify": workflow.verify, "withdraw": workflow.withdraw}[step](act, seen)
    elif fields["reason"]:
        workflow.send_back(act, seen, fields["reason"])
    else:
        raise Refusal("Say what needs doing.")
    return redirect(_address(pk))


@require_safe
def picture(request: HttpRequest, pk: int) -> HttpResponse:
    one = access.get_visible(request, _texts(), pk)
    return HttpResponse(typeset(parse(one.mdc), quadrat_px=36, project_id=one.project_id), "image/svg+xml")
