"""Editions, and the files that are uploaded to them."""

from typing import Any

import django_filters
from django.db.models import Count, Q
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.actions import editions
from corpus.history import Act
from corpus.models import Edition, Event, Project, Upload
from corpus.references import VOLUMES
from transcription.api import requests
from transcription.api.base import Collection, acting, changes, creates
from transcription.filters import WholeFilter, by_words


class EditionSerializer(serializers.ModelSerializer[Edition]):
    volume = serializers.ChoiceField(["", *VOLUMES])
    page_count = serializers.IntegerField()

    class Meta:
        model, fields = Edition, ("id", "title", "volume", "source", "page_count")


class EditionFilter(django_filters.FilterSet):  # type: ignore[misc]
    title = by_words("title")
    volume = by_words("volume")


class NewEdition(requests.Write):
    title = serializers.CharField(max_length=200)
    volume = serializers.ChoiceField(["", *VOLUMES], required=False, help_text="For de Buck's Coffin Texts.")
    source = serializers.ChoiceField(Edition.Source.choices, required=False)  # type: ignore[assignment]


class DescribeEdition(NewEdition):
    title = serializers.CharField(max_length=200, required=False)


class UploadSerializer(serializers.ModelSerializer[Upload]):
    class Meta:
        model, fields = Upload, ("id", "edition", "name", "sha256", "first_number", "unnumbered_leaves")


class Scans(requests.Write):
    # An empty file is let through, so that it fails by itself and the others go on.
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    first_number = requests.page_field(required=False, help_text="Without it, numbering goes on.")
    unnumbered_leaves = serializers.IntegerField(min_value=0, max_value=2_000, required=False)


class ReceiptSerializer(serializers.Serializer[Any]):
    uploads = UploadSerializer(many=True)
    repeats = serializers.ListField(child=serializers.CharField(), help_text="Files that the edition had already.")


class Editions(Collection):
    """Printed volumes, or sets of photographs."""

    queryset = Edition.objects.annotate(page_count=Count("pages", filter=Q(pages__is_removed=False)))
    serializer_class, filterset_class = EditionSerializer, EditionFilter

    @creates(NewEdition, EditionSerializer)
    def create(self, act: Act, project: Project, **details: str) -> int:
        """Add an edition."""
        return editions.create_edition(act, project, **details)

    @changes(DescribeEdition)
    def describe(self, act: Act, edition: Edition, **details: str) -> int:
        """Change the fields that are given."""
        return editions.describe_edition(act, edition, **details)

    @extend_schema(request=Scans, responses={202: ReceiptSerializer})
    @action(["post"], detail=True, parser_classes=[parsers.MultiPartParser])
    def upload(self, request: Request, pk: int) -> Response:
        """Add images or PDFs, in the order of their names. Workers import and read them: see `jobs`."""
        edition, (act, fields) = self.get_object(), acting(Scans, request)
        repeats = editions.upload_files(act, edition, fields.pop("files"), editions.Numbering(**fields))
        added = Event.objects.filter(action__key=act.key, subject_type="upload").values("subject_id")
        receipt = {"uploads": edition.uploads.filter(pk__in=added), "repeats": repeats}
        return Response(ReceiptSerializer(receipt).data, status.HTTP_202_ACCEPTED)


class UploadFilter(django_filters.FilterSet):  # type: ignore[misc]
    edition = WholeFilter("edition_id")
    sha256 = by_words("sha256")


class Uploads(Collection):
    """The files that pages came in."""

    queryset = Upload.objects.all()
    serializer_class, filterset_class = UploadSerializer, UploadFilter
