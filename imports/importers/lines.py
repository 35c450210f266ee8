"""A table of lines: MORTEXVAR's, Medu's own, or any with a section and a witness in each row."""

from dataclasses import replace

from corpus.errors import Refusal
from imports.importer import Importer, Order, Plan
from imports.importers.spells import PARTS, SECTION, SPELL, section_of
from imports.importers.witnesses import COPY, SIGLUM
from imports.reading.tables import Column, Row, rows_of
from imports.report import Report
from imports.texts.lines import Line, unchecked
from imports.texts.planning import Texts
from mdc.errors import MdCError
from transcription.actions.text import GLOSSES
from transcription.models import Attestation, Status

COLUMNS = (
    SPELL,
    replace(SECTION, is_required=True),
    SIGLUM,
    COPY,
    Column("position", max_length=40),
    Column("support", max_length=40),
    Column("attestation"),
    Column("mdc", ("Manuel de Codage", "hieroglyphs", "signs", "unicode"), max_length=130_000),
    Column("transliteration", ("translit",)),
    Column("translation"),
    Column("revision"),  # It tells Medu's own export from other tables.
    Column("status"),  # In an export of work in progress, a draft is the machine's reading, and stays one.
    *PARTS,
)
_ATTESTATIONS = {str(word).casefold(): value for value, label in Attestation.choices for word in (value, label)}


def plan(order: Order, report: Report) -> Plan:
    texts = Texts(order.project, report)
    without_spell: list[str] = []
    has_spells = False
    for row in rows_of(order.sources, COLUMNS, report):
        with report.checking(row.place):
            texts.add(line := _line(texts, row))
            has_spells = has_spells or bool(row["spell"])
            if line.section and not line.section.spell and "spell" in row.cells and "revision" not in row.cells:
                without_spell.append(row.place)
    # Where other rows have a spell, a blank may mean "as above", as merged cells leave it, or may mean none.
    for place in without_spell if has_spells else ():
        report.error(place, "spell: This is empty. Fill it in, or import the lines that have no spell by themselves.")
    texts.compare()
    return Plan(texts.save)


def _line(texts: Texts, row: Row) -> Line:
    try:
        typed = texts.typist.read(row["mdc"])
    except MdCError as error:
        raise Refusal(f"mdc: {error}") from error
    section, copy = texts.catalogue.cell(row["spell"], section_of(row), row["witness"], row["copy"], row["corpus"])
    texts.catalogue.describe(row.place, copy.witness, support=row["support"])
    texts.catalogue.describe(row.place, copy, position=row["position"])
    glosses = {name: row[name] for name in GLOSSES if row[name]}
    predictions = unchecked(typed) if row["status"] == Status.DRAFT and "revision" in row.cells else None
    return Line(row.place, section, copy, typed, attestation_called(row["attestation"]), glosses, predictions)


def attestation_called(word: str) -> str:
    if attestation := _ATTESTATIONS.get(word.casefold() or Attestation.PRESENT):
        return attestation
    raise Refusal(f"attestation: “{word}” is none of {', '.join(Attestation.values)}.")


IMPORTER = Importer(
    "lines",
    "Lines",
    "CSV or xlsx with spell, code_text and witness, and any of mdc, transliteration and translation: "
    "MORTEXVAR’s table, or Medu’s own export.",
    plan,
)
