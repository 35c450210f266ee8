"""A spell's or a section's collation, and its witnesses' agreement.

The serializers describe the answers for the schema. The answers are built as plain values, which for ten thousand
cells is many times quicker.
"""

from itertools import combinations
from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from corpus.models import Copy, Section, Spell
from mdc.collation import Absence, Reading, Row, Segment, Variation, groupings, segments
from study.synopsis import Passage, Synopsis
from transcription.api import requests
from transcription.api.base import Endpoints, checked


class Choices(requests.Body):
    copy = serializers.ListField(child=requests.id_field(), default=list, help_text="Only these copies, by id.")
    text = serializers.ChoiceField(
        ["verified", "working"], default="verified", help_text="`working` takes every text as it now stands."
    )


class BaseChoices(Choices):
    base = requests.id_field(required=False, help_text="The copy that gives the lemma. Without it, the majority does.")


class PartChoices(BaseChoices):
    part = serializers.IntegerField(min_value=1, max_value=10**6, default=1, help_text="Of a long spell.")


class CollatedCopySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    witness = serializers.CharField()
    copy = serializers.CharField(allow_blank=True)
    necropolis = serializers.CharField(allow_blank=True)


class CollatedRowSerializer(serializers.Serializer[Any]):
    """The three lists have an item for each place, unless the copy is absent."""

    copy = serializers.IntegerField()
    transcription = serializers.IntegerField(allow_null=True)
    absence = serializers.ChoiceField([absence.value for absence in Absence], allow_null=True)
    signs = serializers.ListField(
        child=serializers.CharField(allow_blank=True), help_text="As MdC. Blank for none, and `//` if lost or restored."
    )
    variations = serializers.ListField(child=serializers.ChoiceField([variation.value for variation in Variation]))
    glyphs = serializers.ListField(child=serializers.IntegerField(allow_null=True))


class ApparatusReadingSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField([variation.value for variation in Variation])
    mdc = serializers.CharField(allow_blank=True)
    copies = serializers.ListField(child=serializers.IntegerField())


class ApparatusEntrySerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(help_text="Its first place, from 0.")
    stop = serializers.IntegerField(help_text="The place after its last.")
    lemma = ApparatusReadingSerializer()
    readings = ApparatusReadingSerializer(many=True)


class CollatedSectionSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    code_text = serializers.CharField()
    lemma = serializers.ListField(child=serializers.CharField(allow_blank=True))
    rows = CollatedRowSerializer(many=True)
    apparatus = ApparatusEntrySerializer(many=True)


class CollationSerializer(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True, help_text="The next part of a long spell.")
    copies = CollatedCopySerializer(many=True)
    sections = CollatedSectionSerializer(many=True)


class AgreeingPairSerializer(serializers.Serializer[Any]):
    copies = serializers.ListField(child=serializers.IntegerField())
    compared = serializers.IntegerField(help_text="Places where neither is lost and at least one has a sign.")
    same = serializers.IntegerField()


class AgreementSerializer(serializers.Serializer[Any]):
    copies = CollatedCopySerializer(many=True, help_text="In an order that keeps families together.")
    pairs = AgreeingPairSerializer(many=True)


class _Collating(Endpoints):
    def synopsis(self, choices: dict[str, Any]) -> Synopsis:
        verified = choices["text"] == "verified"
        return Synopsis(self.get_object(), copies=choices["copy"], base=choices.get("base"), verified=verified)


class Sections(_Collating):
    queryset = Section.objects.select_related("project", "spell")

    @extend_schema(parameters=[BaseChoices], responses=CollationSerializer)
    @action(detail=True)
    def collation(self, request: Request, pk: int) -> Response:
        """The section's witnesses aligned sign by sign, with the apparatus."""
        synopsis = self.synopsis(checked(BaseChoices, request))
        return Response(_collated(synopsis, list(synopsis.sections)) | {"next": None})


class Spells(_Collating):
    queryset = Spell.objects.select_related("project")

    @extend_schema(parameters=[PartChoices], responses=CollationSerializer)
    @action(detail=True)
    def collation(self, request: Request, pk: int) -> Response:
        """The spell's witnesses aligned sign by sign, with the apparatus."""
        choices = checked(PartChoices, request)
        synopsis, number = self.synopsis(choices), choices["part"]
        parts = synopsis.parts() or [[]]
        if number > len(parts):
            raise Http404
        later = replace_query_param(request.build_absolute_uri(), "part", number + 1) if number < len(parts) else None
        return Response(_collated(synopsis, parts[number - 1]) | {"next": later})

    @extend_schema(parameters=[Choices], responses=AgreementSerializer)
    @action(detail=True)
    def agreement(self, request: Request, pk: int) -> Response:
        """How far each two copies of the spell agree."""
        synopsis = self.synopsis(checked(Choices, request))
        found, copies = synopsis.agreement(), synopsis.copies
        pairs = [
            {
                "copies": [copies[a].pk, copies[b].pk],
                "compared": int(found.compared[a, b]),
                "same": int(found.same[a, b]),
            }
            for a, b in combinations(range(len(copies)), 2)
        ]
        ordered = [_copy(copies[index]) for index in found.by_likeness()]
        return Response({"copies": ordered, "pairs": pairs})


def _copy(copy: Copy) -> dict[str, Any]:
    return {"id": copy.pk, "witness": copy.witness.siglum, "copy": copy.label, "necropolis": copy.witness.necropolis}


def _collated(synopsis: Synopsis, sections: list[Section]) -> dict[str, Any]:
    ids = [copy.pk for copy in synopsis.copies]
    return {
        "copies": [_copy(copy) for copy in synopsis.copies],
        "sections": [_section(passage, ids) for passage in synopsis.passages(sections)],
    }


def _section(passage: Passage, copies: list[int]) -> dict[str, Any]:
    collation = passage.collation

    def row(witness: int) -> dict[str, Any]:
        text, own = passage.texts[witness], collation.rows.get(witness, Row([], [], [], []))
        return {
            "copy": copies[witness],
            "transcription": text and text.pk,
            "absence": collation.absent.get(witness),
            "signs": own.keys,
            "variations": own.variations,
            "glyphs": [token and token.leaf.ref for token in own.tokens],
        }

    def reading(own: Reading) -> dict[str, Any]:
        return {"kind": own.kind, "mdc": own.mdc, "copies": [copies[witness] for witness in own.witnesses]}

    def entry(own: Segment) -> dict[str, Any]:
        ends = {"start": own.places.start, "stop": own.places.stop}
        return ends | {"lemma": reading(own.lemma), "readings": [*map(reading, own.others)]}

    entries = [segment for segment in segments(collation) if segment.is_variant] + groupings(collation)
    return {
        "id": passage.section.pk,
        "code_text": passage.section.reference,
        "lemma": collation.lemma,
        "rows": [*map(row, range(len(copies)))],
        "apparatus": [*map(entry, sorted(entries, key=lambda segment: segment.places.start))],
    }
