"""Choosing rows, on screens and in the API. Citations match in any spelling that Medu understands."""

from collections.abc import Callable
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field

from corpus.access import MAX_ID
from corpus.references import natural_key, parse_reference, spell_code, tidy
from transcription.models import Region, Status, Transcription


@extend_schema_field(int)
class WholeFilter(django_filters.Filter):  # type: ignore[misc]
    """By an id or a count. Unlike a choice among rows, it does not tell whether another project has that id."""

    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=0, max_value=MAX_ID, **options)


class TypedFilter(django_filters.CharFilter):  # type: ignore[misc]
    """Brings what was typed to the form in which it is stored."""

    def __init__(self, path: str, stored: Callable[[str], object], **options: Any) -> None:
        super().__init__(path, max_length=200, **options)
        self.stored = stored

    def filter(self, rows: QuerySet[Any], typed: str | None) -> Any:
        return super().filter(rows, typed and self.stored(typed))


def by_spell(path: str) -> TypedFilter:
    """`path` is that of a spell's `sort_key`. In a project of another script, a spell's code is as it was typed."""

    def keys(typed: str) -> list[str]:
        return [natural_key(code) for code in (spell_code(typed), tidy(typed))]

    return TypedFilter(path, keys, lookup_expr="in", help_text="Such as `CT237` or `237`.")


def by_witness(path: str) -> TypedFilter:
    """`path` is that of a witness's `sort_key`."""
    return TypedFilter(path, lambda typed: natural_key(tidy(typed)), help_text="A siglum, in any letter case.")


def by_reference(path: str) -> TypedFilter:
    return TypedFilter(path, lambda typed: parse_reference(typed).code_text, help_text="Such as `CT VII 62 a`.")


def by_start_of_reference(path: str) -> TypedFilter:
    return TypedFilter(
        path,
        lambda typed: f"{parse_reference(typed).code_text} ",
        lookup_expr="startswith",
        help_text="The start of a `code_text`, such as `III 307`.",
    )


def by_words(path: str) -> TypedFilter:
    return TypedFilter(path, tidy, lookup_expr="iexact")


class TextFilter(django_filters.FilterSet):  # type: ignore[misc]
    project = WholeFilter("project_id")
    spell = by_spell("section__spell__sort_key")
    code_text = by_reference("section__reference")
    starts_with = by_start_of_reference("section__reference")
    witness = by_witness("copy__witness__sort_key")
    necropolis = by_words("copy__witness__necropolis")
    support = by_words("copy__witness__support")
    status = django_filters.ChoiceFilter(choices=Status.choices, help_text="The present status.")
    edition = WholeFilter("page__edition_id", method="with_region", help_text="An edition's id.")
    page_id = WholeFilter("page_id", method="with_region", help_text="A page's id, and not its printed number.")

    def with_region(self, texts: QuerySet[Transcription], path: str, pk: int) -> QuerySet[Transcription]:
        return texts.filter(pk__in=Region.objects.filter(is_deleted=False, **{path: pk}).values("transcription"))
