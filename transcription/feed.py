"""Keeps the change feed. Its entries follow from an action's events, so no way of changing a row can miss it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from corpus import bulk
from corpus.history import EventKind
from corpus.models import Action, Event
from transcription.models import Change, ChangeKind, Feed, Status, Transcription
from transcription.rows import KEYS, Row, Rows

# What a verified row is made of: each kind of subject, the way to it from a transcription, and its fields in the row.
SOURCES = {
    "transcription": ("pk", ["published_id", "section_id", "copy_id"]),
    "section": ("section", ["reference", "spell_id"]),
    "spell": ("section__spell", ["code"]),
    "copy": ("copy", ["label", "position", "witness_id"]),
    "witness": ("copy__witness", ["siglum", "support"]),
}
_OF_A_ROW = reduce(or_, (Q(subject_type=kind, after__has_any_keys=fields) for kind, (_, fields) in SOURCES.items()))
_NEW_ENTRY = Q(before__isnull=True) & ~Q(subject_type="transcription")  # No verified text is cited by it yet.


def follow(action: Action, kinds: Collection[EventKind], **_: Any) -> None:
    """The last thing that an action does, so that it never waits for another lock while it holds the feed's.

    Rows are read only once that lock is held. Of two actions that bear on one row, such as verifying it and renaming
    its witness, the later therefore sees both.
    """
    if all(kind.fields.isdisjoint(SOURCES.get(kind.subject_type, ("", []))[1]) for kind in kinds):
        return
    events = Event.objects.filter(_OF_A_ROW & ~_NEW_ENTRY, action=action).order_by()
    changed = defaultdict(list)
    for project_id, kind in events.values_list("project", "subject_type").distinct():
        changed[project_id].append(kind)
    for project_id in sorted(changed):
        _locked(project_id)
        texts, touched = Transcription.objects.filter(project=project_id), set()
        for kind in changed[project_id]:
            subjects = events.filter(subject_type=kind).values("subject_id")
            touched |= {*texts.filter(**{f"{SOURCES[kind][0]}__in": subjects}).values_list("pk", flat=True)}
        verified = {*events.filter(after__status=Status.VERIFIED).values_list("subject_id", flat=True)}
        publish(project_id, touched, verified)


def publish(project_id: int, texts: Iterable[int], verified: Collection[int] = ()) -> None:
    feed = _locked(project_id)
    for ids in bulk.batches(sorted(texts)):
        Change.objects.bulk_create(_changes(feed, ids, verified))
    feed.save(update_fields=["last"])


def _locked(project_id: int) -> Feed:
    return Feed.objects.select_for_update().get_or_create(project_id=project_id)[0]


def last_number(project_id: int) -> int:
    return Feed.objects.filter(project=project_id).values_list("last", flat=True).first() or 0


def _changes(feed: Feed, ids: list[int], verified: Collection[int]) -> Iterator[Change]:
    """One for each text whose row is not the one that clients were last given."""
    given, at = dict(_latest(ids).values_list("transcription", "row")), timezone.now()
    rows = {row["id"]: row for row in Rows().of(Transcription.objects.filter(pk__in=ids))}
    for pk in ids:
        old, new = given.get(pk), rows.get(pk)
        if old != new:
            feed.last += 1
            yield Change(
                project_id=feed.project_id, number=feed.last, at=at, transcription_id=pk, row=new,
                kind=_kind(old, new, is_verified=pk in verified), old_keys=old and _keys(old),
            )  # fmt: skip


def _latest(ids: list[int]) -> QuerySet[Change]:
    newest = Change.objects.filter(transcription__in=ids).values("transcription").annotate(newest=Max("pk"))
    return Change.objects.filter(pk__in=newest.values("newest"))


def _kind(old: Row | None, new: Row | None, *, is_verified: bool) -> ChangeKind:
    if new is None:
        return ChangeKind.WITHDRAWN
    if old is None or is_verified:
        return ChangeKind.VERIFIED
    return ChangeKind.AMENDED if _keys(old) == _keys(new) else ChangeKind.REKEYED


def _keys(row: Row) -> Row:
    return {name: row[name] for name in KEYS}
