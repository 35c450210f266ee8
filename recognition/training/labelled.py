"""A user's labelled signs, from a folder of crops or of annotated pages, and their split by page."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np

from mdc import signs
from mdc.geometry import Box, Facing
from mdc.parser import parse
from mdc.tree import Kind, Leaf, leaves
from recognition.engine.alignment import align
from recognition.engine.contract import INK_QUADRAT, NAME, Source, resized
from recognition.engine.ink import grey
from recognition.engine.model import INK_OF, Model
from recognition.engine.reader import Reader
from recognition.training import real
from recognition.training.photographs import unas
from recognition.training.synthetic.press import TrainingPage
from recognition.training.synthetic.sheet import Label
from scans.files import Pixels, open_document

IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".jp2", ".webp"}
CROP_FILL = 0.8  # A crop tells nothing of its sign's size: each is taken to be this many quadrats.
UNREAD_SIGN = "Ff999"  # A well-formed code that no sign has.
_NO_AREAS = np.zeros((1, 1), np.uint8)

Pages = dict[str, list[TrainingPage]]  # The pieces that were cut from each page, by its name.


class BadSet(ValueError):
    pass


def load(folder: Path, source: Source = Source.FACSIMILE) -> Pages:
    if source is Source.PHOTO and (folder / unas.FOLDER / unas.TABLE).is_file():
        return unas.by_page(folder / unas.FOLDER)
    if (folder / "handcopies").is_dir():
        return real.by_page(folder)
    pages: Pages = defaultdict(list)
    for name, piece in (_annotated if any(folder.glob("*.json")) else _crops)(folder, source):
        pages[name].append(piece)
    if not pages:
        raise BadSet(f"{folder} holds neither pages with a .json file each, nor folders of crops named by sign.")
    return dict(pages)


def split(pages: Pages, share: float, seed: int) -> tuple[Pages, Pages]:
    """Whole pages to learn from, and about `share` of them to hold back: those so named, if any are."""
    if len(pages) < 2:
        raise BadSet("The signs are all from one page. Testing needs pages that training has not seen.")
    held = [name for name in pages if name.endswith(real.HELD_BACK)]
    held = held or Random(seed).sample(sorted(pages), min(max(round(share * len(pages)), 1), len(pages) - 1))
    return {name: pieces for name, pieces in pages.items() if name not in held}, {name: pages[name] for name in held}


def pieces(pages: Pages) -> list[TrainingPage]:
    return [piece for own in pages.values() for piece in own]


def first_page(path: Path) -> Pixels:
    try:
        with open_document(path) as document:
            return document.page(0)
    except ValueError as error:
        raise BadSet(f"{path}: {error}") from error


def _crops(folder: Path, source: Source) -> Iterator[tuple[str, TrainingPage]]:
    """`G17/page12_003.png`: the folder names the sign, and the file's name up to its last `_` the page."""
    for path in sorted(folder.glob("[!.]*/[!.]*")):
        if path.suffix.lower() not in IMAGE_SUFFIXES:
            continue
        try:
            code = NAME if path.parent.name == NAME else signs.canonical(path.parent.name)
        except signs.UnknownSign as error:
            raise BadSet(f"{path.parent}: {error}") from error
        scan = grey(first_page(path))
        ink = INK_OF[source](scan, max(scan.shape))
        # Stone is never blank, so a photograph's crop is itself the sign's box.
        x, y, width, height = cv2.boundingRect((ink > 127 if source is Source.FACSIMILE else ink >= 0).view(np.uint8))
        if not width:
            raise BadSet(f"{path} is blank.")
        quadrat = max(width, height) / CROP_FILL
        label = Label(code, Box(x, y, x + width, y + height).scaled(1 / quadrat))
        yield (
            path.stem.rpartition("_")[0] or path.stem,
            TrainingPage(resized(ink, INK_QUADRAT / quadrat), [label], _NO_AREAS),
        )


def _annotated(folder: Path, source: Source) -> Iterator[tuple[str, TrainingPage]]:
    """Each region's known text is aligned to the shipped model's reading of it, which boxes its signs."""
    reader = Reader(Model.shipped(source))
    for path in sorted(folder.glob("*.json")):
        try:
            page = json.loads(path.read_bytes())
            regions = [
                (
                    Box(*(round(float(edge)) for edge in r["box"])),
                    known_leaves(r["mdc"]),
                    r.get("faces") and Facing(r["faces"]),
                )
                for r in page["regions"]
            ]
            image = first_page(path.with_name(page["image"]))
        except (ValueError, KeyError, TypeError, OverflowError) as error:
            raise BadSet(f"{path} is not an image's name with regions that have a box and mdc: {error}") from error
        for box, known, faces in regions:
            read = reader.read_region(image, box, faces=faces or None)
            x1, y1, x2, y2 = box.grown(read.quadrat).clipped(Box(0, 0, image.shape[1], image.shape[0])).rounded()
            labels = [
                Label(
                    NAME if leaf.kind is Kind.NAME else leaf.code,
                    glyph.box.moved(-x1, -y1).scaled(1 / read.quadrat), read.faces is Facing.RIGHT,
                )
                for leaf, glyph in zip(known, align(known, read.glyphs), strict=True)
                if glyph and leaf.kind in (Kind.SIGN, Kind.NAME) and leaf.code != UNREAD_SIGN
            ]  # fmt: skip
            ink = INK_OF[source](resized(grey(image[y1:y2, x1:x2]), INK_QUADRAT / read.quadrat), INK_QUADRAT)
            yield path.stem, TrainingPage(ink, labels, _NO_AREAS)


def known_leaves(mdc: str) -> list[Leaf]:
    """A bare `?` is a sign that nobody could read, and `NAME` the owner's name."""
    return list(leaves(parse(re.sub(r'(?<![\["\\])\?(?![\]"])', UNREAD_SIGN, mdc).replace(NAME, '"N"'))))
