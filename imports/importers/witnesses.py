"""A table of witnesses."""

from imports.importer import Importer, Order, Plan
from imports.reading.tables import Column, rows_of
from imports.report import Report
from imports.texts.catalogue import Catalogue

SIGLUM = Column("witness", ("siglum", "source", "sigla"), is_required=True, max_length=60)
COPY = Column("copy", max_length=10)
DETAILS = (
    Column("necropolis", ("location", "provenance", "site"), max_length=80),
    Column("dating", ("time", "date", "period"), max_length=80),
    Column("support", ("type", "object"), max_length=40),
)


def plan(order: Order, report: Report) -> Plan:
    catalogue = Catalogue(order.project, report)
    siglum = Column("siglum", ("witness", "code", *SIGLUM.aliases), is_required=True, max_length=SIGLUM.max_length)
    for row in rows_of(order.sources, (siglum, *DETAILS), report):
        with report.checking(row.place):
            witness, details = catalogue.witness(row["siglum"]), {column.name: row[column.name] for column in DETAILS}
            catalogue.describe(row.place, witness, **details)
            report.show(Siglum=witness.siglum, **{name.capitalize(): value for name, value in details.items()})
    catalogue.tally()
    return Plan(catalogue.save)


IMPORTER = Importer(
    "witnesses",
    "Witnesses",
    "CSV or xlsx with a column of sigla, and any of necropolis, dating and support.",
    plan,
)
