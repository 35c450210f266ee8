"""PAGE XML 2019: a file for each page. A region is one line of one word, since the script does not part its words."""

from typing import Any

from corpus.models import Page
from exports.formats import shapes, xml
from exports.formats.xml import Element, add, points
from exports.grouping import Placed, by_page, image_name, page_label, page_name
from exports.source import Source, Text
from exports.streams import Pieces, zipped
from mdc.tree import Kind
from transcription.evidence import Reading
from transcription.rows import KEYS

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
DIRECTIONS = {"ttb": "top-to-bottom", "ltr": "left-to-right", "rtl": "right-to-left"}


def write(source: Source) -> Pieces:
    return zipped((f"{page_name(page)}.xml", _document(source, page, placed)) for page, placed in by_page(source))


def _document(source: Source, page: Page, placed: list[Placed]) -> bytes:
    root = xml.root("PcGts", NAMESPACE, f"{NAMESPACE}/pagecontent.xsd")
    metadata = add(root, "Metadata")
    add(metadata, "Creator", f"Medu {xml.SOFTWARE_VERSION}")
    for tag in ("Created", "LastChange"):
        add(metadata, tag, source.at.isoformat(timespec="seconds"))
    add(metadata, "Comments", f"{source.title}: {page_label(page)}")
    sheet = add(root, "Page", imageFilename=image_name(page), imageWidth=page.width, imageHeight=page.height)
    order = add(add(sheet, "ReadingOrder"), "OrderedGroup", id="order")
    for index, each in enumerate(placed):
        add(order, "RegionRefIndexed", index=index, regionRef=f"region-{each.region.id}")
        _add_region(source, sheet, each)
    return xml.document(root)


def _add_region(source: Source, sheet: Element, placed: Placed) -> None:
    text, region, glyphs = placed
    edges, direction = points(shapes.corners(region.box)), DIRECTIONS[shapes.direction(region)]
    block = add(sheet, "TextRegion", id=f"region-{region.id}", readingDirection=direction)
    add(block, "Coords", points=edges)
    _add_facts(
        block,
        {name: text.row[name] for name in (*KEYS, "attestation", "mdc", "revision", "verified_by")}
        | {"status": text.status, "text_id": text.row["id"], "faces": region.faces},
    )
    line = add(block, "TextLine", id=f"line-{region.id}", readingDirection=direction)
    add(line, "Coords", points=edges)
    add(line, "Baseline", points=points(shapes.centre_line(region)))
    word = add(line, "Word", id=f"word-{region.id}")
    add(word, "Coords", points=edges)
    for glyph in glyphs:
        _add_glyph(source, word, text, glyph)
    codes, characters = " ".join(glyph.code for glyph in glyphs), "".join(map(source.character, glyphs))
    for element in (word, line, block):
        _add_reading(element, codes, characters)


def _add_glyph(source: Source, word: Element, text: Text, glyph: Reading) -> None:
    if not glyph.box:  # PAGE has no glyph without a place. The line's text still has it.
        return
    element = add(word, "Glyph", id=f"glyph-{glyph.id}")
    shape = shapes.one_polygon(glyph.outline) if glyph.outline else shapes.corners(glyph.box)
    add(element, "Coords", points=points(shape))
    _add_reading(element, glyph.code, source.character(glyph), text.doubt(glyph))
    _add_facts(element, {"kind": glyph.kind != Kind.SIGN and glyph.kind, "marks": " ".join(glyph.marks)})


def _add_reading(parent: Element, codes: str, characters: str, confidence: float | None = None) -> None:
    reading = add(parent, "TextEquiv", conf=confidence)
    add(reading, "PlainText", codes)
    add(reading, "Unicode", characters)


def _add_facts(parent: Element, facts: dict[str, Any]) -> None:
    if known := {name: value for name, value in facts.items() if value}:
        holder = add(parent, "UserDefined")
        for name, value in known.items():
            add(holder, "UserAttribute", name=name, value=value)
