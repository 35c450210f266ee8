"""What screens and API clients may ask of learning. Both are checked by these."""

from typing import Any

from rest_framework import serializers

from corpus.models import Edition
from recognition.insight import findings, likeness
from recognition.learning.threshold import HIGHEST_TARGET, LOWEST_TARGET
from transcription.api.requests import Body, Write, id_field, text_field


class OfSource(Body):
    source = serializers.ChoiceField(Edition.Source.choices, default=Edition.Source.FACSIMILE.value)  # type: ignore[assignment]


class Choose(OfSource):
    address = text_field(255, default="", help_text="Blank is Medu's own model.")


class Target(Body):
    percent = serializers.FloatField(min_value=100 * LOWEST_TARGET, max_value=100 * HIGHEST_TARGET)


class FineTune(OfSource):
    name = serializers.CharField(max_length=120)


class Import(OfSource):
    name = text_field(120, default="")
    file = serializers.FileField(help_text="A zip file.")
    holds = serializers.ChoiceField(["model", "signs"])


class Picture(OfSource):
    picture = serializers.FileField(help_text="Of one sign.")


class Report(Body):
    edition = id_field(required=False)
    version = text_field(12, default="", help_text="Of one model; blank for all.")


class Map(OfSource):
    edition = id_field(required=False)
    dimensions = serializers.ChoiceField([2, 3], default=2)
    signs = text_field(400, default="", help_text="Codes between commas; blank for the commonest.")


class FixLookAlikes(Write):
    code = serializers.CharField(max_length=200, help_text="The reading that the client saw on this glyph.")
    others = serializers.ListField(child=id_field(), min_length=1, max_length=likeness.LOOK_ALIKES)


QUESTIONS: dict[str, type[Body]] = {
    findings.REPORT: Report, findings.MAP: Map, findings.MISLABELLED: Body, findings.LABELLED_SET: OfSource,
}  # fmt: skip


def written(body: type[Body]) -> Any:
    """The same fields with an action's id, as the API takes them."""
    return type(f"{body.__name__}Model", (body, Write), {})
