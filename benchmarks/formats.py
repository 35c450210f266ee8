"""Whether real data fits: MdC that must round-trip, JSesh files, and citations that the models must hold."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks import jsesh_files, sign_lists
from benchmarks.figures import Figure
from benchmarks.installation import scratch_medu
from mdc.from_unicode import from_unicode
from mdc.parser import parse
from mdc.to_unicode import to_unicode
from mdc.writer import write
from recognition.engine.model import Model
from recognition.training.synthetic.shapes import Typeface


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def measure(data: Path) -> Iterator[Figure]:
    table, words = (_rows(data / "coffin-texts" / name) for name in ("paper_table5.csv", "osiris_attestations.csv"))
    # "-retro" is the database's own note of retrograde writing, and no MdC.
    strings = [row["mdc"].removesuffix("-retro") for row in words] + [
        row[c] for row in table for c in ("predicted", "ground_truth")
    ]
    yield Figure(
        f"of {len(strings):,} MdC strings, not written back as they were",
        sum(write(parse(s)) != s for s in strings),
        at_most=0,
    )
    yield Figure(
        "changed by Unicode and back", sum(from_unicode(to_unicode(parse(s))) != parse(s) for s in strings), at_most=0
    )
    yield from jsesh_files.measure(data)
    yield from sign_lists.measure(data)
    classes = {code for row in _rows(data / "signs" / "paper_table4_resolved.csv") for code in row["code"].split("+")}
    typefaces = [Typeface(path) for path in (data / "fonts").rglob("*.ttf")]
    lacking = [code for code in classes - set(Model().table.index) if any(face.has(code) for face in typefaces)]
    yield Figure("signs of the paper's 140 classes that a font has and the model lacks", len(lacking), at_most=0)
    with scratch_medu():
        yield from _citations(_rows(data / "coffin-texts" / "witnesses.csv"), words)


def _citations(witnesses: list[dict[str, str]], words: list[dict[str, str]]) -> Iterator[Figure]:
    from corpus.actions import catalogue, people
    from corpus.history import Act, action
    from corpus.models import Copy, Section, Spell, User, Witness

    def cited(row: dict[str, str]) -> catalogue.Citation:
        place = f"{row['volume']} {row['page']} {row['section']}"
        reference = f"Pyr. {row['pyr_paragraph']}{row['pyr_section']}" if row["pyr_paragraph"] else place
        return catalogue.Citation(
            row["spell"] and row["corpus"] + row["spell"], reference, row["witness"], position=row["position"]
        )

    @action
    def enter(act: Act) -> int:
        project = people.create_project(act, "Benchmark")
        for citation in dict.fromkeys(map(cited, words)):
            catalogue.resolve(act, project, citation)
        for row in witnesses:
            _, copy = catalogue.resolve(act, project, catalogue.Citation(witness=row["code"]))
            assert copy is not None
            catalogue.describe_witness(
                act,
                copy.witness,
                siglum=row["code"],
                necropolis=row["location"],
                dating=row["time"],
                support=row["type"],
            )
        return project

    enter(Act(User.objects.create_user("benchmark")))
    for model in (Spell, Section, Witness, Copy):
        for row in model.objects.all():
            row.clean_fields()
        yield Figure(
            f"{model._meta.verbose_name_plural} entered, each within its fields' limits", model.objects.count()
        )
    sigla = {row["code"] for row in witnesses} | {row["witness"] for row in words}
    yield Figure("sigla lost or changed", len(sigla - set(Witness.objects.values_list("siglum", flat=True))), at_most=0)
