"""JSesh files. One that Medu wrote says which text is which; in any other, each line is a section."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from corpus.errors import Refusal
from corpus.models import Role
from imports.importer import Importer, Option, Order, Plan
from imports.importers.lines import attestation_called
from imports.importers.spells import SECTION, SPELL
from imports.importers.witnesses import COPY, SIGLUM
from imports.reading.sources import Source
from imports.report import Report
from imports.texts.lines import Line, unchecked
from imports.texts.planning import Texts
from imports.texts.typed import stored
from mdc import jsesh
from mdc.tree import Kind, Leaf, Text, leaves
from transcription.actions.text import GLOSSES
from transcription.models import Status

SUFFIXES = (".gly", ".hie")
OPTIONS = (
    Option("spell", "Spell", "The spell that the files give, if they give one.", SPELL.max_length),
    Option("witness", "Witness", "Blank takes each file’s name.", SIGLUM.max_length),
    Option("section", "Section", "Makes a whole file this section. Blank makes a section of each line.", 80),
)
_KEYS = (SPELL, SECTION, SIGLUM, COPY)  # In the order of a heading such as `CT237 | III 307 a | G1T`.
_LABELS = ("attestation", "status", *GLOSSES)


@dataclass
class Passage:
    """What is to be one transcription, with the prose that stands beside it."""

    keys: list[str]
    lines: list[Text] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    labelled: dict[str, str] = field(default_factory=dict)


def plan(order: Order, report: Report) -> Plan:
    texts = Texts(order.project, report)
    has_own = any(source.suffix in SUFFIXES for source in order.sources)
    for source in order.sources:
        if has_own and source.suffix not in SUFFIXES:
            report.note(source.name, "This is not a .gly or .hie file, so it is left out.")
            continue
        with report.checking(source.name):
            for passage in _passages(_document(source, texts, report), source, order.options):
                with report.checking(place := f"{source.name}, {passage.keys[1].rpartition(', ')[2]}"):
                    texts.add(_line(texts, passage, place))
    texts.compare()
    return Plan(texts.save)


def _document(source: Source, texts: Texts, report: Report) -> jsesh.Document:
    try:
        document = jsesh.read(source.read_text(), texts.signs)
    except jsesh.JSeshError as error:
        raise Refusal(
            error.problem[:1].upper() + error.problem[1:], place=f"{source.name}, line {error.line}"
        ) from error
    if document.unlisted:
        report.note(source.name, f"These are in no sign list, and are kept as codes: {', '.join(document.unlisted)}.")
    return document


def _passages(document: jsesh.Document, source: Source, options: Mapping[str, str]) -> list[Passage]:
    lines = [line for line in document.lines if line.heading or any(_glyphs(line.text))]
    if any(_keys_in(line.heading) for line in lines):
        return _as_headed(lines, source)
    name = source.stem[: SIGLUM.max_length]
    passages: list[Passage] = []
    prose: list[str] = []
    for line in lines:
        if line.heading:
            prose.append(line.heading)
            continue
        if not (passages and options["section"]):
            section = options["section"] or f"{name}, line {len(passages) + 1}"
            passages.append(Passage([options["spell"], section, options["witness"] or name, ""]))
        passages[-1].lines.append(line.text)
        passages[-1].prose += prose
        prose = []
    if not passages:
        raise source.refusal("The file has no signs.")
    passages[-1].prose += prose
    return passages


def _as_headed(lines: list[jsesh.Line], source: Source) -> list[Passage]:
    passages: list[Passage] = []
    for line in lines:
        label, _, value = line.heading.partition(": ")
        if passages and label.casefold() in _LABELS:
            passages[-1].labelled[label.casefold()] = value
        elif keys := _keys_in(line.heading):
            passages.append(Passage(keys))
        elif passages and line.heading:
            passages[-1].prose.append(line.heading)
        elif passages:
            passages[-1].lines.append(line.text)
        elif line.text:
            raise source.refusal("There are signs above the first heading of the form “CT237 | III 307 a | G1T”.")
    return passages


def _keys_in(heading: str) -> list[str]:
    keys = [key.strip() for key in heading.split("|")]
    fits = all(len(key) <= column.max_length for key, column in zip(keys, _KEYS, strict=False))
    return [*keys, ""][:4] if len(keys) in (3, 4) and all(keys[1:3]) and fits else []


def _glyphs(text: Text) -> Iterator[Leaf]:
    return (leaf for leaf in leaves(text) if leaf.kind is not Kind.SPACE)


def _line(texts: Texts, passage: Passage, place: str) -> Line:
    line_break = Leaf("!", Kind.SPACE)
    typed = stored(tuple(node for line in passage.lines for node in (line_break, *line))[1:])
    attestation = attestation_called(passage.labelled.get("attestation", ""))
    glosses = {name: passage.labelled[name] for name in GLOSSES if name in passage.labelled}
    section, copy = texts.catalogue.cell(*passage.keys)
    predictions = unchecked(typed) if passage.labelled.get("status") == Status.DRAFT else None
    return Line(place, section, copy, typed, attestation, glosses, predictions, "\n".join(passage.prose))


IMPORTER = Importer(
    "jsesh",
    "JSesh",
    "Files saved by JSesh (.gly), singly or as a zip. Titles and other lines of prose become comments.",
    plan,
    Role.EDITOR,
    OPTIONS,
)
