"""The spellings of "Osiris", and de Buck's page, through the endpoints and screens that people use."""

import json
import subprocess
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import pandas as pd
from django.core.management import call_command
from django.test import Client
from lxml import html

from benchmarks.figures import Figure
from benchmarks.servers import MEDU
from corpus.actions import people
from corpus.history import Act
from corpus.models import Project, User
from mdc.parser import parse
from mdc.tree import Text

ADDED, ADDERS = "V28", {"T1Be", "T2L"}


def measure(data: Path) -> Iterator[Figure]:
    yield from _osiris(data / "coffin-texts")
    page = data / "handcopies" / "unseen" / "debuck-III-307a.png"
    regions = json.loads(page.with_suffix(".json").read_text())["regions"]
    sigla = [region["witness"] for region in regions]
    boxes = [word for region in regions for word in ("--region", ",".join(map(str, region["box"])))]
    read = json.loads(subprocess.check_output([*MEDU, "read", page, "--format", "json", *boxes]))["pages"][0]["regions"]
    for name, texts in (("as labelled", regions), ("as the machine reads it", read)):
        wrong = _shown_adding(name, dict(zip(sigla, (text["mdc"] for text in texts), strict=True))) ^ ADDERS
        target = 0 if texts is regions else None
        yield Figure(f"de Buck III 307 a, {name}: wrong on adding {ADDED}", len(wrong), "sigla", at_most=target)


def _imported(name: str, **tables: pd.DataFrame) -> tuple[Project, Client]:
    """A new project with these tables, each by its kind of import, and its lead's browser."""
    user, client = User.objects.create_user(name), Client(headers={"host": "localhost"})
    project = Project.objects.get(pk=people.create_project(Act(user), name))
    for kind, table in tables.items():
        with NamedTemporaryFile(suffix=".csv") as file:
            table.to_csv(file.name, index=False)
            call_command("import", kind, file.name, project=name, stdout=StringIO())
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return project, client


def _shown_adding(name: str, texts: dict[str, str]) -> set[str]:
    """The witnesses whose cell marks the sign as added, and that the apparatus names as adding it."""
    lines = pd.DataFrame({"spell": "CT237", "code_text": "III 307 a", "witness": list(texts), "mdc": texts.values()})
    project, client = _imported(name, lines=lines)
    view: Any = html.fromstring(client.get(f"/spells/{project.spell_set.get().pk}/").content)
    sigla = view.xpath("//table/thead//a/text()")
    cells = view.xpath("//td[contains(@class, 'addition')][a = $sign]", sign=ADDED)
    notes = view.xpath("//*[@class = 'reading addition'][span = $sign]/*[@class = 'sigla']/text()", sign=ADDED)
    return {sigla[cell.getparent().index(cell)] for cell in cells} & set(", ".join(notes).split(", "))


def _osiris(folder: Path) -> Iterator[Figure]:
    words = pd.read_csv(folder / "osiris_attestations.csv")
    words["mdc"] = words.mdc.str.removesuffix("-retro")  # The database's note of retrograde writing, and no MdC.
    words["signs"] = words.mdc.str.findall(r"\w+").str.join("-")
    places = pd.read_csv(folder / "witnesses.csv").drop_duplicates("code").set_index("code").location
    words["necropolis"] = words.witness.map(places).fillna("")
    lines = pd.DataFrame(
        {"code_text": words.index, "witness": words.witness, "mdc": "D46-G43*M17-" + words.mdc + "-Q3:N35"}
    )
    project, client = _imported("Osiris", witnesses=words[["witness", "necropolis"]].drop_duplicates(), lines=lines)
    # Each word stands within a line, and is found by a search for any of the sequences of signs that occur.
    asked = ",".join(sorted(set(words.signs)))
    found = client.get(f"/api/v1/projects/{project.pk}/spellings/", {"signs": asked, "limit": "200"}).json()
    yield Figure(
        f"attestations of Osiris counted, of {len(words):,}",
        found["attestations"],
        at_least=len(words),
        at_most=len(words),
    )
    tallies = {
        "signs": [spelling["signs"] for spelling in found["spellings"]],
        "mdc": [grouping for spelling in found["spellings"] for grouping in spelling["groupings"]],
    }
    for column, own in tallies.items():
        counted = {
            "witness": {(t["mdc"], row["witness"]): row["count"] for t in own for row in t["witnesses"]},
            "necropolis": {(t["mdc"], place): count for t in own for place, count in t["necropolises"].items()},
        }
        for by, counts in counted.items():
            expected = words.groupby([column, by]).size().to_dict()
            ours, theirs = _as_trees(counts), _as_trees(expected)
            wrong = (ours - theirs).total() + (theirs - ours).total()
            name = "sequences of signs" if column == "signs" else "grouped spellings"
            yield Figure(f"{len(own)} {name} by {by}: of {len(expected)} counts, unlike pandas'", wrong, at_most=0)


def _as_trees(counts: dict[tuple[str, str], int]) -> Counter[tuple[Text, str, int]]:
    """Medu writes `D4:(Q1*A40)` without the brackets that it does not need. No two counts are added together here."""
    return Counter((parse(mdc), by, count) for (mdc, by), count in counts.items())
