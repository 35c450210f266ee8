"""Choosing transcriptions, on screens and in the API. Citations match in any spelling that Medu understands."""

import django_filters
from django.db.models import QuerySet

from corpus.references import natural_key, parse_reference, spell_code, tidy
from transcription.models import Status, Transcription

Texts = QuerySet[Transcription]


class TextFilter(django_filters.FilterSet):  # type: ignore[misc]
    project = django_filters.NumberFilter("project_id")
    spell = django_filters.CharFilter(method="of_spell")
    code_text = django_filters.CharFilter(method="of_section")
    starts_with = django_filters.CharFilter(
        method="on_page", help_text="The start of a `code_text`, such as `III 307`."
    )
    witness = django_filters.CharFilter(method="of_witness")
    status = django_filters.ChoiceFilter(choices=Status.choices)

    def of_spell(self, texts: Texts, _: str, typed: str) -> Texts:
        return texts.filter(section__spell__sort_key=natural_key(spell_code(typed)))

    def of_section(self, texts: Texts, _: str, typed: str) -> Texts:
        return texts.filter(section__reference=parse_reference(typed).code_text)

    def on_page(self, texts: Texts, _: str, typed: str) -> Texts:
        return texts.filter(section__reference__startswith=f"{parse_reference(typed).code_text} ")

    def of_witness(self, texts: Texts, _: str, typed: str) -> Texts:
        return texts.filter(copy__witness__sort_key=natural_key(tidy(typed)))
