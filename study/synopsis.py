"""A spell's copies and sections, and their texts made ready to collate."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.db.models.functions import Length

from corpus.errors import Refusal
from corpus.models import Copy, Project, Section, Spell
from mdc.collation import Absence, Collation, collate
from mdc.collation.agreement import Agreement, agreement
from mdc.collation.table import aligned
from mdc.tree import Text
from study.texts import Trees, add_revisions, with_unnamed_as_unknown, working_trees
from transcription.models import Attestation, Revision, Status, Transcription

CELLS_AT_ONCE = 11_000
CHARACTERS_IN_A_SIGN = 4  # Of a text's `signs`, with the hyphen.


@dataclass(frozen=True)
class Passage:
    """One section. Its lists have an item for each of the synopsis's copies."""

    section: Section
    texts: list[Transcription | None]
    wordings: list[Text | Absence]
    trees: Trees
    base: int | None

    @cached_property
    def collation(self) -> Collation:
        return collate(self.wordings, self.base)


class Synopsis:
    """Of a spell, or of one section among the copies of its spell. `copies` and `base` are ids of copies."""

    def __init__(
        self, subject: Spell | Section, *, copies: Collection[int] = (), base: int | None = None, verified: bool = False
    ) -> None:
        self.subject, self.verified = subject, verified
        self.project: Project = subject.project
        self.spell = subject if isinstance(subject, Spell) else subject.spell
        live = Transcription.objects.filter(is_deleted=False, copy__isnull=False)
        self._texts = live.filter(section__spell=self.spell) if self.spell else live.filter(section=subject.pk)
        self.all_copies = list(
            Copy.objects.filter(pk__in=self._texts.values("copy"))
            .select_related("witness")
            .order_by("witness__sort_key", "label", "id")
        )
        if strangers := {*copies, *filter(None, [base])} - {copy.pk for copy in self.all_copies}:
            raise Refusal(f"Copy {min(strangers)} has no text of {self.spell or subject}.")
        self.copies = [copy for copy in self.all_copies if not copies or copy.pk in copies or copy.pk == base]
        self.base = next((index for index, copy in enumerate(self.copies) if copy.pk == base), None)

    @property
    def sections(self) -> QuerySet[Section]:
        rows = (
            self.subject.sections.all()
            if isinstance(self.subject, Spell)
            else Section.objects.filter(pk=self.subject.pk)
        )
        return rows.filter(
            Exists(Transcription.objects.filter(section=OuterRef("pk"), is_deleted=False, copy__isnull=False))
        )

    def parts(self) -> list[list[Section]]:
        """The sections in order, in parts that are quick to collate and to draw."""
        parts: list[list[Section]] = []
        room = 0
        for section in self.sections.annotate(longest=Max(Length("transcriptions__signs"))).order_by("order", "id"):
            cells = (section.longest // CHARACTERS_IN_A_SIGN + 1) * len(self.copies)
            if cells > room:
                parts.append([])
                room = CELLS_AT_ONCE
            parts[-1].append(section)
            room -= cells
        return parts

    def passages(self, sections: Sequence[Section]) -> list[Passage]:
        chosen = Transcription.objects.filter(section__in=sections, is_deleted=False)
        if self.verified:
            chosen = chosen.filter(published__isnull=False)
        wanted = {copy.pk for copy in self.copies}
        fields = "section", "copy", "attestation", "status", "structure", "mdc", "published"
        texts = {(text.section_id, text.copy_id): text for text in chosen.only(*fields) if text.copy_id in wanted}
        trees = working_trees(list(texts.values()))
        attestations = {text.pk: text.attestation for text in texts.values()}
        if self.verified:
            reopened = [text.published_id or 0 for text in texts.values() if text.status != Status.VERIFIED]
            revisions = Revision.objects.filter(pk__in=reopened).select_related("evidence")
            add_revisions(trees, revisions)
            attestations |= {revision.transcription_id: revision.attestation for revision in revisions}

        def wording(text: Transcription | None) -> Text | Absence:
            if text is None or attestations[text.pk] != Attestation.PRESENT:
                return Absence(attestations[text.pk]) if text else Absence.PENDING
            tree = trees.by_text[text.pk]
            return tree if self.project.is_egyptian else with_unnamed_as_unknown(tree)

        rows = ([texts.get((section.pk, copy.pk)) for copy in self.copies] for section in sections)
        return [
            Passage(section, row, [wording(text) for text in row], trees, self.base)
            for section, row in zip(sections, rows, strict=True)
        ]

    def agreement(self) -> Agreement:
        return agreement((aligned(passage.wordings)[0] for passage in self._all_passages()), len(self.copies))

    def _all_passages(self) -> Iterator[Passage]:
        for part in self.parts():
            yield from self.passages(part)
