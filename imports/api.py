"""Imports in the API, and what an imported text needs beyond editing."""

from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import mixins, parsers, serializers

from corpus.history import Act
from corpus.models import Project
from imports import actions
from imports.importers import IMPORTERS, OPTIONS
from imports.models import Import, ImportState
from imports.report import Outcome
from transcription.actions import aligning, regions
from transcription.api import requests
from transcription.api.base import Endpoints, changes, creates
from transcription.api.editing.base import writes
from transcription.models import Transcription


def _remarks(name: str, *fields: str) -> Any:
    texts = {field: serializers.CharField(allow_blank=True) for field in ("place", *fields)}
    return inline_serializer(name, texts, many=True)  # type: ignore[arg-type]


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(allow_blank=True), **options)


class ImportReportSerializer(serializers.Serializer[Any]):
    """The first 200 errors, conflicts and notes are listed."""

    counts = inline_serializer(
        "ImportCount",
        {"things": serializers.CharField(), **{outcome.value: serializers.IntegerField() for outcome in Outcome}},
        many=True,
    )
    errors = _remarks("ImportProblem", "cause")
    conflicts = _remarks("ImportConflict", "what", "in_medu", "in_file")
    notes = _remarks("ImportNote", "remark")
    error_count, conflict_count, note_count = (serializers.IntegerField() for _ in range(3))
    sample = inline_serializer("ImportSample", {"columns": _texts(), "rows": serializers.ListField(child=_texts())})


class ImportSerializer(serializers.ModelSerializer[Import]):
    files = _texts()
    options = serializers.DictField(child=serializers.CharField(allow_blank=True))
    state = serializers.ChoiceField(ImportState.choices, source="standing")
    failure = serializers.CharField(allow_blank=True, help_text="Why its job gave up, if it did.")
    report = ImportReportSerializer(allow_null=True)
    by = serializers.CharField(source="by.username")

    class Meta:
        model = Import
        fields = ("id", "kind", "files", "options", "state", "failure", "overwrite", "report", "by", "created_at")


class NewImport(requests.Write):
    kind = serializers.ChoiceField([(name, f"{each.title}. {each.about}") for name, each in IMPORTERS.items()])
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            name: requests.text_field(option.max_length, required=False, help_text=option.help)
            for name, option in OPTIONS.items()
        }


class ConfirmImport(requests.Write):
    overwrite = serializers.BooleanField(default=False, help_text="Replace what the preview lists as `conflicts`.")


class Imports(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoints):
    """Bring files, wait for `previewed`, confirm, and wait for `done`. An import that is `refused` changed nothing."""

    queryset = Import.objects.select_related("job", "by")
    serializer_class, ordering = ImportSerializer, ("-id",)
    parser_classes = (parsers.JSONParser, parsers.MultiPartParser)

    @creates(NewImport, ImportSerializer)
    def create(self, act: Act, project: Project, kind: str, files: list[Any], **options: str) -> int:
        """Have the files checked. Nothing is imported until it is confirmed."""
        return actions.bring(act, project, IMPORTERS[kind], files, options)

    @changes(ConfirmImport)
    def confirm(self, act: Act, row: Import, overwrite: bool) -> int:
        """Import what has been previewed."""
        return actions.confirm(act, row, overwrite=overwrite)

    @changes(requests.Write)
    def check(self, act: Act, row: Import) -> int:
        """Preview it afresh."""
        return actions.check_again(act, row)

    @changes(requests.Write)
    def discard(self, act: Act, row: Import) -> int:
        """Delete its files, and stop it if it is under way."""
        return actions.discard(act, row)


class Drafts(Endpoints):
    queryset = Transcription.objects.all()

    @writes(requests.Versioned)
    def align(self, act: Act, draft: Transcription, version: int) -> int:
        """Have a worker find a box for each of the text's signs in its regions."""
        return aligning.align(act, draft.pk, seen_version=version)

    @writes(requests.Versioned)
    def remove(self, act: Act, draft: Transcription, version: int) -> int:
        """Remove an imported text that stands on no page."""
        return regions.discard_unplaced(act, draft.pk, seen_version=version)
