"""A table of spells, with or without their sections."""

import re
from dataclasses import replace

from corpus.models import Role
from imports.importer import Importer, Order, Plan
from imports.reading.tables import Column, Row, rows_of
from imports.report import Report
from imports.texts.catalogue import Catalogue

SPELL = Column("spell", ("spell no", "spell number", "utterance"), max_length=30)
SECTION = Column("code_text", ("section", "reference", "token", "line"), max_length=80)
# Some tables give the parts of a spell's code, or of a citation, in columns of their own.
PARTS = Column("corpus", max_length=8), Column("volume", ("vol",), max_length=40), Column("page", max_length=40)


def section_of(row: Row) -> str:
    is_letter = row["volume"] and row["page"] and re.fullmatch(r"[A-Za-z]{1,2} ?\d{0,2}", row[SECTION.name])
    return f"{row['volume']} {row['page']} {row[SECTION.name]}"[:80] if is_letter else row[SECTION.name]


def plan(order: Order, report: Report) -> Plan:
    catalogue = Catalogue(order.project, report)
    code = replace(SPELL, aliases=(*SPELL.aliases, "code"), is_required=True)
    for row in rows_of(order.sources, (code, SECTION, *PARTS), report):
        spell = catalogue.spell(row["spell"], row["corpus"])
        section = catalogue.section(spell, section_of(row)) if row[SECTION.name] else ""
        report.show(Spell=spell.code, Section=str(section))
    catalogue.tally()
    return Plan(catalogue.save)


IMPORTER = Importer(
    "spells",
    "Spells",
    "CSV or xlsx with a column of spells and, if you have it, a row for each section under code_text.",
    plan,
    Role.EDITOR,
)
