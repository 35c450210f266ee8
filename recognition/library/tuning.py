"""Fine-tunes the model in use on a project's verified signs, and compares the two on pages that neither has seen."""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np

from corpus import jobs
from corpus.history import Fields
from corpus.importing import pixels_of
from corpus.models import Page
from recognition.engine.contract import Bytes
from recognition.engine.folders import ANY_SCRIPT, DETECTOR_FILE, SHIPPED
from recognition.engine.model import Model
from recognition.engine.nameless import Nameless
from recognition.learning import pages
from recognition.learning.glyphs import class_of
from recognition.library.verified import verified
from recognition.machine import Machine, machine_at
from recognition.models import TrainedModel
from recognition.training import methods
from recognition.training.fine_tuning import fine_tune
from recognition.training.specimens import Specimens, readings

HELD_OUT_SHARE, MOST_PAGES = 0.2, 150
CUTTING, TRAINING = 0.15, 0.8  # Shares of the job's progress.


def tune(model: TrainedModel, base_address: str, report: Callable[[float], None]) -> Fields:
    machine = machine_at(model.project, model.source, base_address)
    base, seen = machine.model, methods.pages_seen(machine.model.folder)
    parts = _split(model, seen)
    cut: dict[Page, list[tuple[str, Bytes]]] = {}
    for page in (*parts[0], *parts[1]):
        report(CUTTING * len(cut) / sum(map(len, parts)))
        cut[page] = list(_crops(model, page, machine))
    training, held_out = (_specimens([sign for page in part for sign in cut[page]]) for part in parts)
    # The model for other scripts is two networks joined. One of them is the shipped one, and that is trained.
    start = Nameless(SHIPPED) if base.folder == ANY_SCRIPT else base
    fine_tune(start, training, model.folder, lambda done: report(CUTTING + TRAINING * done))
    if (base.folder / DETECTOR_FILE).exists():
        shutil.copyfile(base.folder / DETECTOR_FILE, model.folder / DETECTOR_FILE)
    methods.note_source(model.folder, base.source)
    methods.note_pages_seen(model.folder, {*seen, *map(_name_of, parts[0])})
    before, after = (
        np.array(readings(one, training, held_out)) == held_out.codes for one in (base, Model(model.folder))
    )
    return {
        "base": base.version, "trained_on": len(training.codes), "pages": len(parts[1]), "signs": len(held_out.codes),
        "before": _figures(before.tolist(), held_out.codes), "after": _figures(after.tolist(), held_out.codes),
        "put_right": int((after & ~before).sum()), "put_wrong": int((before & ~after).sum()),
    }  # fmt: skip


def _split(model: TrainedModel, seen: Sequence[str]) -> tuple[list[Page], list[Page]]:
    ids = verified(model.project, model.source).values("region__page")
    own = list(Page.objects.filter(pk__in=ids).select_related("upload").order_by("pk"))
    Random(str(model.key)).shuffle(own)
    own = sorted(own, key=lambda page: _name_of(page) in seen)[:MOST_PAGES]
    held_out = [page for page in own[: max(round(HELD_OUT_SHARE * len(own)), 1)] if _name_of(page) not in seen]
    if not held_out or len(own) < 2:
        raise jobs.JobFailed("There is no verified page left to compare the two models on. Verify another first.")
    return own[len(held_out) :], held_out


def _name_of(page: Page) -> str:
    """The same in any project that has the file."""
    return f"{page.upload.sha256[:16]}-{page.index}"


def _crops(model: TrainedModel, page: Page, machine: Machine) -> Iterator[tuple[str, Bytes]]:
    rows = verified(model.project, model.source).filter(region__page=page).order_by("pk")
    signs = {
        machine.place(box or (), faces): class_of(kind, code)
        for kind, code, box, faces in rows.values_list("kind", "code", "box", "region__faces")
    }
    crops = machine.crops(pixels_of(page), list(signs), pages.scale_of(page, pages.places_on(page, machine)))
    return ((code, crops[place]) for place, code in signs.items())


def _specimens(signs: Sequence[tuple[str, Bytes]]) -> Specimens:
    return Specimens([code for code, _ in signs], np.stack([crop for _, crop in signs]))


def _figures(is_right: list[bool], codes: list[str]) -> dict[str, float]:
    counts, hits = Counter(codes), Counter(code for code, hit in zip(codes, is_right, strict=True) if hit)
    balanced = sum(hits[code] / count for code, count in counts.items()) / len(counts)
    return {"accuracy": sum(is_right) / len(codes), "balanced_accuracy": balanced}
