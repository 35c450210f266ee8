"""Whether reviewing some of a copyist's signs helps with the rest."""

import json
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from rapidfuzz.distance import Levenshtein

from benchmarks.figures import Figure
from benchmarks.learning import without_sethe
from benchmarks.learning.reviewer import Curves, Reviewer, readings, work
from corpus.actions.catalogue import Citation
from mdc.geometry import Box
from mdc.tree import Kind, leaves
from recognition.engine.contract import REPEATS
from recognition.library.actions import choose_model, fine_tune
from recognition.models import TrainedModel
from recognition.training.labelled import UNREAD_SIGN, known_leaves
from transcription import structure
from transcription.actions.citing import Citing, cite
from transcription.actions.glyphs import delete_glyph
from transcription.actions.regions import draw_region
from transcription.actions.workflow import submit, verify
from transcription.models import Glyph, Status, Transcription


@dataclass(frozen=True)
class Text:
    """A region as the machine first read it."""

    truth: list[str]
    glyphs: list[int]  # Its signs, in order.
    boxed: dict[int, str]  # The true codes of those that stand one for one in a true sign's place.


def sethe(data: Path, curves: Curves) -> Iterator[Figure]:
    reviewer = Reviewer()
    shutil.copytree(without_sethe.model(data), settings.MODELS_DIR / "without-sethe")
    choose_model(reviewer.act, reviewer.project, "facsimile", "without-sethe")
    train, test = (
        [_read(reviewer, path) for path in sorted((data / "handcopies" / part).glob("sethe-*.json"))]
        for part in ("train", "test")
    )
    others = [text for page in test for text in page]
    yield from _lesson("Sethe", reviewer, train, others, curves, share=0.02)
    yield from _fine_tuning(reviewer, [text for page in train for text in page], others)


def de_buck(data: Path, curves: Curves) -> Iterator[Figure]:
    reviewer = Reviewer()
    columns = _read(reviewer, data / "handcopies" / "unseen" / "debuck-III-307a.json")
    yield from _lesson("de Buck", reviewer, [columns[:1], columns[1:2]], columns[2:5], curves, count=1)


def _lesson(
    name: str, reviewer: Reviewer, steps: Sequence[Sequence[Text]], others: Sequence[Text], curves: Curves,
    share: float = 0, count: int = 0,
) -> Iterator[Figure]:  # fmt: skip
    """The target is half the misread signs, or `share` of the signs, or `count`."""
    taught = {code for step in steps for text in step for code in text.boxed.values()}
    counted = {pk: code for text in others for pk, code in text.boxed.items() if code in taught}

    def misread() -> int:
        return sum(code != counted[pk] for pk, code in readings(counted).items())

    before, reviewed = misread(), 0
    curve = curves[name] = [(0, _error_rate(others))]
    for step in steps:
        reviewer.review(truth := {pk: code for text in step for pk, code in text.boxed.items()})
        reviewed += len(truth)
        curve.append((reviewed, _error_rate(others)))
    yield Figure(f"{name}: signs reviewed", reviewed)
    yield Figure(f"{name}: other signs, well boxed and of a reviewed class", len(counted))
    yield Figure(f"{name}: of those, misread before", before)
    yield Figure(f"{name}: of those, misread after", misread(), at_most=max(before / 2, share * len(counted), count))
    yield Figure(f"{name}: whole sign error rate before", curve[0][1], "%")
    yield Figure(f"{name}: whole sign error rate after", curve[-1][1], "%")


def _fine_tuning(reviewer: Reviewer, reviewed: Sequence[Text], others: Sequence[Text]) -> Iterator[Figure]:
    for glyph in Glyph.objects.filter(pk__in=[pk for text in reviewed for pk in text.glyphs if pk not in text.boxed]):
        delete_glyph(reviewer.act, glyph, seen_version=glyph.version)
    for text in Transcription.objects.filter(project=reviewer.project, status=Status.IN_REVIEW).exclude(signs=""):
        cite(reviewer.act, text.project_id, [Citing(text.pk, text.version, Citation("PT1", f"col. {text.pk}", "W"))])
        for step in (submit, verify):
            text.refresh_from_db()
            step(reviewer.act, {text.pk: text.version})
    started, pk = time.perf_counter(), fine_tune(reviewer.act, reviewer.project, "facsimile", "Sethe")
    work()
    yield Figure("Sethe: fine-tuning on the reviewed pages", time.perf_counter() - started, "s")
    choose_model(reviewer.act, reviewer.project, "facsimile", TrainedModel.objects.get(pk=pk).address)
    work()
    yield Figure("Sethe: whole sign error rate with that model, on the same boxes", _error_rate(others), "%")


def _read(reviewer: Reviewer, path: Path) -> list[Text]:
    given = json.loads(path.read_bytes())
    page = reviewer.upload(path.with_name(given["image"]))
    ids = [draw_region(reviewer.act, page, Box(*region["box"])) for region in given["regions"]]
    work()
    return [_text(Transcription.objects.get(pk=pk), r["mdc"]) for pk, r in zip(ids, given["regions"], strict=True)]


def _text(transcription: Transcription, mdc: str) -> Text:
    known = [REPEATS.get(leaf.code, (leaf.code, 1)) for leaf in known_leaves(mdc) if leaf.kind is Kind.SIGN]
    truth = [code for code, times in known for _ in range(times)]
    text = structure.load(transcription.structure, transcription.glyphs.in_bulk())
    read = {leaf.ref or 0: leaf.code for leaf in leaves(text) if leaf.kind is Kind.SIGN}
    glyphs, boxed = list(read), dict[int, str]()
    runs = Levenshtein.opcodes(list(read.values()), truth).as_list()
    for index, (tag, start, end, true_start, true_end) in enumerate(runs):
        # A wrong sign beside a missing or an extra one is most likely two signs in one box, or half of one.
        beside = {run[0] for run in runs[max(index - 1, 0) : index + 2]}
        if tag == "equal" or (tag == "replace" and not beside & {"insert", "delete"}):
            boxed |= dict(zip(glyphs[start:end], truth[true_start:true_end], strict=True))
    return Text(truth, glyphs, {pk: code for pk, code in boxed.items() if code != UNREAD_SIGN})


def _error_rate(texts: Sequence[Text]) -> float:
    now = readings({pk: "" for text in texts for pk in text.glyphs})
    errors = sum(Levenshtein.distance([now[pk] for pk in text.glyphs], text.truth) for text in texts)
    return 100 * errors / sum(len(text.truth) for text in texts)
