"""The sign list's endpoints."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.history import Act
from corpus.models import Project, Script, Sign
from corpus.models.signs import MAX_NAME_LENGTH
from corpus.sign_list import signs_of
from transcription.api import requests
from transcription.api.base import Endpoints, acting, changes, checked, creates
from transcription.api.editing.base import writes
from transcription.models import Glyph
from transcription.sign_list import actions
from transcription.sign_list.views import picture_response

MAX_TYPED = 100  # Characters of a code or a query. A code's own limit has its own message.


class OwnSignSerializer(serializers.ModelSerializer[Sign]):
    has_picture = serializers.BooleanField()

    class Meta:
        model, fields = Sign, ("id", "code", "name", "character", "has_picture", "is_removed")


class FoundSign(serializers.Serializer[Any]):
    code = serializers.CharField()
    mnemonics = serializers.ListField(child=serializers.CharField())
    description = serializers.CharField(allow_blank=True)
    unicode = serializers.CharField(allow_null=True)


class SignQuery(requests.Body):
    q = requests.text_field(MAX_TYPED, default="", help_text="A code, character, mnemonic, group or description.")


class NamedSign(requests.Write):
    code = serializers.CharField(max_length=MAX_TYPED)
    name = requests.text_field(MAX_NAME_LENGTH, default="")


class NewSign(NamedSign):
    character = requests.text_field(MAX_TYPED, default="", help_text="The character itself, or `U+12000`.")


class TaughtSign(requests.Versioned, NamedSign):
    pass


class SignDescription(requests.Write):
    name = requests.text_field(MAX_NAME_LENGTH)
    character = requests.text_field(MAX_TYPED)
    drop_picture = serializers.BooleanField(default=False)


class ProjectScript(requests.Body):
    script = serializers.ChoiceField(Script.choices)


class ScriptChoice(requests.Write, ProjectScript):
    pass


class Signs(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoints):
    """A project's own signs. Their pictures are brought by an import."""

    queryset, serializer_class = Sign.described(), OwnSignSerializer

    def get_queryset(self) -> Any:
        return super().get_queryset() if self.detail else super().get_queryset().filter(is_removed=False)

    @creates(NewSign, OwnSignSerializer)
    def create(self, act: Act, project: Project, **fields: str) -> int:
        return actions.add_sign(act, project.pk, **fields)

    @changes(SignDescription)
    def describe(self, act: Act, sign: Sign, name: str, character: str, drop_picture: bool) -> int:
        return actions.describe_sign(act, sign, name, character, drop_picture=drop_picture)

    @changes(requests.Write)
    def remove(self, act: Act, sign: Sign) -> int:
        """Refused while a person's reading has its code."""
        return actions.remove_sign(act, sign)

    @extend_schema(parameters=[SignQuery], responses=FoundSign(many=True))
    @action(detail=False, pagination_class=None)
    def search(self, request: Request, project: int) -> Response:
        """Among all the signs that the project knows, the best match first."""
        signs = signs_of(self.project.pk)
        found = [
            {
                "code": code,
                "mnemonics": signs.mnemonics(code),
                "description": signs.description(code),
                "unicode": signs.character(code),
            }
            for code in signs.search(checked(SignQuery, request)["q"])
        ]
        return Response(found)

    @extend_schema(responses={(200, "image/svg+xml"): str})
    @action(detail=False, url_path="pictures/<str:code>")
    def picture(self, request: Request, project: int, code: str) -> HttpResponse:
        """Any sign, as the project draws it."""
        return picture_response(self.project, code)

    @extend_schema(request=ScriptChoice, responses=ProjectScript)
    @action(["post"], detail=False)
    def script(self, request: Request, project: int) -> Response:
        """Say whether the project's own signs add to Gardiner's list or replace it, before any text has signs."""
        owner, (act, fields) = self.project, acting(ScriptChoice, request)
        actions.choose_script(act, owner, Script(fields["script"]))
        return Response({"script": owner.script})


class TaughtGlyphs(Endpoints):
    queryset = Glyph.objects.all()

    @writes(TaughtSign)
    def teach(self, act: Act, glyph: Glyph, version: int, code: str, name: str) -> int:
        """Add a sign to the project's list, and read this glyph as that. `version` is the glyph's."""
        return actions.teach_sign(act, glyph, code, name, seen_version=version)
