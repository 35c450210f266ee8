"""Puts texts straight into a new project's tables."""

import json
from collections import defaultdict
from dataclasses import replace
from itertools import count
from typing import Any

from django.db import models
from django.test import Client

from benchmarks.exchange_corpus import insert
from corpus.actions import people
from corpus.history import Act
from corpus.models import Copy, Edition, Page, Project, Section, Spell, Upload, User, Witness
from corpus.references import natural_key
from mdc.tree import Text, leaves, map_leaves, sign_codes
from mdc.writer import write
from transcription import structure
from transcription.editing import leaf_fields
from transcription.models import Glyph, Region, Transcription

BATCH = 2_000
_IDS: dict[type[models.Model], "count[int]"] = defaultdict(lambda: count(1))
# As long as a real one, since the length of a row decides what reading it costs.
_CANDIDATES = [{"code": "G17", "confidence": 0.1234}] * 5
_PREDICTION = json.dumps(
    {"kind": "sign", "code": "G17", "confidence": 0.9, "candidates": _CANDIDATES, "model": "shipped"}
)


class Shelf:
    def __init__(self, name: str) -> None:
        user = User.objects.create_user(name)
        self.project = Project.objects.get(pk=people.create_project(Act(user), name))
        self.client = Client(headers={"host": "localhost"})
        self.client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        self._own = {"project_id": self.project.pk}
        edition = Edition.objects.create(**self._own, title=name)
        upload = Upload.objects.create(**self._own, edition=edition, name=name, sha256="0")
        self._page = Page.objects.create(**self._own, edition=edition, upload=upload, index=0, width=9000, height=9000)
        self._waiting: dict[type[models.Model], list[dict[str, Any]]] = {Transcription: [], Region: [], Glyph: []}

    def get(self, address: str, **query: Any) -> Any:
        response = self.client.get(address, query)
        assert response.status_code == 200, (address, response.status_code)
        return response

    def witness(self, siglum: str, necropolis: str = "") -> Witness:
        return Witness.objects.create(**self._own, siglum=siglum, sort_key=natural_key(siglum), necropolis=necropolis)

    def spell(self, code: str, witnesses: list[Witness], sections: int) -> tuple[list[Section], list[Copy]]:
        spell = Spell.objects.create(**self._own, code=code, sort_key=natural_key(code))
        rows = [Section(**self._own, spell=spell, reference=f"{code} § {n + 1}", order=n) for n in range(sections)]
        copies = [Copy(**self._own, spell=spell, witness=witness) for witness in witnesses]
        return Section.objects.bulk_create(rows), Copy.objects.bulk_create(copies)

    def add(self, section: Section, copy: Copy, text: Text, **fields: str) -> None:
        pk = next(_IDS[Transcription])
        ids = self._own | {"id": pk, "transcription_id": pk}
        text = map_leaves(text, lambda leaf: replace(leaf, ref=next(_IDS[Glyph])))
        for index, leaf in enumerate(leaves(text)):
            read = leaf_fields(leaf) | {"marks": json.dumps(sorted(leaf.marks)), "modifiers": "[]"}
            found = {"box": f"[0, {index * 50}, 60, {index * 50 + 45}]", "typicality": (leaf.ref or 0) % 97 / 97}
            predictions = {"prediction": _PREDICTION, "first_prediction": _PREDICTION}
            self._waiting[Glyph].append(ids | {"id": leaf.ref, "region_id": pk} | read | found | predictions)
        self._waiting[Region].append(ids | {"page_id": self._page.pk, "x1": 0, "y1": 0, "x2": 60, "y2": 9000})
        wording = {
            "mdc": write(text),
            "signs": "-".join(sign_codes(text)),
            "structure": json.dumps(structure.dump(text)),
        }
        self._waiting[Transcription].append(ids | wording | fields | {"section_id": section.pk, "copy_id": copy.pk})
        if pk % BATCH == 0:
            self.save()

    def save(self) -> None:
        for model, rows in self._waiting.items():
            insert(model, rows)
            rows.clear()
