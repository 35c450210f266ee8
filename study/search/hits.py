"""Running a search. The database narrows the texts down, and the pattern then decides."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations, groupby
from operator import and_, or_
from typing import Any

import django_filters
from django.db.models import Q, QuerySet

from corpus.models import Project
from corpus.references import tidy
from corpus.sign_list import signs_of
from corpus.views.screens import cleaned
from mdc.collation.tokens import NAME
from study.search import words
from study.search.outline import Match, matches
from study.search.patterns import Step, read_pattern
from transcription.filters import TextFilter
from transcription.models import Attestation, Glyph, Transcription
from transcription.models.texts import LINE_NUMBERS
from transcription.rows import in_reading_order

Texts = QuerySet[Transcription]
MAX_TYPED = 1_000
FIRST_SPELLS, LONGEST_PIECE = 100, 30


def _typed(help_text: str, max_length: int = MAX_TYPED) -> django_filters.CharFilter:
    return django_filters.CharFilter(method="left_to_search", max_length=max_length, help_text=help_text)


class SearchFilter(TextFilter):
    """What can be asked. `Search` applies these four, since they need the project."""

    project = None  # type: ignore[assignment]  # The address names it.
    signs = _typed("Codes, mnemonics or characters, with the wildcards `?`, `G?`, `*`, `|`, `[ ]` and `,`.")
    transliteration = _typed("Any part of it.")
    translation = _typed("Any part of it.")
    line = _typed("A line number of the source.", 40)

    def left_to_search(self, texts: Texts, *_: str) -> Texts:
        return texts


class Search:
    """Raises Refusal. `texts` are all that may match; whether they do, `scan` says."""

    def __init__(self, project: Project, asked: Any) -> None:
        filters = SearchFilter(asked, Transcription.objects.filter(project=project, is_deleted=False))
        typed = cleaned(filters.form)
        self.project, self.is_blank = project, not any(typed.values())
        self.pattern = read_pattern(typed["signs"], signs_of(project.pk)) if typed["signs"] else None
        self.regex = self.pattern.regex if self.pattern else None
        number = tidy(typed["line"]).strip("[]()|")  # De Buck brackets the numbers that he supplies.
        self.line_codes = [number, f"[{number}]", f"({number})"] if typed["line"] else []
        needs = [
            _containing("transliteration", words.as_transliterated(typed["transliteration"])),
            _containing("translation", words.as_translated(typed["translation"])),
        ]
        if self.pattern:
            needs.append(reduce(or_, map(_needed, self.pattern.sequences)) & Q(attestation=Attestation.PRESENT))
        if self.line_codes:
            numbers = Glyph.objects.filter(LINE_NUMBERS, project=project, code__in=self.line_codes)
            needs.append(Q(pk__in=numbers.values("transcription")))
        self.texts: Texts = filters.qs.filter(*needs)

    def scan(self, texts: Texts, *fields: str) -> Iterator[tuple[list[Match], tuple[Any, ...]]]:
        """For each of those texts that has matches: the matches, and its MdC followed by the fields' values."""
        for row in texts.values_list("mdc", *fields).iterator(2_000):
            if found := matches(self.regex, row[0]):
                yield found, row

    def scan_in_order(self) -> Iterator[tuple[list[Match], tuple[Any, ...]]]:
        """With each text's id. The first spells are sorted by themselves, and often hold all that is wanted."""
        first = Q(section__spell__in=list(self.project.spell_set.values_list("pk", flat=True)[:FIRST_SPELLS]))
        for texts in (self.texts.filter(first), self.texts.exclude(first)):
            yield from self.scan(in_reading_order(texts), "id")


def _containing(field: str, forms: set[str]) -> Q:
    """Most texts are passed over after one comparison, with a piece that all the forms have."""
    distinct = sorted({form.encode().lower().decode() for form in forms if form})  # `icontains` sees to ASCII's case.
    pieces = (form[start:stop] for form in distinct[:1] for start, stop in combinations(range(LONGEST_PIECE), 2))
    shared = max((piece for piece in pieces if all(piece in form for form in distinct)), key=len, default="")
    any_form = reduce(or_, (Q(**{f"{field}__icontains": form}) for form in distinct), Q())
    return Q(**{f"{field}__icontains": shared}) & any_form if shared else any_form


def _needed(steps: Iterable[Step]) -> Q:
    """What every text that has the sequence passes."""
    needs = []
    for is_fixed, run in groupby(steps, lambda s: len(s.codes) == 1 and not (s.groups or s.is_name or s.is_optional)):
        if is_fixed:
            needs.append(Q(signs__contains="-".join(step.codes[0] for step in run)))
        else:
            needs += [_any_of(step) for step in run if not step.is_wild and not step.is_optional]
    return reduce(and_, needs)


def _any_of(step: Step) -> Q:
    return reduce(
        or_, [*(Q(signs__contains=part) for part in step.codes + step.groups), *[Q(mdc__contains=NAME)] * step.is_name]
    )
