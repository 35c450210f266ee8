"""Witnesses, spells, sections and copies. They are made by citing them, or by an import."""

import django_filters
from django.db.models import TextField, Value
from django.db.models.functions import Coalesce
from rest_framework import serializers

from corpus.actions import catalogue
from corpus.history import Act
from corpus.models import Copy, Section, Spell, Witness
from corpus.references import parse_reference
from transcription import filters
from transcription.api import requests
from transcription.api.base import Collection, changes


class WitnessSerializer(serializers.ModelSerializer[Witness]):
    class Meta:
        model, fields = Witness, ("id", "siglum", "necropolis", "dating", "support")


class WitnessFilter(django_filters.FilterSet):  # type: ignore[misc]
    siglum = filters.by_witness("sort_key")
    necropolis = filters.by_words("necropolis")
    support = filters.by_words("support")


class DescribeWitness(requests.Write):
    siglum = serializers.CharField(max_length=60, required=False)
    necropolis = requests.text_field(80, required=False)
    dating = requests.text_field(80, required=False)
    support = serializers.CharField(max_length=40, required=False)


class Witnesses(Collection):
    """In the natural order of their sigla."""

    queryset = Witness.objects.all()
    serializer_class, filterset_class, ordering = WitnessSerializer, WitnessFilter, ("sort_key",)

    @changes(DescribeWitness)
    def describe(self, act: Act, witness: Witness, **details: str) -> int:
        """Change the fields that are given. A new siglum or support reaches the change feed."""
        return catalogue.describe_witness(act, witness, **details)


class SpellSerializer(serializers.ModelSerializer[Spell]):
    class Meta:
        model, fields = Spell, ("id", "code")


class SpellFilter(django_filters.FilterSet):  # type: ignore[misc]
    code = filters.by_spell("sort_key")


class Spells(Collection):
    """In the natural order of their codes."""

    queryset = Spell.objects.all()
    serializer_class, filterset_class, ordering = SpellSerializer, SpellFilter, ("sort_key",)


class SectionSerializer(serializers.ModelSerializer[Section]):
    spell = serializers.CharField(allow_null=True)
    code_text = serializers.CharField(source="reference")
    token = serializers.SerializerMethodField()

    class Meta:
        model, fields = Section, ("id", "spell", "code_text", "token", "order")

    def get_token(self, section: Section) -> str:
        return parse_reference(section.reference).token


class SectionFilter(django_filters.FilterSet):  # type: ignore[misc]
    spell = filters.by_spell("spell__sort_key")
    code_text = filters.by_reference("reference")
    starts_with = filters.by_start_of_reference("reference")


class Sections(Collection):
    """Spell by spell, in reading order. Those with no spell come last."""

    # Keys are hexadecimal, so "z" sorts after any.
    queryset = Section.objects.select_related("spell").annotate(
        spell_key=Coalesce("spell__sort_key", Value("z"), output_field=TextField())
    )
    serializer_class, filterset_class, ordering = SectionSerializer, SectionFilter, ("spell_key", "order", "id")


class CopySerializer(serializers.ModelSerializer[Copy]):
    witness = serializers.CharField()
    spell = serializers.CharField(allow_null=True)

    class Meta:
        model, fields = Copy, ("id", "witness", "spell", "label", "position")


class CopyFilter(django_filters.FilterSet):  # type: ignore[misc]
    spell = filters.by_spell("spell__sort_key")
    witness = filters.by_witness("witness__sort_key")


class Copies(Collection):
    """Each occurrence of a spell on a witness."""

    queryset = Copy.objects.select_related("witness", "spell")
    serializer_class, filterset_class = CopySerializer, CopyFilter
