"""Draft, in review, submitted, verified. Each step takes many transcriptions, so that a page is one action."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from django.utils import timezone

from corpus.errors import NotAllowed, Refusal
from corpus.history import Act, action
from corpus.models import Member, Role, User
from corpus.sign_list import signs_of
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from transcription.actions.comments import comment
from transcription.editing import Edit
from transcription.evidence import traces_of
from transcription.models import Attestation, Evidence, Revision, Status, Transcription, Wording

Seen = Mapping[int, int]  # The version that the person saw, by transcription id.


@action
def submit(act: Act, seen: Seen, seen_of_machine: Seen | None = None) -> int:
    """It vouches for every sign, so this alone is stale after the machine's work. A text on no page has had none."""
    for edit in _edits(act, seen, Role.EDITOR, Status.DRAFT, Status.IN_REVIEW):
        if seen_of_machine and seen_of_machine[edit.transcription.pk] != edit.transcription.machine_version:
            raise edit.stale(f"The machine has read {edit.transcription} otherwise since you saw it.")
        _check_complete(edit.transcription)
        edit.save("submit", status=Status.SUBMITTED, submitted_by_id=act.by and act.by.pk)
    return len(seen)


@action
def verify(act: Act, seen: Seen) -> int:
    for edit in _edits(act, seen, Role.REVIEWER, Status.SUBMITTED):
        transcription = edit.transcription
        assert act.by is not None
        if not may_verify_own(transcription.project_id) and transcription.submitted_by == act.by:
            raise NotAllowed(f"You submitted {transcription}, so somebody else must verify it.")
        _check_complete(transcription)
        revision = publish(transcription, transcription, act.by, timezone.now())
        edit.save("verify", status=Status.VERIFIED, published_id=revision.pk)
    return len(seen)


@action
def send_back(act: Act, seen: Seen, reason: str) -> int:
    """The reason becomes a comment on each."""
    for edit in _edits(act, seen, Role.EDITOR, Status.SUBMITTED):
        comment(act, edit.transcription.pk, reason)
        edit.save("send_back", status=Status.IN_REVIEW)
    return len(seen)


@action
def withdraw(act: Act, seen: Seen) -> int:
    """Clients stop getting the text. Its revisions are kept."""
    for edit in _edits(act, seen, Role.REVIEWER, *Status):
        if edit.transcription.published_id is None:
            raise Refusal(f"No revision of {edit.transcription} is published.")
        edit.save("withdraw", status=Status.IN_REVIEW, submitted_by_id=None, published_id=None)
    return len(seen)


def may_verify_own(project_id: int) -> bool:
    return Member.objects.filter(project=project_id, is_active=True).count() == 1


def publish(transcription: Transcription, wording: Wording, by: User, at: datetime, **glosses: str) -> Revision:
    fields = {
        name: getattr(wording, name) for name in ("attestation", "mdc", "signs", "transliteration", "translation")
    }
    unicode = to_unicode(parse(wording.mdc), signs_of(transcription.project_id))
    # A gloss keeps the signs that were verified last.
    evidence_id = wording.evidence_id if isinstance(wording, Revision) else _freeze(transcription).pk
    return Revision.objects.create(
        project_id=transcription.project_id, transcription=transcription, number=transcription.revisions.count() + 1,
        unicode=unicode, evidence_id=evidence_id, verified_by=by, verified_at=at, **fields | glosses,
    )  # fmt: skip


def _freeze(transcription: Transcription) -> Evidence:
    traces = traces_of({transcription.pk: transcription.structure})[transcription.pk]
    return Evidence.objects.create(project_id=transcription.project_id, **traces._asdict())


def _edits(act: Act, seen: Seen, role: Role, *statuses: Status) -> Iterator[Edit]:
    for transcription_id in sorted(seen):  # Always locked in one order, so that two such actions cannot deadlock.
        edit = Edit(act, transcription_id, role, seen[transcription_id])
        if edit.transcription.status not in statuses:
            status = edit.transcription.get_status_display().lower()
            raise Refusal(f"This cannot be done to {edit.transcription}, whose status is “{status}”.")
        yield edit


def _check_complete(transcription: Transcription) -> None:
    if transcription.section_id is None or transcription.copy_id is None:
        raise Refusal("Give the text its section and its witness first.")
    if transcription.attestation == Attestation.PRESENT and not transcription.mdc:
        raise Refusal(f"{transcription} has no text. Type it, or mark it as omitted or lost.")
    if transcription.attestation == Attestation.OMITTED and transcription.signs:
        raise Refusal(f"{transcription} is marked as omitted, but has signs.")
