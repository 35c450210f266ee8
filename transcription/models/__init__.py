from transcription.models.feed import Change, ChangeKind, Feed
from transcription.models.teamwork import Assignment, Comment, Presence
from transcription.models.texts import (
    GLYPH_KINDS,
    Attestation,
    Evidence,
    Glyph,
    Region,
    Revision,
    Status,
    Transcription,
    Wording,
)

__all__ = [
    "GLYPH_KINDS", "Assignment", "Attestation", "Change", "ChangeKind", "Comment", "Evidence", "Feed", "Glyph",
    "Presence", "Region", "Revision", "Status", "Transcription", "Wording",
]  # fmt: skip
