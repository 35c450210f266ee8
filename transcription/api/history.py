"""The history of a glyph or a transcription, newest first."""

from typing import Any

from django.db.models import Q
from rest_framework import serializers

from corpus.models import Event
from transcription.models import Glyph, Transcription

PHRASES = {
    "accept": "Accepted", "add": "Added", "attest": "Attestation changed", "box": "Box changed",
    "change": "Region changed", "cite": "Citation changed", "comment": "Commented", "delete": "Deleted",
    "detach": "Region parted", "discard": "Region discarded", "draw": "Region drawn", "edit": "Edited",
    "footnote": "Footnote linked", "gloss": "Glosses changed", "join": "Regions joined", "mark": "Marked",
    "move": "Moved to another text", "name": "Read again", "read": "Read", "regroup": "Regrouped",
    "reject": "Picked out as wrong", "relabel": "Corrected", "reopen": "Thread reopened", "reorder": "Reordered",
    "resolve": "Thread resolved", "restore": "Restored", "retype": "Typed", "send_back": "Sent back",
    "submit": "Submitted", "undo": "Undone", "verify": "Verified", "withdraw": "Withdrawn",
    "learn": "Ranked again after review", "outline": "Outline changed", "trace": "Outline asked for",
    "align": "Aligned to the page", "import": "Imported", "remove": "Removed", "respell": "Unicode brought up to date",
}  # fmt: skip
READINGS = ("read", "learn")  # The machine's events, each of which speaks for a whole region's glyphs.


def phrase_of(event: Event) -> str:
    return PHRASES.get(event.verb, event.verb)


class EventSerializer(serializers.ModelSerializer[Event]):
    action = serializers.UUIDField(source="action.key")
    at = serializers.DateTimeField(source="action.at")
    by = serializers.CharField(source="action.actor", allow_null=True, help_text="Null for the machine.")
    phrase = serializers.SerializerMethodField()
    transcription = serializers.IntegerField(source="transcription_id")

    class Meta:
        model = Event
        fields = (
            "id", "action", "at", "by", "verb", "phrase", "transcription", "subject_type", "subject_id", "before",
            "after",
        )  # fmt: skip

    def get_phrase(self, event: Event) -> str:
        return phrase_of(event)


def history_of(subject: Glyph | Transcription) -> Any:
    events = Event.objects.filter(project=subject.project_id).select_related("action__actor").order_by("-id")
    if isinstance(subject, Transcription):
        return EventSerializer(events.filter(transcription_id=subject.pk), many=True).data
    own = Q(subject_type="glyph", subject_id=subject.pk)
    readings = Q(subject_type="region", subject_id=subject.region_id or 0, verb__in=READINGS)
    about_it = [
        event for event in events.filter(own | readings) if event.verb not in READINGS or _narrow(event, subject)
    ]
    return EventSerializer(about_it, many=True).data


def _narrow(reading: Event, glyph: Glyph) -> bool:
    """Cut a region's reading down to what it did to the glyph, and say whether it did anything."""
    reading.before, reading.after = (
        (side or {})["glyphs"].get(str(glyph.pk)) for side in (reading.before, reading.after)
    )
    return bool(reading.after) and reading.before != reading.after
