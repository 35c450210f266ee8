"""The forms that a sign takes on the page, witness by witness."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.db.models import Case, Count, F, Q, QuerySet, When, Window
from django.db.models.functions import RowNumber

from corpus.errors import Refusal
from corpus.models import Project, Witness
from corpus.sign_list import signs_of
from mdc.sign_list import own_code
from mdc.signs import UnknownSign
from transcription.filters import TextFilter
from transcription.models import Glyph, Status, Transcription
from transcription.models.texts import PICTURED
from transcription.summaries import kept

CHECKED = Q(reviewed_by__isnull=False) | Q(transcription__status__in=[Status.SUBMITTED, Status.VERIFIED])
_WITNESS = "transcription__copy__witness"


def code_of(project: Project, typed: str) -> str:
    """A code that the sign list no longer has may still stand in texts."""
    try:
        return signs_of(project.pk).canonical(typed)
    except UnknownSign as unknown:
        try:
            if Glyph.objects.filter(PICTURED, project=project, code=own_code(typed)).exists():
                return own_code(typed)
        except UnknownSign:
            pass
        raise Refusal(str(unknown)) from unknown


@kept
def counts_by_sign(project: Project) -> list[tuple[str, int]]:
    """In the sign list's order. The first count needs only the index; the few of removed texts are taken off it."""
    pictured = Glyph.objects.filter(PICTURED, project=project).values_list("code").annotate(Count("code"))
    removed = Transcription.objects.filter(project=project, is_deleted=True)
    counts = Counter(dict(pictured))
    counts.subtract(Glyph.objects.filter(PICTURED, transcription__in=removed).values_list("code", flat=True))
    order = signs_of(project.pk).sort_key
    return sorted((+counts).items(), key=lambda pair: order(pair[0]))


def forms_of(project: Project, code: str, filters: TextFilter) -> QuerySet[Glyph]:
    """The glyphs that have a crop, in the texts that the filter lets through."""
    glyphs = Glyph.objects.filter(PICTURED, project=project, code=code, transcription__is_deleted=False)
    return glyphs.filter(transcription__in=filters.qs) if filters.form.has_changed() else glyphs


def counts_by_witness(project: Project, forms: QuerySet[Glyph]) -> list[tuple[Witness | None, int]]:
    """By necropolis and then by siglum, and last the texts that are not yet cited."""
    counts = dict(forms.values_list(_WITNESS).annotate(Count("code")))
    witnesses = [witness for witness in project.witness_set.all() if witness.pk in counts]
    witnesses.sort(key=lambda witness: (not witness.necropolis, witness.necropolis.casefold()))
    return [
        *((witness, counts[witness.pk]) for witness in witnesses),
        *([(None, counts[None])] if None in counts else []),
    ]


def described(ids: Iterable[int]) -> QuerySet[Any]:
    """They are chosen first, since the database plans badly when it has these joins to choose among as well."""
    related = "region__page", "transcription__section", _WITNESS
    unwanted = "prediction", "first_prediction", "outline", "transcription__structure"
    forms = Glyph.objects.filter(pk__in=list(ids)).select_related(*related).defer(*unwanted).order_by("id")
    return forms.annotate(is_checked=Case(When(CHECKED, True), default=False))


def samples(forms: QuerySet[Glyph], witnesses: Iterable[Witness | None], size: int) -> dict[int | None, list[Glyph]]:
    """For each witness's id its first forms: those that a person has checked, and then the machine's most typical."""
    found: dict[int | None, list[Glyph]] = {witness.pk if witness else None: [] for witness in witnesses}
    theirs = Q(**{f"{_WITNESS}__in": [pk for pk in found if pk]}) | (
        Q(transcription__copy=None) if None in found else Q()
    )
    order = Case(When(CHECKED, 0), default=1), F("typicality").desc(nulls_last=True), "id"
    ranked = forms.filter(theirs).annotate(rank=Window(RowNumber(), partition_by=_WITNESS, order_by=order))
    for glyph in described(ranked.filter(rank__lte=size).values_list("id", flat=True)).order_by(*order):
        copy = glyph.transcription.copy
        found.setdefault(copy.witness_id if copy else None, []).append(glyph)
    return found
