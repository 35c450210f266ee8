"""ALTO 4.4: a file for each page. A glyph is a String: ALTO's Glyph needs a character, and some signs have none."""

from corpus.models import Page
from exports.formats import shapes, xml
from exports.formats.xml import Element, add, points
from exports.grouping import Placed, by_page, image_name, page_label, page_name
from exports.source import Source
from exports.streams import Pieces, zipped
from mdc.tree import Kind, Mark
from transcription.models import Status

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
SCHEMA = "http://www.loc.gov/standards/alto/v4/alto-4-4.xsd"


def write(source: Source) -> Pieces:
    return zipped((f"{page_name(page)}.xml", _document(source, page, placed)) for page, placed in by_page(source))


def _document(source: Source, page: Page, placed: list[Placed]) -> bytes:
    root = xml.root("alto", NAMESPACE, SCHEMA)
    description = add(root, "Description")
    add(description, "MeasurementUnit", "pixel")
    image = add(description, "sourceImageInformation")
    add(image, "fileName", image_name(page))
    add(image, "documentIdentifier", f"{source.title}: {page_label(page)}")
    software = add(add(description, "Processing", ID="medu"), "processingSoftware")
    add(software, "softwareName", "Medu")
    add(software, "softwareVersion", xml.SOFTWARE_VERSION)

    tags = add(root, "Tags")
    for tag in (*Kind, *Mark):
        add(tags, "OtherTag", ID=tag.value, TYPE=type(tag).__name__.lower(), LABEL=tag.value)
    for pk, text in {text.row["id"]: text for text, _, _ in placed}.items():
        add(tags, "OtherTag", ID=f"text-{pk}", TYPE=text.status, LABEL=text.citation, DESCRIPTION=text.row["mdc"])

    size = {"WIDTH": page.width, "HEIGHT": page.height}
    sheet = add(
        add(root, "Layout"),
        "Page",
        ID=page_name(page),
        PHYSICAL_IMG_NR=page.index + 1,
        PRINTED_IMG_NR=page.number,
        **size,
    )
    space = add(sheet, "PrintSpace", HPOS=0, VPOS=0, **size)
    for each in placed:
        _add_block(source, space, each)
    return xml.document(root)


def _add_block(source: Source, space: Element, placed: Placed) -> None:
    text, region, glyphs = placed
    where = _position(region.box) | {"BASEDIRECTION": shapes.direction(region), "LANG": source.language}
    is_verified = str(text.status == Status.VERIFIED).lower()
    block = add(space, "TextBlock", ID=f"region-{region.id}", TAGREFS=f"text-{text.row['id']}", CS=is_verified, **where)
    if not glyphs:
        return
    line = add(block, "TextLine", ID=f"line-{region.id}", BASELINE=points(shapes.centre_line(region)), **where)
    add(add(line, "Shape"), "Polygon", POINTS=points(shapes.corners(region.box)))
    for glyph in glyphs:
        string = add(
            line, "String", ID=f"glyph-{glyph.id}", CONTENT=source.character(glyph) or " ",
            TAGREFS=" ".join([glyph.kind, *glyph.marks]), WC=text.doubt(glyph), **_position(glyph.box),
        )  # fmt: skip
        if glyph.outline:
            add(add(string, "Shape"), "Polygon", POINTS=points(shapes.one_polygon(glyph.outline)))
        if glyph.kind == Kind.SIGN:
            add(string, "ALTERNATIVE", glyph.code, PURPOSE="code")


def _position(box: list[int] | None) -> dict[str, object]:
    return dict(zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), shapes.xywh(box), strict=True)) if box else {}
