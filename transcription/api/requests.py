"""The bodies of requests that write."""

from typing import Any

from rest_framework import serializers

from corpus.access import MAX_ID
from corpus.models import Role
from mdc.geometry import Box, Facing, Layout
from mdc.tree import Kind, Mark
from transcription.models import GLYPH_KINDS, Attestation

MAX_TEXT = 50_000  # Characters of MdC, transliteration or translation.
MAX_PAGE = 100_000
MAX_AT_ONCE = 1_000  # Transcriptions in one action.


class Body(serializers.Serializer[Any]):
    pass


class Write(Body):
    action = serializers.UUIDField(help_text="Made by the client. A request that repeats it changes nothing more.")


class Versioned(Write):
    version = serializers.IntegerField(
        help_text="The one that you last saw: the transcription's, unless said otherwise."
    )


class BoxField(serializers.ListField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            child=serializers.IntegerField(min_value=-(10**6), max_value=10**6), min_length=4, max_length=4, **options
        )

    def run_validation(self, data: Any = serializers.empty) -> Box | None:
        edges = super().run_validation(data)
        return Box(*edges) if edges else None


def text_field(max_length: int, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=max_length, allow_blank=True, **options)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=MAX_ID, **options)


def page_field(**options: Any) -> serializers.IntegerField:
    """A printed page's number."""
    return serializers.IntegerField(min_value=0, max_value=MAX_PAGE, **options)


class RoleField(serializers.ChoiceField):
    """By its name."""

    def __init__(self, **options: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **options)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class Insert(Write):
    code = text_field(2_000, default="")
    search = serializers.BooleanField(default=False, help_text="Take the sign list's best match for `code`.")


class Relabel(Versioned, Insert):
    kind = serializers.ChoiceField(GLYPH_KINDS, default=Kind.SIGN.value)


class MoveBox(Versioned):
    box = BoxField()


class Split(Versioned):
    across = serializers.BooleanField(help_text="Into halves side by side, and not one above the other.")


class Merge(Versioned):
    other = id_field()
    other_version = serializers.IntegerField()


class Shift(Versioned):
    by = serializers.ChoiceField([-1, 1])


class Rejoin(Versioned):
    join = serializers.ChoiceField(["-", ":", "*", "&"], help_text="What is to stand between it and the next glyph.")


class Footnote(Versioned):
    box = BoxField(allow_null=True)
    text = text_field(MAX_TEXT)


class Restore(Versioned):
    event = id_field()


class Undo(Write):
    target = serializers.UUIDField(help_text="The `action` to take back.")


class Reply(Write):
    text = serializers.CharField(max_length=MAX_TEXT)


class NewComment(Reply):
    glyph = id_field(default=None, allow_null=True)


class MoveColumn(Write):
    witness = serializers.CharField(max_length=60)
    copy = text_field(10, default="")
    first_page = page_field(default=None, allow_null=True)
    last_page = page_field(default=None, allow_null=True)


class Watch(Body):
    transcription = id_field(default=None, allow_null=True)


class Accept(Write):
    code = text_field(MAX_TEXT, trim_whitespace=False, help_text="The code that the person saw.")


class Marks(Versioned):
    marks = serializers.ListField(child=serializers.ChoiceField([mark.value for mark in Mark]), max_length=len(Mark))


class Preview(Body):
    mdc = text_field(MAX_TEXT, trim_whitespace=False)


class Retype(Versioned, Preview):
    pass


class Attest(Versioned):
    attestation = serializers.ChoiceField(Attestation.choices)


class Gloss(Versioned):
    transliteration = text_field(MAX_TEXT)
    translation = text_field(MAX_TEXT)


class Draw(Write):
    box = BoxField()


class ChangeRegion(Versioned):
    box = BoxField(required=False)
    layout = serializers.ChoiceField([layout.value for layout in Layout], required=False)
    faces = serializers.ChoiceField([facing.value for facing in Facing], required=False)
    retrograde = serializers.BooleanField(required=False)


class Number(Write):
    number = page_field(allow_null=True)


class Seen(Body):
    id = id_field()
    version = serializers.IntegerField()


class Cited(Seen):
    spell = text_field(40, default="")
    section = text_field(70, default="")
    witness = text_field(60, default="")
    copy = text_field(10, default="")
    position = text_field(40, default=None, allow_null=True)
    continues = serializers.BooleanField(default=False, help_text="Join it to the text that already has this citation.")


class Step(Write):
    transcriptions = serializers.ListField(child=Seen(), min_length=1, max_length=MAX_AT_ONCE)


class SeenWhole(Seen):
    machine_version = serializers.IntegerField()


class Submit(Write):
    transcriptions = serializers.ListField(child=SeenWhole(), min_length=1, max_length=MAX_AT_ONCE)


class SendBack(Step):
    reason = serializers.CharField(max_length=MAX_TEXT)


class Cut(Seen):
    """A region's id, its transcription's version, and its new box."""

    box = BoxField()


class Recut(Write):
    cuts = serializers.ListField(child=Cut(), min_length=1, max_length=MAX_AT_ONCE)


class Cite(Write):
    transcriptions = serializers.ListField(child=Cited(), min_length=1, max_length=MAX_AT_ONCE)
