"""Lays generated spells out on the pages of eight volumes."""

import hashlib
from collections.abc import Iterator
from itertools import count, groupby, islice
from operator import attrgetter
from pathlib import Path
from random import Random
from string import ascii_lowercase

from django.core.files.base import ContentFile
from django.db import connection, transaction
from PIL import Image

from benchmarks.generated import PAGES, TEXTS, volumes
from benchmarks.generated.looks import Looks
from benchmarks.generated.rows import Cell, Rows
from benchmarks.generated.wordings import Wordings
from corpus.actions.editions import IMPORT_PAGE, READ_PAGE
from corpus.importing import pixels_of
from corpus.models import Copy, Edition, Job, Page, Project, Section, Spell, Upload, Witness
from corpus.references import VOLUMES, natural_key
from scans.tiles import write_tiles

WITNESSES, NECROPOLISES = 200, 12
# The witnesses and sections of the first spells. The second is longer than any of de Buck's.
FIRST_SPELLS = {1: (20, 30), 2: (20, 300)}
LETTERS = [letter * times for times in (1, 2) for letter in ascii_lowercase]


def fill(data: Path, share: float) -> None:
    project, chance = Project.objects.get(), Random(0)
    with transaction.atomic():
        pages = _pages(project, data, round(PAGES * share))
        rows, looks = Rows(project, chance), Looks(project)
        cells = _cells(project, pages, round(TEXTS * share), Wordings(data, chance), chance)
        for page, on_it in groupby(islice(cells, round(TEXTS * share)), attrgetter("page")):
            looks.add(page, rows.add(list(on_it), looks.version))
        rows.save()
    with connection.cursor() as cursor:  # As the database itself does within minutes.
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


def _pages(project: Project, data: Path, total: int) -> list[Page]:
    """All of them share one picture, and one folder of tiles."""
    pages: list[Page] = []
    with Image.open(data / volumes.PLATE) as plate:
        for number, volume in enumerate(VOLUMES):
            leaves = range(len(range(number, total, len(VOLUMES))))
            content = volumes.pdf(plate, 300, len(leaves), shared=True)
            edition = Edition.objects.create(project=project, title="Coffin Texts", volume=volume)
            upload = Upload.objects.create(
                project=project, edition=edition, name=f"{volume}.pdf", file=ContentFile(content, "volume"),
                sha256=hashlib.sha256(content).hexdigest(), first_number=1,
            )  # fmt: skip
            same = {
                "project": project,
                "edition": edition,
                "upload": upload,
                "width": plate.width,
                "height": plate.height,
            }
            pages += Page.objects.bulk_create(Page(index=n, number=n + 1, **same) for n in leaves)
    write_tiles(pixels_of(pages[0]), pages[0].tiles_folder)
    for page in pages[1:]:
        page.tiles_folder.parent.mkdir(exist_ok=True)
        page.tiles_folder.symlink_to(pages[0].tiles_folder)
    Job.objects.bulk_create(
        Job(project=project, kind=kind, upload=page.upload, page=page, queue="bulk", state="done", attempt=1)
        for page in pages
        for kind in (IMPORT_PAGE, READ_PAGE)
    )
    return pages


def _cells(project: Project, pages: list[Page], total: int, wordings: Wordings, chance: Random) -> Iterator[Cell]:
    witnesses = Witness.objects.bulk_create(
        Witness(project=project, siglum=f"B{n}C", sort_key=natural_key(f"B{n}C"), necropolis=f"Site {n % NECROPOLISES}")
        for n in range(WITNESSES)
    )
    made, letters = 0, {page: iter(LETTERS) for page in pages}
    for number in count(1):
        breadth, length = FIRST_SPELLS.get(number) or (chance.randint(1, 11), chance.randint(4, 24))
        spell = Spell.objects.create(project=project, code=f"CT{number}", sort_key=natural_key(f"CT{number}"))
        copies = Copy.objects.bulk_create(
            Copy(project=project, spell=spell, witness=witness) for witness in chance.sample(witnesses, breadth)
        )
        for order in range(length):
            page = pages[min(made * len(pages) // total, len(pages) - 1)]
            reference = f"{page.edition.volume} {page.number:03} {next(letters[page])}"
            section = Section.objects.create(project=project, spell=spell, reference=reference, order=order)
            for copy, text in zip(copies, wordings.section(breadth), strict=True):
                if number in FIRST_SPELLS or chance.random() > 0.05:
                    made += 1
                    yield Cell(page, section, copy, text)
