"""A transcription, its regions on pages, its glyphs, and its verified revisions."""

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from corpus.models import Copy, Page, Section, User
from corpus.models.constraints import one_of
from corpus.models.people import InProject
from mdc.geometry import Box, Facing, Layout
from mdc.tree import Kind, Leaf, Mark

GLYPH_KINDS = [kind.value for kind in Kind if kind is not Kind.SPACE]
PICTURED = Q(kind="sign", box__isnull=False, is_deleted=False)
LINE_NUMBERS = Q(kind="line_number", is_deleted=False)
REVIEWED = Q(kind="sign", reviewed_by__isnull=False, is_deleted=False)
UNREVIEWED = Q(kind="sign", reviewed_by__isnull=True, is_rejected=False, is_deleted=False)


class Status(models.TextChoices):
    DRAFT = "draft"  # Nobody has touched the machine's reading.
    IN_REVIEW = "in_review", "In review"
    SUBMITTED = "submitted"
    VERIFIED = "verified"


class Attestation(models.TextChoices):
    PRESENT = "present"
    OMITTED = "omitted"
    LOST = "lost"
    ELSEWHERE = "elsewhere", "Given elsewhere"


class Wording(InProject):
    """What a transcription says, and what a revision freezes."""

    attestation = models.CharField(max_length=10, choices=Attestation, default=Attestation.PRESENT)
    mdc = models.TextField(blank=True)
    signs = models.TextField(blank=True, help_text="The codes in reading order, joined by hyphens.")
    transliteration = models.TextField(blank=True)
    translation = models.TextField(blank=True)

    class Meta:
        abstract = True


class Transcription(Wording):
    """One copy's text of one section. `mdc` and `signs` are caches of `structure` and the glyphs."""

    section = models.ForeignKey(Section, models.PROTECT, null=True, blank=True, related_name="transcriptions")
    copy = models.ForeignKey(Copy, models.PROTECT, null=True, blank=True, related_name="transcriptions")
    structure = models.JSONField(default=list, blank=True, help_text="The MdC tree, with glyphs' ids as its leaves.")
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    version = models.PositiveIntegerField(default=1, help_text="Raised by each write of a person's.")
    machine_version = models.PositiveIntegerField(default=0, help_text="Raised when the machine rewords the text.")
    # It stays set when the text is sent back, which puts it in that person's queue.
    submitted_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    published = models.OneToOneField(
        "Revision", models.PROTECT, null=True, blank=True, related_name="+", help_text="The revision that clients get."
    )
    is_deleted = models.BooleanField(default=False)
    status_since = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(name="texts_by_age", fields=["project", "status_since"]),)
        constraints = (
            models.UniqueConstraint(
                name="one_text_per_cell", fields=["section", "copy"], condition=Q(is_deleted=False)
            ),
            one_of("transcription_status", "status", Status),
            one_of("transcription_attestation", "attestation", Attestation),
            models.CheckConstraint(
                name="verified_is_published", condition=~Q(status="verified", published__isnull=True)
            ),
            models.CheckConstraint(
                name="submitted_by_someone", condition=~Q(status="submitted", submitted_by__isnull=True)
            ),
            models.CheckConstraint(
                name="published_is_cited",
                condition=Q(published__isnull=True) | Q(section__isnull=False, copy__isnull=False, is_deleted=False),
            ),
        )

    def __str__(self) -> str:
        return " ".join(str(part) for part in (self.section, self.copy) if part) or "a region with no citation"

    @property
    def transcription_id(self) -> int:
        """The transcription in whose history this row's events stand, as for regions and glyphs."""
        return self.pk


class Evidence(InProject):
    """A text's regions and glyphs as they were verified; `transcription.evidence` gives their form."""

    regions = models.JSONField()
    glyphs = models.JSONField()


class Revision(Wording):
    """The text as it was verified. The database refuses to alter or delete it."""

    transcription = models.ForeignKey(Transcription, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    unicode = models.TextField(blank=True)
    verified_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    verified_at = models.DateTimeField()
    evidence = models.ForeignKey(Evidence, models.PROTECT, null=True, blank=True, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(name="one_revision", fields=["transcription", "number"]),)

    def __str__(self) -> str:
        return f"Revision {self.number}"


class Region(InProject):
    transcription = models.ForeignKey(Transcription, models.PROTECT, related_name="regions")
    page = models.ForeignKey(Page, models.PROTECT, related_name="regions")
    order = models.PositiveIntegerField(default=0, help_text="Within its transcription.")
    x1, y1 = models.PositiveIntegerField(), models.PositiveIntegerField()
    x2, y2 = models.PositiveIntegerField(), models.PositiveIntegerField()
    # Blank until a person or the machine has said.
    layout = models.CharField(max_length=6, blank=True, choices=[(layout.value, layout.value) for layout in Layout])
    faces = models.CharField(max_length=5, blank=True, choices=[(facing.value, facing.value) for facing in Facing])
    retrograde = models.BooleanField(default=False, help_text="The text runs the way that its signs face.")
    is_deleted = models.BooleanField(default=False)

    class Meta:
        ordering = ("order", "id")
        constraints = (models.CheckConstraint(name="region_has_area", condition=Q(x2__gt=F("x1"), y2__gt=F("y1"))),)

    def __str__(self) -> str:
        return f"Region {self.pk}"

    @property
    def box(self) -> Box:
        return Box(self.x1, self.y1, self.x2, self.y2)


class Glyph(InProject):
    transcription = models.ForeignKey(Transcription, models.PROTECT, related_name="glyphs")
    region = models.ForeignKey(Region, models.PROTECT, null=True, blank=True, related_name="glyphs")
    box = models.JSONField(null=True, blank=True, help_text="x1, y1, x2, y2 on its region's page; none if typed.")
    outline = models.JSONField(null=True, blank=True, help_text="The sign's shape: polygons of [x, y] on the page.")
    kind = models.CharField(max_length=12, choices=[(kind, kind) for kind in GLYPH_KINDS])
    code = models.TextField(blank=True, help_text="A sign's code, or the words of a note or line number.")
    marks = models.JSONField(default=list, blank=True)
    modifiers = models.JSONField(default=list, blank=True)
    reviewed_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    version = models.PositiveIntegerField(default=1)
    is_deleted = models.BooleanField(default=False)
    # The machine's word, kept apart from the reading: kind, code, confidence, typicality, candidates, model.
    prediction = models.JSONField(null=True, blank=True)
    first_prediction = models.JSONField(null=True, blank=True)
    typicality = models.FloatField(null=True, blank=True, help_text="The prediction's, to sort by.")
    is_rejected = models.BooleanField(default=False, help_text="Picked out as wrong, and not yet put right.")
    footnote = models.JSONField(null=True, blank=True, help_text="For a footnote mark: the footnote's box and text.")

    class Meta:
        indexes = (
            models.Index(name="unreviewed_signs", fields=["project", "code", "typicality"], condition=UNREVIEWED),
            # Counting by code reads this alone. SQLite would go to the table for any column of the condition left out.
            models.Index(
                name="waiting_signs",
                fields=["project", "code", "transcription", "kind", "reviewed_by", "is_rejected", "is_deleted", "box"],
                condition=UNREVIEWED & Q(box__isnull=False),
            ),
            models.Index(name="reviewed_signs", fields=["project", "code", "id"], condition=REVIEWED),
            # SQLite checks a bound `kind` again in each row, unless the index has it.
            models.Index(
                name="pictured_signs", fields=["project", "code", "transcription", "kind"], condition=PICTURED
            ),
            models.Index(name="line_numbers", fields=["project", "code"], condition=LINE_NUMBERS),
        )
        constraints = (
            models.CheckConstraint(name="glyph_kind", condition=Q(kind__in=GLYPH_KINDS)),
            models.CheckConstraint(name="sign_has_code", condition=~Q(kind="sign", code="")),
            models.CheckConstraint(name="box_is_in_region", condition=Q(box__isnull=True) | Q(region__isnull=False)),
        )

    def __str__(self) -> str:
        return self.code

    @property
    def leaf(self) -> Leaf:
        return Leaf(self.code, Kind(self.kind), frozenset(map(Mark, self.marks)), tuple(self.modifiers), ref=self.pk)
