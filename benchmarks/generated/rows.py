"""The rows that reading, correcting and verifying a text would leave, written in bulk.

Every text has been verified once, which makes exports their largest, and many have been reopened, which does the same
for the lists of work.
"""

import json
from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from functools import cache
from itertools import count
from random import Random
from typing import Any, NamedTuple
from uuid import uuid4

from django.core.management.color import no_style
from django.db import connection, models
from django.utils import timezone

from benchmarks.generated import MISREAD, SURE
from corpus import bulk
from corpus.history import Fields
from corpus.models import Action, Copy, Event, Page, Project, Section, User
from mdc.to_unicode import to_unicode
from mdc.tree import Kind, Leaf, Text, leaves, map_leaves, sign_codes
from mdc.writer import write
from transcription import feed, structure
from transcription.editing import leaf_fields
from transcription.evidence import Area, Reading
from transcription.models import Evidence, Glyph, Region, Revision, Status, Transcription

STATUSES = {Status.VERIFIED: 0.55, Status.SUBMITTED: 0.05, Status.IN_REVIEW: 0.4}  # Each page has one.
REVIEWED, OUTLINED, WRONG = 0.15, 0.02, 0.1  # Shares of the glyphs.
COLUMNS, WIDTH, HEIGHT, SIGN = 20, 110, 1000, 40  # The cells of a page, and a sign's height, in pixels.
OTHERS = "A1", "D21", "G17", "X1"


class Cell(NamedTuple):
    page: Page
    section: Section
    copy: Copy
    text: Text


@cache
def _prediction(kind: Kind, code: str, model: str, confidence: float) -> str:
    candidates = [
        {"code": code, "confidence": confidence},
        *({"code": other, "confidence": 0.0012} for other in OTHERS),
    ]
    read = {"kind": kind, "code": code, "confidence": confidence, "candidates": candidates}
    return json.dumps(read | {"typicality": 0.8123, "model": model})


class Rows:
    def __init__(self, project: Project, chance: Random) -> None:
        self._project, self._chance, self._people = project, chance, list(User.objects.values_list("pk", flat=True))
        self._waiting: dict[type[models.Model], list[Fields]] = defaultdict(list)
        self._ids: dict[type[models.Model], count[int]] = defaultdict(lambda: count(1_000))

    def add(self, cells: list[Cell], model: str) -> list[Reading]:
        """One page's. Returns their glyphs."""
        status = self._chance.choices(list(STATUSES), list(STATUSES.values()))[0]
        editor, verifier = self._chance.sample(self._people, 2)
        self._at = connection.ops.adapt_datetimefield_value(timezone.now() - timedelta(self._chance.uniform(1, 900)))
        steps = [self._action(by) for by in (None, editor, editor, verifier, editor)]
        glyphs = [
            g for at, cell in enumerate(cells) for g in self._text(cell, at, status, editor, verifier, steps, model)
        ]
        if len(self._waiting[Glyph]) > 50_000:
            self._flush()
        return glyphs

    def save(self) -> None:
        self._flush()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(self._waiting)):
                cursor.execute(statement)
        feed.publish(self._project.pk, Transcription.objects.values_list("pk", flat=True))

    def _text(
        self, cell: Cell, at: int, status: Status, editor: int, verifier: int, steps: list[int], model: str
    ) -> list[Reading]:
        pk, (read, cite, submit, verify, reopen) = next(self._ids[Transcription]), steps
        x, y, own = at % COLUMNS * WIDTH, at // COLUMNS * HEIGHT, {"id": pk, "transcription": pk}
        text = map_leaves(cell.text, lambda f: f if f.kind is Kind.SPACE else replace(f, ref=next(self._ids[Glyph])))
        placed = [
            (leaf, [x + 9, y + n % 25 * SIGN, x + 99, y + n % 25 * SIGN + 36])
            for n, leaf in enumerate(leaves(text))
            if leaf.ref
        ]
        tree, mdc = structure.dump(text), write(text)
        area = Area(pk, cell.page.pk, [x, y, x + WIDTH, y + HEIGHT], "column", "left", False)
        snapshots = {
            leaf.ref: {"region_id": pk, "box": box, "reviewed_by_id": None} | leaf_fields(leaf) for leaf, box in placed
        }
        found = {"mdc": mdc, "structure": tree, "glyphs": snapshots}
        self._event(read, "read", Region, pk, pk, {"mdc": "", "structure": [], "glyphs": {}}, found)
        self._event(cite, "cite", Transcription, pk, pk, {"section_id": None}, {"section_id": cell.section.pk})
        glyphs = [self._glyph(pk, leaf, box, editor, model) for leaf, box in placed]
        self._event(submit, "submit", Transcription, pk, pk, {"status": "in_review"}, {"status": "submitted"})
        self._event(verify, "verify", Transcription, pk, pk, {"status": "submitted"}, {"status": "verified"})
        if status is not Status.VERIFIED:
            self._event(reopen, "edit", Transcription, pk, pk, {"status": "verified"}, {"status": status})
        wording = {
            "attestation": "present" if text else self._chance.choice(["omitted", "lost", "elsewhere"]),
            "mdc": mdc, "signs": "-".join(sign_codes(text)),
            "transliteration": f"ḏd-mdw jn wsjr {cell.section.pk} ḥtp=f",
            "translation": f"Words spoken by {cell.section.pk}",
        }  # fmt: skip
        standing = {"status": status.value, "status_since": self._at, "published": pk}
        submitter = None if status is Status.IN_REVIEW else editor
        keys = {"id": pk, "section": cell.section.pk, "copy": cell.copy.pk, "structure": json.dumps(tree)}
        verified = {"number": 1, "unicode": to_unicode(text), "verified_by": verifier, "verified_at": self._at}
        edges = dict(zip(("x1", "y1", "x2", "y2"), area.box, strict=True))
        self._waiting[Transcription].append(keys | wording | standing | {"submitted_by": submitter})
        self._waiting[Region].append(own | edges | {"page": area.page, "layout": area.layout, "faces": area.faces})
        self._waiting[Evidence].append({"id": pk, "regions": json.dumps([area]), "glyphs": json.dumps(glyphs)})
        self._waiting[Revision].append(own | wording | verified | {"evidence": pk})
        return glyphs

    def _glyph(self, text_id: int, leaf: Leaf, box: list[int], editor: int, model: str) -> Reading:
        luck, (x1, y1, x2, y2) = self._chance.random(), box
        confidence = MISREAD if leaf.kind is Kind.SIGN and luck > 1 - WRONG else SURE
        said = _prediction(leaf.kind, leaf.code, model, confidence)
        reviewer = editor if luck < REVIEWED else None
        outline = [[[x1, y1], [x2, y1], [x2, y2]], [[x1, y2], [x1 + 9, y2], [x1, y2 - 9]]] if luck < OUTLINED else None
        self._waiting[Glyph].append({
            "id": leaf.ref, "transcription": text_id, "region": text_id, "kind": leaf.kind.value, "code": leaf.code,
            "box": str(box), "outline": outline and str(outline), "reviewed_by": reviewer, "typicality": luck,
            "marks": json.dumps(sorted(leaf.marks)), "modifiers": json.dumps(leaf.modifiers),
            "prediction": said, "first_prediction": said,
        })  # fmt: skip
        if reviewer:
            action = self._action(editor)
            self._event(
                action, "accept", Glyph, leaf.ref, text_id, {"reviewed_by_id": None}, {"reviewed_by_id": editor}
            )
            self._event(action, "edit", Transcription, text_id, text_id, {"version": 1}, {"version": 2})
        return Reading(
            leaf.ref, leaf.kind.value, leaf.code, sorted(leaf.marks), text_id, box, outline, reviewer, leaf.code,
            confidence, model, " ".join([leaf.code, *OTHERS]),
        )  # fmt: skip

    def _action(self, by: int | None) -> int:
        row = {"id": (pk := next(self._ids[Action])), "key": uuid4().hex, "actor": by, "at": self._at}
        self._waiting[Action].append(row)
        return pk

    def _event(self, action: int, verb: str, model: Any, pk: int | None, text_id: int, *sides: Fields) -> None:
        about = {"action": action, "verb": verb, "subject_type": model._meta.model_name, "subject_id": pk}
        before, after = map(json.dumps, sides)
        self._waiting[Event].append(about | {"transcription_id": text_id, "before": before, "after": after})

    def _flush(self) -> None:
        for model, rows in self._waiting.items():
            if rows:
                like = Action() if model is Action else model(project=self._project)
                bulk.insert(like, list(rows[0]), (list(row.values()) for row in rows))
                rows.clear()
