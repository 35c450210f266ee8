"""The study screens, from request to finished answer, on 1.5 million generated signs."""

import statistics
import time
from collections.abc import Iterator
from importlib import import_module
from itertools import count
from pathlib import Path
from random import Random

from django.db import transaction

from benchmarks.collation import witnesses
from benchmarks.collation.shelf import Shelf
from benchmarks.figures import Figure
from mdc.tree import LACUNA_CODE, Join, Kind, Leaf, Mark, Node, Text, group, marked
from study.synopsis import Synopsis
from transcription.models import Glyph, Transcription

TEXTS, WITNESSES, NECROPOLISES, REPEATS = 100_000, 200, 12, 5
COPIES, SECTIONS, LONGEST_SECTION = 20, 30, 17  # Of the first spell. The second has ten times the sections.
LIMIT = 300  # Milliseconds.


def _set(codes: list[str], chance: Random) -> Text:
    """In quadrats, which mostly follow from the signs, with now and then a lacuna, red ink or a line number."""
    quadrats: list[Node] = []
    for code in codes:
        if quadrats and sum(code.encode()) % 3 == 0 and chance.random() < 0.95:
            before = quadrats.pop()
            quadrats.append(group(Join.STACK if isinstance(before, Leaf) else Join.ROW, [before, Leaf(code)]))
        else:
            quadrats.append(Leaf(code))
    place, luck = chance.randrange(len(quadrats)), chance.random()
    if luck < 0.1:
        quadrats[place] = Leaf(LACUNA_CODE, Kind.LACUNA)
    elif luck < 0.2:
        quadrats[place] = marked(quadrats[place], Mark.RED)
    elif luck < 0.4:
        quadrats.insert(place, Leaf(str(chance.randrange(1, 600)), Kind.LINE_NUMBER))
    return tuple(quadrats)


@transaction.atomic
def fill(data: Path) -> Shelf:
    chance, shelf = Random(0), Shelf("Generated")
    sentences = [[code for code in codes if code[:2] != "U1" or len(code) < 5] for codes in witnesses.sentences(data)]
    stock = [code for sentence in sentences for code in sentence]
    coffins = [shelf.witness(f"B{n}C", f"Necropolis {n % NECROPOLISES}") for n in range(WITNESSES)]
    made = 0
    for number in count(1):
        size = {1: (COPIES, SECTIONS), 2: (COPIES, SECTIONS * 10)}.get(number) or (
            chance.randint(1, 11),
            chance.randint(4, 24),
        )
        sections, copies = shelf.spell(f"CT{number}", chance.sample(coffins, size[0]), size[1])
        for section in sections:
            original = (chance.choice(sentences) + chance.choice(sentences))[
                : chance.randint(LONGEST_SECTION - 4, LONGEST_SECTION)
            ]
            gloss = {
                "transliteration": f"ḏd-mdw jn wsjr {section.pk} ḥtp=f",
                "translation": f"Words spoken by {section.pk}",
            }
            for copy, signs in zip(copies, witnesses.tradition(original, len(copies), stock, chance), strict=True):
                shelf.add(section, copy, _set([sign.code for sign in signs], chance), **gloss)
        if (made := made + len(sections) * len(copies)) >= TEXTS:
            break
    shelf.save()
    return shelf


def requests(shelf: Shelf) -> Iterator[tuple[str, str, dict[str, str], int | None]]:
    """What is asked, its address and query, and its limit."""
    project, api = f"/projects/{shelf.project.pk}", f"/api/v1/projects/{shelf.project.pk}"
    spell, longest = shelf.project.spell_set.all()[:2]
    text = Transcription.objects.filter(section__spell=spell).earliest("id")
    assert len(Synopsis(spell).parts()) == 1
    about = f"{SECTIONS} sections in {COPIES} witnesses"
    yield f"synopsis of {about}", f"/spells/{spell.pk}/", {}, LIMIT
    yield "the same through the API", f"/api/v1/spells/{spell.pk}/collation/", {"text": "working"}, LIMIT
    yield f"agreement of {about}", f"/spells/{spell.pk}/agreement/", {}, LIMIT
    yield f"synopsis of {SECTIONS * 10} sections, a part", f"/spells/{longest.pk}/", {}, LIMIT
    yield f"agreement of {SECTIONS * 10} sections", f"/spells/{longest.pk}/agreement/", {}, None
    yield f"a text's {COPIES - 1} parallels", f"/api/v1/drafts/{text.pk}/parallels/", {}, LIMIT
    yield "the list of spells", f"{project}/collation/", {}, LIMIT
    for signs in ("Q1 D4", "N35", "A40 A40 A40", "M17 * G43", "G? ? X1 [V13|V31]"):
        yield f"search for {signs}", f"{project}/search/", {"signs": signs}, LIMIT
    yield "search for N35 through the API", f"{api}/search/", {"signs": "N35", "page_size": "50"}, LIMIT
    for field, words in (("transliteration", "wsir 9999 Htp"), ("translation", "spoken"), ("line", "108")):
        yield f"search by {field}", f"{project}/search/", {field: words}, LIMIT
    yield "spellings of Q1 D4 ?", f"{project}/spellings/", {"signs": "Q1 D4 ?"}, LIMIT
    yield "spellings of N35, the commonest sign", f"{project}/spellings/", {"signs": "N35"}, None
    yield "the palaeography's list of signs", f"{project}/palaeography/", {}, LIMIT
    for code in ("V28", "N35"):
        yield f"the forms of {code}", f"{project}/palaeography/{code}/", {}, LIMIT


def measure(data: Path) -> Iterator[Figure]:
    shelf = fill(data)
    import_module("medu.wsgi")  # Start as a server does.
    yield Figure("generated texts", shelf.project.transcription_set.count(), at_least=TEXTS)
    yield Figure("their signs", Glyph.objects.filter(project=shelf.project, kind=Kind.SIGN).count())
    for name, address, query, limit in requests(shelf):
        seconds = []
        for _ in range(REPEATS):
            started = time.process_time()
            shelf.get(address, **query)
            seconds.append(time.process_time() - started)
        yield Figure(name, statistics.median(seconds) * 1000, "ms CPU", at_most=limit)
