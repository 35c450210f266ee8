"""A line as a file gives it, and the transcription that the project has in its place."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from corpus.history import Fields
from corpus.models import Copy, Project, Section
from imports.texts.typed import Typed
from transcription.models import Attestation, Region, Status


class Known(NamedTuple):
    id: int
    version: int
    status: str
    attestation: str
    mdc: str
    transliteration: str
    translation: str
    published_id: int | None
    has_regions: bool

    @property
    def is_blank(self) -> bool:
        """It has glosses at most."""
        return not (self.mdc or self.published_id or self.has_regions) and self.attestation == Attestation.PRESENT


@dataclass(slots=True, eq=False)
class Line:
    """What is blank says nothing, and so never erases anything."""

    place: str
    section: Section | None
    copy: Copy | None
    typed: Typed = field(default_factory=Typed)
    attestation: str = Attestation.PRESENT.value
    glosses: dict[str, str] = field(default_factory=dict)
    predictions: Sequence[Fields] | None = None  # One for each glyph, if the signs are a machine's reading.
    comment: str = ""  # Made when the text is new.
    known: Known | None = None
    id: int = 0  # Of its transcription, once it has one.

    def __str__(self) -> str:
        return f"{self.section} {self.copy}"

    @property
    def gives_signs(self) -> bool:
        """Or says why there are none."""
        return bool(self.typed.mdc) or self.attestation != Attestation.PRESENT

    @property
    def status(self) -> str:
        """What a person has typed elsewhere is work like any other, which the machine leaves alone."""
        return (Status.IN_REVIEW if self.gives_signs and self.predictions is None else Status.DRAFT).value


def known_in(project: Project) -> dict[tuple[int, int], Known]:
    """By section and copy."""
    texts = project.transcription_set.filter(is_deleted=False, section__isnull=False, copy__isnull=False)
    texts = texts.annotate(has_regions=Exists(Region.objects.filter(transcription=OuterRef("pk"), is_deleted=False)))
    rows = texts.values_list("section", "copy", *Known._fields).iterator()
    return {(section, copy): Known(*fields) for section, copy, *fields in rows}


def unchecked(typed: Typed, model: str = "imported draft") -> list[Fields]:
    """Predictions for a machine's reading that comes with no confidences."""
    unsure = {"confidence": 0, "typicality": 0, "candidates": [], "model": model}
    return [{"kind": kind, "code": code, **unsure} for kind, code, *_ in typed.glyphs]


def worded(attestation: str, mdc: str) -> str:
    return mdc if attestation == Attestation.PRESENT else f"({attestation}) {mdc}".strip()
