from rest_framework import serializers

from corpus.history import Act
from recognition.outlines import actions
from transcription.api import requests
from transcription.api.base import Endpoints
from transcription.api.editing.base import writes
from transcription.models import Glyph


class Trace(requests.Versioned):
    morphology = serializers.BooleanField(
        default=False,
        help_text="Show SAM2 the photograph in black and white, by a threshold that suits its brightness.",
    )


class Outlines(Endpoints):
    """`version` is the glyph's."""

    queryset = Glyph.objects.all()

    @writes(Trace)
    def trace(self, act: Act, glyph: Glyph, version: int, morphology: bool) -> int:
        """Have a worker turn the box into the sign's outline. Until it has, `outline` is an empty list."""
        return actions.trace_outline(act, glyph, morphology=morphology, seen_version=version)

    @writes(requests.Versioned)
    def remove_outline(self, act: Act, glyph: Glyph, version: int) -> int:
        return actions.remove_outline(act, glyph, seen_version=version)
