"""A project's own signs: a table of codes and names, pictures, or both."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from PIL import Image

from corpus.errors import Refusal
from corpus.models.signs import MAX_NAME_LENGTH
from corpus.sign_list import signs_of
from imports.importer import Importer, Order, Plan
from imports.listing import Listed, check_count, plan_listing
from imports.reading.sources import Source
from imports.reading.tables import Column, rows_of
from imports.report import Report
from mdc.sign_list import OwnSign, SignList, own_character, own_code
from mdc.signs import UnknownSign
from transcription.sign_list.drawings import small_jpeg

COLUMNS = (
    Column("code", ("number", "sign", "no", "nr", "id", "label", "sign code", "sign number"), is_required=True),
    Column("name", ("description", "sign name", "reading", "meaning", "value", "sign"), max_length=MAX_NAME_LENGTH),
    Column("character", ("unicode", "code point", "char")),
    Column("picture", ("image", "file", "file name")),
)
# Those that cannot be read are among them, so that the message is about pictures and not about tables.
PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".jp2", ".webp", ".pdf", ".gif", ".bmp", ".svg")

Pictures = dict[str, Source]  # By the code of their sign.


def plan(order: Order, report: Report) -> Plan:
    signs = signs_of(order.project.pk)
    files = [source for source in order.sources if source.suffix in PICTURES]
    tables = [source for source in order.sources if source.suffix not in PICTURES]
    check_count(len(files))
    listed, pictures = _listed(tables, files, signs, report)
    named = set(pictures.values())
    known = SignList(map(OwnSign, {*signs.own, *listed}), is_egyptian=signs.is_egyptian)
    for source in (source for source in files if source not in named):
        with report.checking(source.name):
            code = _code_of(source, known)
            if tables and code not in known.own:
                report.note(source.name, "No row names this picture, and no sign has its name for a code.")
                continue
            code = _new_code(code, signs)
            if pictures.setdefault(code, source) != source:
                raise Refusal(f"{code} has a picture already, {pictures[code].name}.")
            listed.setdefault(code, Listed(source.name, code))
    if not listed and not report.has_errors:
        raise Refusal("No sign is listed.")
    return plan_listing(order.project, _with_pictures(list(listed.values()), pictures, order, report), report)


def _listed(
    tables: Iterable[Source], files: Sequence[Source], signs: SignList, report: Report
) -> tuple[dict[str, Listed], Pictures]:
    by_name: dict[str, list[Source]] = {}
    for source in files:
        for name in {source.name, source.base_name, source.stem}:
            by_name.setdefault(_loose(name), []).append(source)
    listed: dict[str, Listed] = {}
    pictures: Pictures = {}
    for row in rows_of(tables, COLUMNS, report):
        with report.checking(row.place):
            entry = Listed(row.place, _new_code(row["code"], signs), row["name"], own_character(row["character"]))
            first = listed.setdefault(entry.code, entry)
            if first.values != entry.values:
                raise Refusal(f"{entry.code} is described otherwise in {first.place}. Give each code one row.")
            if row["picture"]:
                path = PureWindowsPath(row["picture"])  # Which takes either kind of slash.
                found = by_name.get(_loose(path.as_posix())) or by_name.get(_loose(path.name), [])
                if len(found) != 1:
                    raise Refusal(f"{'Several files are' if found else 'No file is'} called {row['picture']}.")
                pictures[entry.code] = found[0]
        check_count(len(listed))
    return listed, pictures


def _loose(file_name: str) -> str:
    return unicodedata.normalize("NFC", file_name).casefold()


def _new_code(typed: str, signs: SignList) -> str:
    code = own_code(typed)
    try:
        return signs.new_code(code)
    except UnknownSign as error:
        raise Refusal(f"{error} If this list is of another script, say so first, under “Sign list”.") from error


def _code_of(picture: Source, known: SignList) -> str:
    try:
        return known.canonical(picture.stem)
    except UnknownSign:
        return picture.stem


def _with_pictures(listed: Sequence[Listed], pictures: Pictures, order: Order, report: Report) -> Iterator[Listed]:
    from scans.files import UnreadableFile, open_document  # It loads PDFium, which the web process must not.

    for number, entry in enumerate(listed):
        if source := pictures.get(entry.code):
            try:
                with open_document(source.path) as document:
                    entry = replace(entry, picture=small_jpeg(Image.fromarray(document.page(0))))
            except UnreadableFile as error:
                report.error(source.name, str(error))
            if number % 100 == 0:
                order.progress(number / len(listed))
        yield entry


IMPORTER = Importer(
    "signs",
    "A sign list",
    "A CSV or xlsx table with a column of codes and, if you have them, names, Unicode characters and pictures' file "
    "names. Bring the pictures with it, loose or in a zip. One that is named after its code needs no column.",
    plan,
)
