"""Signs of kinds that no model was trained on: hieratic, and sketches."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from django.core.files.base import ContentFile

from benchmarks.figures import Figure
from benchmarks.learning.reviewer import Curves, Reviewer, readings, work
from corpus.history import Act
from corpus.models import Page, Script
from mdc.geometry import Box, Facing, Layout
from mdc.tree import UNREAD_NOTE, Kind, Leaf
from recognition.insight import findings
from recognition.learning.jobs import catch_up
from recognition.learning.predictions import BLANK
from transcription.actions import machine
from transcription.actions.regions import new_region
from transcription.models import Glyph
from transcription.sign_list.actions import add_sign

STEPS = 2  # In which a page's first half is reviewed.
GIVEN = BLANK | {"typicality": 0, "model": ""}


def hieratic(data: Path, curves: Curves) -> Iterator[Figure]:
    """Each page is a project of its own, so it gains nothing from the others."""
    with (data / "hieratic" / "signs.csv").open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: (row["image"], int(row["line"]), int(row["position"])))
    tally = Counter[tuple[str, int]]()
    for image, own in groupby(rows, lambda row: row["image"]):
        reviewer, signs = Reviewer(Script.OTHER), list(own)
        ids = _boxed(reviewer.upload(data / "hieratic" / image), signs)
        truth = [(pk, sign["label"]) for pk, sign in zip(ids, signs, strict=True)]
        first, second = truth[: len(truth) // 2], dict(truth[len(truth) // 2 :])
        for code in dict.fromkeys(code for _, code in first):
            add_sign(reviewer.act, reviewer.project.pk, code)
        for step in range(STEPS):
            start, end = (len(first) * at // STEPS for at in (step, step + 1))
            reviewer.review(dict(first[start:end]))
            seen = {code for _, code in first[:end]}
            tally["pages", step] += 1
            tally["reviewed", step] += end
            tally["all", step] += len(second)
            tally["seen", step] += sum(code in seen for code in second.values())
            tally["right", step] += sum(code == second[pk] for pk, code in readings(second).items())
    curves["Hieratic, the mean of its pages"] = [(0, 100.0)] + [
        (tally["reviewed", step] // tally["pages", step], 100 - 100 * tally["right", step] / tally["all", step])
        for step in range(STEPS)
    ]
    right, seen_count = tally["right", STEPS - 1], tally["seen", STEPS - 1]
    yield Figure("hieratic: signs of second halves that were seen in the first", seen_count)
    yield Figure("hieratic: accuracy on those", 100 * right / seen_count, "%", at_least=85)


def _boxed(page: Page, signs: list[dict[str, str]]) -> list[int]:
    """A region for each line, with unnamed glyphs in the boxes given."""
    for _, own in groupby(signs, lambda sign: sign["line"]):
        line = list(own)
        boxes = [Box(*(int(sign[edge]) for edge in Box._fields)) for sign in line]
        text = tuple(Leaf(UNREAD_NOTE, Kind.NOTE, ref=ref) for ref in range(len(line)))
        layout = Layout.COLUMN if line[0]["direction"].startswith("v") else Layout.LINE
        reading = machine.Reading(Box.around(boxes), layout, Facing.RIGHT, text, boxes, [GIVEN] * len(line))
        machine.record_reading(Act(None), new_region(page, reading.box), reading)
    catch_up(page.project_id, [page.pk])
    work()
    return list(Glyph.objects.filter(region__page=page).order_by("pk").values_list("pk", flat=True))


def sketches(data: Path) -> Iterator[Figure]:
    reviewer, ranks = Reviewer(), []
    with ZipFile(data / "sketches" / "sketches.zip") as archive:
        for name in (name for name in archive.namelist() if not name.endswith("/")):
            picture = ContentFile(archive.read(name))
            finding = findings.search_by_picture(reviewer.project, reviewer.user, picture, "facsimile")
            work()
            finding.refresh_from_db()
            codes = [sign["code"] for sign in (finding.answer or {})["signs"]]
            ranks.append([*codes, code := PurePosixPath(name).parent.name].index(code))
    yield Figure("sketches: first among all shipped classes", 100 * ranks.count(0) / len(ranks), "%")
    yield Figure("sketches: among the first five", 100 * sum(rank < 5 for rank in ranks) / len(ranks), "%", at_least=90)
