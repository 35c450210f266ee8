"""JSesh documents: one for each copy of a spell, with a heading before each section."""

from collections import defaultdict
from collections.abc import Iterator

from exports.grouping import by_spell, file_name
from exports.source import Source, Text
from exports.streams import Files, Pieces, zipped
from mdc import jsesh
from mdc.parser import parse
from transcription.models import Attestation, Status
from transcription.rows import KEYS


def write(source: Source) -> Pieces:
    return zipped(_files(source))


def _files(source: Source) -> Files:
    for spell in by_spell(source):
        copies: dict[str, list[Text]] = defaultdict(list)
        for text in spell.texts:
            copies[file_name(text.row["witness"], text.row["copy"])].append(text)
        for name, texts in copies.items():
            lines = [jsesh.Line(heading=source.title), *(line for text in texts for line in _lines(text))]
            yield f"{spell.name}_{name}.gly", "".join(jsesh.write(lines, source.signs)).encode()


def _lines(text: Text) -> Iterator[jsesh.Line]:
    row = text.row
    yield jsesh.Line(heading=" | ".join(row[key] or "" for key in KEYS).removesuffix(" | "))
    if row["mdc"]:
        yield jsesh.Line(parse(row["mdc"]))
    remarks = {
        "Attestation": row["attestation"] != Attestation.PRESENT and row["attestation"],
        "Status": text.status != Status.VERIFIED and text.status,
        "Transliteration": row["transliteration"],
        "Translation": row["translation"],
    }
    yield from (jsesh.Line(heading=f"{name}: {remark}") for name, remark in remarks.items() if remark)
