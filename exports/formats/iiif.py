"""IIIF Presentation 3: a manifest for each spell, whose pages carry an annotation for each region and each sign."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse

from corpus.models import Page
from exports.choosing import WORKING
from exports.formats import images, shapes
from exports.grouping import Placed, by_spell, link, on_pages, page_label
from exports.source import Source, Text
from exports.streams import Files, Pieces, to_json, zipped
from transcription.evidence import Polygon

CONTEXT = "http://iiif.io/api/presentation/3/context.json"
COLLECTION = "_collection.json"

Json = dict[str, Any]


def write(source: Source) -> Pieces:
    return zipped(_files(source))


def _files(source: Source) -> Files:
    listed = []
    for spell in by_spell(source):
        if any(text.regions for text in spell.texts):  # A manifest must have a canvas.
            name, code = f"{spell.name}.json", spell.texts[0].row["spell"]
            uri = _uri(source, name, {"spell": code} if code else {}, is_served=bool(code))
            described = manifest(source, spell.texts, uri, f"{source.title}: {spell.title}")
            listed.append({key: described[key] for key in ("id", "type", "label")})
            yield name, to_json(described).encode()
    collection = _resource("Collection", _uri(source, COLLECTION, {}, is_served=False), source.title, items=listed)
    yield COLLECTION, to_json({"@context": CONTEXT} | collection).encode()


def served_at(source: Source, **narrower: str) -> str:
    """Where the API gives these texts as one manifest."""
    query = urlencode({**source.filters, **narrower, **({"text": WORKING} if source.working else {})})
    return f"{settings.PUBLIC_URL}{reverse('api:manifest', args=[source.project.pk])}?{query}".removesuffix("?")


def _uri(source: Source, name: str, narrower: Mapping[str, str], *, is_served: bool) -> str:
    if is_served and not source.address:
        return served_at(source, **narrower)
    return link(source.address or f"{settings.PUBLIC_URL}{source.project.get_absolute_url()}iiif", name)


def manifest(source: Source, texts: Iterable[Text], uri: str, label: str) -> Json:
    canvases = [_canvas(source, page, placed) for page, placed in on_pages(source, texts)]
    return {"@context": CONTEXT} | _resource("Manifest", uri, label, items=canvases)


def _resource(kind: str, uri: str, label: str | None = None, /, **more: Any) -> Json:
    return {"id": uri, "type": kind, **({"label": {"none": [label]}} if label else {}), **more}


def _canvas(source: Source, page: Page, placed: list[Placed]) -> Json:
    uri, size = settings.PUBLIC_URL + page.get_absolute_url(), {"width": page.width, "height": page.height}
    image = _resource("Image", images.url(source, page), format="image/jpeg", **size)
    painting = _resource("Annotation", f"{uri}painting", motivation="painting", body=image, target=uri)
    regions = [_region(source, uri, each) for each in placed]
    return _resource(
        "Canvas", uri, page_label(page), **size,
        items=[_resource("AnnotationPage", f"{uri}paintings", items=[painting])],
        annotations=[
            _resource("AnnotationPage", f"{uri}regions", "Texts", items=regions),
            _resource("AnnotationPage", f"{uri}glyphs", "Signs", items=list(_glyphs(source, uri, placed))),
        ],
    )  # fmt: skip


def _region(source: Source, canvas: str, placed: Placed) -> Json:
    text, region, glyphs = placed
    row = text.row
    characters = row["unicode"] if len(text.regions) == 1 else "".join(map(source.character, glyphs))
    bodies = [
        _body(characters, "supplementing", language=source.language),
        _body(text.citation, "identifying"),
        *(_body(row[name], "describing", label={"en": [name]}) for name in ("mdc", "transliteration", "translation")),
        _body(row["attestation"], "tagging"),
        _body(text.status, "tagging"),
    ]
    return _resource(
        "Annotation", f"{canvas}regions/{region.id}", text.citation, motivation=["commenting", "supplementing"],
        body=[body for body in bodies if body["value"]], target=_target(canvas, region.box),
    )  # fmt: skip


def _glyphs(source: Source, canvas: str, placed: list[Placed]) -> Iterator[Json]:
    for glyph in (glyph for each in placed for glyph in each.glyphs):
        if glyph.box:
            tags = (_body(tag, "tagging") for tag in (glyph.code, *glyph.marks))
            yield _resource(
                "Annotation", f"{canvas}glyphs/{glyph.id}", motivation="tagging",
                body=[_body(source.character(glyph), "describing"), *tags],
                target=_target(canvas, glyph.box, glyph.outline),
            )  # fmt: skip


def _body(value: str, purpose: str, **more: Any) -> Json:
    return {"type": "TextualBody", "purpose": purpose, "format": "text/plain", "value": value, **more}


def _target(canvas: str, box: list[int], outline: list[Polygon] | None = None) -> str | Json:
    fragment = "xywh={},{},{},{}".format(*shapes.xywh(box))
    if not outline:
        return f"{canvas}#{fragment}"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><path d="{shapes.svg_path(outline)}"/></svg>'
    selectors = [{"type": "FragmentSelector", "value": fragment}, {"type": "SvgSelector", "value": svg}]
    return {"type": "SpecificResource", "source": canvas, "selector": selectors}
