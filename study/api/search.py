"""Search, and the inventory of its spellings."""

from itertools import islice
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from mdc.writer import write
from study.search.hits import Search, SearchFilter
from study.search.results import Hit, results
from study.search.spellings import Tally, inventory
from transcription.api import requests
from transcription.api.base import Endpoints, checked
from transcription.api.lists import Cursors
from transcription.models import Attestation, Status, Transcription


@extend_schema_field(str)
class MdCField(serializers.ReadOnlyField):
    def to_representation(self, value: Any) -> str:
        return write(value)


class HitSerializer(serializers.Serializer[Hit]):
    before = MdCField(source="excerpt.before")
    found = MdCField(source="excerpt.found")
    after = MdCField(source="excerpt.after")
    glyphs = serializers.SerializerMethodField()

    def get_glyphs(self, hit: Hit) -> list[int]:
        return [leaf.ref for leaf in hit.signs if leaf.ref]


class SearchResultSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="text.pk", help_text="The transcription's.")
    spell = serializers.CharField(source="text.section.spell.code", allow_null=True)
    code_text = serializers.CharField(source="text.section.reference", allow_null=True)
    witness = serializers.CharField(source="text.copy.witness.siglum", allow_null=True)
    copy = serializers.CharField(source="text.copy.label", allow_null=True)
    status = serializers.ChoiceField(Status.choices, source="text.status")
    attestation = serializers.ChoiceField(Attestation.choices, source="text.attestation")
    transliteration = serializers.CharField(source="text.transliteration")
    translation = serializers.CharField(source="text.translation")
    hits = HitSerializer(many=True)


class CountByWitnessSerializer(serializers.Serializer[Any]):
    witness = serializers.CharField(allow_null=True, help_text="Null for texts that are not yet cited.")
    necropolis = serializers.CharField(allow_blank=True)
    count = serializers.IntegerField()


def by_witness(counts: Any) -> list[dict[str, Any]]:
    return [
        {"witness": witness and witness.siglum, "necropolis": witness.necropolis if witness else "", "count": count}
        for witness, count in counts
    ]


class TallySerializer(serializers.Serializer[Any]):
    mdc = serializers.CharField()
    count = serializers.IntegerField()
    necropolises = serializers.DictField(child=serializers.IntegerField())
    witnesses = serializers.SerializerMethodField()

    @extend_schema_field(CountByWitnessSerializer(many=True))
    def get_witnesses(self, tally: Tally) -> Any:
        return by_witness(tally.witnesses)


class SpellingSerializer(serializers.Serializer[Any]):
    signs = TallySerializer(source="whole", help_text="The signs in order, in whatever grouping.")
    groupings = TallySerializer(many=True)


@extend_schema_serializer(many=False)
class InventorySerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="Of distinct sequences of signs.")
    attestations = serializers.IntegerField()
    unattested = serializers.IntegerField(help_text="Hits that are partly lost or restored, and are not counted.")
    spellings = SpellingSerializer(many=True, help_text="The commonest first.")


class Ranks(requests.Body):
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0, help_text="Spellings to pass over.")
    limit = serializers.IntegerField(min_value=1, max_value=200, default=50)


class _Searching(Endpoints):
    queryset = Transcription.objects.all()
    filterset_class = SearchFilter

    def search(self) -> Search:
        self.filter_queryset(self.get_queryset())  # It refuses what is misspelt or malformed.
        return Search(self.project, self.request.query_params)


class FewerCursors(Cursors):
    page_size = 50
    page_size_query_description = f"Texts in a page: {page_size} by default."


class Hits(_Searching):
    serializer_class, pagination_class = SearchResultSerializer, FewerCursors

    def list(self, request: Request, project: int) -> Response:
        """The texts, as they now stand, that have the signs, words or line number, with each hit in its context."""
        search, pages = self.search(), self.paginator
        assert isinstance(pages, Cursors)
        # The database cannot tell which texts match, so it is given the ids of enough of them to fill this page.
        pages.ordering = self.ordering
        ahead, cursor = search.texts.order_by("id"), pages.decode_cursor(request)
        if cursor and cursor.position is not None:
            ahead = ahead.filter(**{"id__lt" if cursor.reverse else "id__gt": cursor.position})
        matching = (pk for _, (_, pk) in search.scan(ahead.reverse() if cursor and cursor.reverse else ahead, "id"))
        enough = (cursor.offset if cursor else 0) + (pages.get_page_size(request) or 0) + 1
        page = self.paginate_queryset(Transcription.objects.filter(pk__in=list(islice(matching, enough))).only("id"))
        found = results(search, [text.pk for text in page or ()])
        return self.get_paginated_response(SearchResultSerializer(found, many=True).data)


class Spellings(_Searching):
    pagination_class, other_parameters = None, tuple(Ranks().fields)

    @extend_schema(parameters=[Ranks], responses=InventorySerializer, filters=True)
    def list(self, request: Request, project: int) -> Response:
        """The distinct spellings of what a search finds. With no `signs`, each text is one spelling."""
        search, ranks = self.search(), checked(Ranks, request)
        found = inventory(search)
        answer = {
            "count": len(found.spellings),
            "attestations": found.total.count,
            "unattested": found.unattested,
            "spellings": found.spellings[ranks["offset"] :][: ranks["limit"]],
        }
        return Response(InventorySerializer(answer).data)
