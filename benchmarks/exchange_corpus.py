"""Fills an empty Medu with verified texts: `python -m benchmarks.exchange_corpus DATA TEXTS`.

The wordings are lines of real JSesh files, with their marks and cartouches. Each section's witnesses vary one line at
random. Boxes and predictions are made up, and one text in ten has outlines.
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, product
from pathlib import Path
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone

from benchmarks.installation import set_up
from mdc import jsesh
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from mdc.tree import Kind, Text, leaves, map_leaves, sign_codes
from mdc.writer import write

TOKEN = "benchmark"  # noqa: S105
WITNESSES, SECTIONS_ON_PAGE, PAGES_IN_SPELL = 8, 4, 3
FILES_READ = 30
# What real files seldom hold. The first section of every spell has it, and witnesses that lack the section.
RARITIES = (
    '|[2]-$r-[[-[?-A1-//-"N"-?]-]]-$b-[&-X1-&]-[{-"sic"-X1-}]-["-D21-"]-[\'-.-G1\\R90-\']-<S-W22VARA->-'
    "#b-[[-I10&D46-]]-#e-A1:B1#12-X1^^^G43&&&X1-D36##D58-Q3:[[*X1*]]"
)


def wordings(data: Path, chance: random.Random) -> list[list[Text]]:
    """For each line of about 15 signs, the forms that it takes in its witnesses."""
    files = sorted((data / "texts" / "jsesh").glob("*.gly"), key=lambda path: path.stat().st_size)
    documents = [jsesh.read(path.read_text(errors="replace")) for path in files[10 : 10 + FILES_READ]]
    lines = [line.text[: chance.randint(8, 14)] for document in documents for line in document.lines]

    def varied(text: Text) -> Text:
        def vary(leaf: Any) -> Any:
            luck = chance.random() if leaf.kind is Kind.SIGN else 1
            return None if luck < 0.03 else replace(leaf, code="G17") if luck < 0.07 else leaf

        return map_leaves(text, vary) or text

    return [[line, *(varied(line) for _ in range(3))] for line in lines if len(sign_codes(line)) > 5]


def worded(text: Text, attestation: str = "present") -> tuple[Text, dict[str, str], str]:
    return text, {"attestation": attestation, "mdc": write(text), "signs": "-".join(sign_codes(text))}, to_unicode(text)


def insert(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """Many times quicker than making a model's instance for each row."""
    fields = model._meta.concrete_fields
    defaults = [(field.attname, field.get_db_prep_save(field.get_default(), connection)) for field in fields]
    names, places = ",".join(f'"{field.column}"' for field in fields), ",".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({places})",  # noqa: S608
            [[row.get(name, default) for name, default in defaults] for row in rows],
        )


def fill(data: Path, total: int) -> None:
    from corpus.actions import people
    from corpus.history import Act
    from corpus.models import Copy, Edition, Page, Project, Section, Spell, Upload, User, Witness
    from corpus.references import natural_key
    from transcription import structure
    from transcription.evidence import Area, Reading
    from transcription.models import Evidence, Glyph, Region, Revision, Transcription

    chance, user = random.Random(0), User.objects.create_user("benchmark")
    project = Project.objects.get(pk=people.create_project(Act(user), "Benchmark"))
    people.create_token(Act(user), project, "benchmark", TOKEN, days=1, can_write=True)
    own, now = {"project_id": project.pk}, timezone.now().strftime("%Y-%m-%d %H:%M:%S")
    edition = Edition.objects.create(**own, title="Coffin Texts", volume="III")
    upload = Upload.objects.create(**own, edition=edition, name="volume.pdf", sha256="0")
    about = own | {"necropolis": "Deir el-Bersha", "dating": "Senusret I"}
    witnesses = [Witness.objects.create(**about, siglum=f"B{n}C", sort_key=natural_key(f"B{n}C")) for n in range(200)]
    pool = [list(map(worded, forms)) for forms in wordings(data, chance)]
    rare = [
        worded(parse(RARITIES)),
        worded(parse("A1")),
        *(worded((), why) for why in ("omitted", "lost", "elsewhere")),
    ]

    def cells() -> Iterator[tuple[Page, Section, Copy, list[int], Any]]:
        numbers = count(1)
        for code in (f"CT{number}" for number in count(1)):
            spell = Spell.objects.create(**own, code=code, sort_key=natural_key(code))
            chosen = chance.sample(witnesses, WITNESSES)
            copies = [Copy.objects.create(**own, spell=spell, witness=each, position="lid") for each in chosen]
            for n in islice(numbers, PAGES_IN_SPELL):
                page = Page.objects.create(
                    **own, edition=edition, upload=upload, index=n, number=n, width=4000, height=9000
                )
                for row in range(SECTIONS_ON_PAGE):
                    reference, order = f"III {n:03} {'abcd'[row]}", n * SECTIONS_ON_PAGE + row
                    section = Section.objects.create(**own, spell=spell, reference=reference, order=order)
                    forms = rare if (n % PAGES_IN_SPELL, row) == (1, 0) else chance.choice(pool)
                    for column, copy in enumerate(copies):
                        box = [column * 400, row * 2000, column * 400 + 300, row * 2000 + 1900]
                        yield page, section, copy, box, chance.choice(forms)

    tables: dict[type[models.Model], list[dict[str, Any]]] = {
        model: [] for model in (Transcription, Region, Glyph, Evidence, Revision)
    }
    glyph_ids = count(1)
    for pk, (page, section, copy, box, (text, wording, unicode)) in enumerate(islice(cells(), total), 1):
        text = map_leaves(text, lambda leaf: leaf if leaf.kind is Kind.SPACE else replace(leaf, ref=next(glyph_ids)))
        readings, ids = [], own | {"id": pk, "transcription_id": pk}
        for index, leaf in enumerate(leaf for leaf in leaves(text) if leaf.ref):
            x, y = box[0] + 20, box[1] + 50 * index
            ring = [[x + dx, y + dy] for dx, dy in product(range(0, 100, 10), (0, 40))]
            glyph = Reading(
                leaf.ref, leaf.kind.value, leaf.code, sorted(leaf.marks), pk, [x, y, x + 100, y + 45],
                None if pk % 10 else [ring[::2] + ring[::-2], ring[:3]], user.pk,
                leaf.code, 0.9731, "shipped", "A1 B1 D21 N35 X1",
            )  # fmt: skip
            readings.append(glyph)
            columns = {"id": glyph.id, "region_id": pk, "kind": glyph.kind, "code": glyph.code}
            shapes = {"box": json.dumps(glyph.box), "outline": glyph.outline and json.dumps(glyph.outline)}
            tables[Glyph].append(ids | columns | shapes | {"reviewed_by_id": user.pk})
        wording = wording | {"transliteration": "ḏd-mdw jn wsjr =f", "translation": "Words spoken by Osiris, his"}
        keys = {"section_id": section.pk, "copy_id": copy.pk, "structure": json.dumps(structure.dump(text))}
        area = Area(pk, page.pk, box, "column", "right", False)
        tables[Transcription].append(ids | wording | keys | {"status": "verified", "published_id": pk})
        tables[Region].append(ids | dict(zip(("x1", "y1", "x2", "y2"), box, strict=True)) | {"page_id": page.pk})
        tables[Evidence].append(ids | {"regions": json.dumps([area]), "glyphs": json.dumps(readings)})
        verified = {"number": 1, "unicode": unicode, "verified_by_id": user.pk, "verified_at": now, "evidence_id": pk}
        tables[Revision].append(ids | wording | verified)
        if pk % 2_000 == 0 or pk == total:
            for model, rows in tables.items():
                insert(model, rows)
                rows.clear()
    print(next(glyph_ids) - 1)


if __name__ == "__main__":
    set_up()
    with transaction.atomic():
        fill(Path(sys.argv[1]), int(sys.argv[2]))
