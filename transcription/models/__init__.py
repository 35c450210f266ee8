from transcription.models.teamwork import Assignment, Comment, Presence
from transcription.models.texts import (
    GLYPH_KINDS,
    Attestation,
    Glyph,
    Region,
    Revision,
    Status,
    Transcription,
    Wording,
)

__all__ = [
    "GLYPH_KINDS", "Assignment", "Attestation", "Comment", "Glyph", "Presence", "Region", "Revision", "Status",
    "Transcription", "Wording",
]  # fmt: skip
