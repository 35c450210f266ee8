"""Texts gathered into files: one for each spell, or one for each page."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from tempfile import TemporaryFile
from typing import NamedTuple
from urllib.parse import quote

from corpus.models import Page
from exports.source import Source, Text
from transcription.evidence import Area, Reading

LOOSE_TEXTS_IN_A_FILE = 1_000  # Of those that belong to no spell, which may be a whole corpus.

# What some system forbids in a file's name, and the marks that `file_name` itself uses.
_UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|%_]|^[. ]|[. ]$')


class Spell(NamedTuple):
    name: str  # For its file.
    title: str
    texts: list[Text]


class Placed(NamedTuple):
    """One region of a text, with the glyphs that stand in it."""

    text: Text
    region: Area
    glyphs: list[Reading]


def file_name(*parts: str) -> str:
    """Safe on any system, and different for different parts."""
    return "_".join(_UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", part) for part in parts if part)


def image_name(page: Page) -> str:
    return f"{page_name(page)}.jpg"


def page_name(page: Page) -> str:
    """By its id, so that files exported on different days belong together even if the page is renumbered."""
    return f"page-{page.pk}"


def page_label(page: Page) -> str:
    return f"{page.edition}, {page}" if page.number is None else f"{page.edition}, p. {page.number}"


def link(address: str, name: str) -> str:
    return f"{address}/{quote(name)}"


def by_spell(source: Source) -> Iterator[Spell]:
    for code, texts in groupby(source.texts(), lambda text: text.row["spell"]):
        if code is not None:
            yield Spell(file_name(code), code, list(texts))
        else:
            for number, part in enumerate(_whole_sections(texts), 1):
                yield Spell(f"_other-{number}", f"Texts of no spell, part {number}", part)


def _whole_sections(texts: Iterator[Text]) -> Iterator[list[Text]]:
    part: list[Text] = []
    for _, section in groupby(texts, lambda text: text.row["code_text"] or text.row["id"]):
        if len(part) >= LOOSE_TEXTS_IN_A_FILE:
            yield part
            part = []
        part += section
    yield part


def on_pages(source: Source, texts: Iterable[Text]) -> list[tuple[Page, list[Placed]]]:
    """A few texts, page by page."""
    placed: dict[int, list[Placed]] = defaultdict(list)
    for text in texts:
        for region, glyphs in text.by_region():
            placed[region.page].append(Placed(text, region, glyphs))
    return [(page, placed[pk]) for pk, page in source.pages.items() if pk in placed]


def by_page(source: Source) -> Iterator[tuple[Page, list[Placed]]]:
    """All the texts, page by page. They come spell by spell, so they wait on disk until every page is complete."""
    starts: dict[int, list[int]] = defaultdict(list)
    with TemporaryFile() as waiting:
        for text in source.texts():
            for page_id in {region.page for region in text.regions}:
                starts[page_id].append(waiting.tell())
            waiting.write(json.dumps(text).encode() + b"\n")
        for page in source.pages.values():
            placed = []
            for start in starts.get(page.pk, ()):
                waiting.seek(start)
                row, regions, glyphs = json.loads(waiting.readline())
                text = Text(row, [Area(*region) for region in regions], [Reading(*glyph) for glyph in glyphs])
                placed += [Placed(text, region, held) for region, held in text.by_region() if region.page == page.pk]
            if placed:
                yield page, placed
