"""The engine as one project uses it. Only workers import this."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from corpus import jobs
from corpus.models import Project
from mdc.geometry import Box, Facing
from recognition.engine import results
from recognition.engine.contract import Bytes
from recognition.engine.folders import ANY_SCRIPT, FACSIMILE, shipped_folder
from recognition.engine.model import Model
from recognition.engine.nameless import Nameless
from recognition.engine.reader import Reader
from recognition.learning.glyphs import Place
from recognition.library import shelf
from scans.files import Pixels

FEW = 4  # Signs, too few to tell a page's scale by.


@dataclass(frozen=True)
class Machine:
    """In an Egyptian project its three readers are one."""

    finder: Reader  # Finds a page's regions, with their signs.
    boxer: Reader  # Finds the signs of a region that is given.
    namer: Reader
    is_egyptian: bool

    @property
    def model(self) -> Model:
        return self.namer.model

    def place(self, box: Sequence[float], faces: str) -> Place:
        """Only Egyptian signs are known to turn with the writing."""
        x1, y1, x2, y2 = Box(*box).rounded()
        return Place((x1, y1, x2, y2), self.is_egyptian and faces == Facing.RIGHT)

    def name(self, pixels: Pixels, places: Sequence[Place], quadrat: float) -> dict[Place, results.Glyph]:
        return {
            place: glyph
            for side, boxes, faces in _by_facing(places)
            for place, glyph in zip(side, self.namer.name_boxes(pixels, boxes, quadrat, faces), strict=True)
        }

    def crops(self, pixels: Pixels, places: Sequence[Place], quadrat: float) -> dict[Place, Bytes]:
        return {
            place: crop
            for side, boxes, faces in _by_facing(places)
            for place, crop in zip(side, self.namer.crops(pixels, boxes, quadrat, faces), strict=True)
        }


def machine_of(project: Project, source: str) -> Machine:
    return machine_at(project, source, shelf.address_in_use(project, source))


def machine_at(project: Project, source: str, address: str) -> Machine:
    namer = _reader(shelf.folder_at(project, source, address), Model if address or project.is_egyptian else Nameless)
    if not namer.model.exists():
        raise jobs.JobFailed(f"The project's model, {address}, is no longer installed. A lead can choose another.")
    if project.is_egyptian:
        return Machine(namer, namer, namer, is_egyptian=True)
    # The detector passes over much that is no hieroglyph, so in ink each blot is taken for a sign.
    finder = _reader(shipped_folder(source), Model)
    return Machine(finder, _reader(ANY_SCRIPT, Nameless) if source == FACSIMILE else finder, namer, is_egyptian=False)


def quadrat_of(places: Sequence[Place]) -> float:
    """The larger signs of a page are about a quadrat long."""
    sizes = sorted(max(x2 - x1, y2 - y1) for (x1, y1, x2, y2), _ in places)
    return max(sizes[len(sizes) * 4 // 5], 10)


def warm_up() -> None:
    """So that the first region that anybody draws is read as quickly as the rest."""
    _reader(shipped_folder(FACSIMILE), Model).read_region(np.full((99, 99), 255, np.uint8), Box(0, 0, 99, 99))


@lru_cache(maxsize=6)
def _reader(folder: Path, kind: type[Model]) -> Reader:
    cv2.setNumThreads(1)  # Workers run side by side, one to a core.
    gc.freeze()  # Or each full collection, of which a page causes several, would walk all the libraries' objects.
    return Reader(kind(folder))


def _by_facing(places: Sequence[Place]) -> Iterator[tuple[list[Place], list[Box], Facing]]:
    for faces in Facing:
        if side := [place for place in places if place.is_mirrored == (faces is Facing.RIGHT)]:
            yield side, [Box(*place.box) for place in side], faces
