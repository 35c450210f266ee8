"""Unicode's Unikemet file, for the signs beyond Gardiner's list."""

from corpus.errors import Refusal
from corpus.models.signs import MAX_NAME_LENGTH
from imports.importer import Importer, Order, Plan
from imports.listing import Listed, plan_listing
from imports.report import Report
from mdc import unikemet


def plan(order: Order, report: Report) -> Plan:
    if not order.project.is_egyptian:
        raise Refusal("Unikemet lists Egyptian hieroglyphs, and this project is of another script.")
    # Unicode also hands it out in UCD.zip, among its other files.
    named = [source for source in order.sources if source.stem.lower() == "unikemet"] or order.sources
    if len(named) != 1:
        raise Refusal("Choose one file, Unikemet.txt.")
    (source,) = named
    try:
        signs = unikemet.read(source.read_text())
    except unikemet.UnikemetError as error:
        raise Refusal(str(error), place=f"{source.name}, line {error.line}") from error
    if not signs:
        raise source.refusal("The file has no sign beyond Gardiner's list.")
    listed = (Listed(source.name, sign.code, sign.name[:MAX_NAME_LENGTH], sign.character) for sign in signs)
    return plan_listing(order.project, listed, report)


IMPORTER = Importer(
    "unikemet",
    "Unicode's extended hieroglyphs",
    "Unikemet.txt, from the Unicode Character Database. It gives the signs beyond Gardiner's list their characters "
    "and descriptions.",
    plan,
)
