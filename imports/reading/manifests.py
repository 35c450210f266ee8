"""IIIF Presentation manifests, versions 2 and 3."""

import html
import json
import re
from dataclasses import dataclass
from typing import Any

from corpus.errors import Refusal
from corpus.references import tidy

MAX_ADDRESS = 2_000


@dataclass(frozen=True)
class Leaf:
    """A canvas."""

    label: str
    image: str  # The address of the whole image at its full size; blank if the canvas has none.


@dataclass(frozen=True)
class Manifest:
    label: str
    terms: str  # Who is to be credited, and under what licence.
    leaves: list[Leaf]


def read(source: str) -> Manifest:
    try:
        manifest = json.loads(source)
    except (ValueError, RecursionError) as error:
        cause = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise Refusal(f"This is not JSON{cause}. Give the manifest itself, and not a page that shows it.") from None
    if _type(manifest) == "Collection":
        raise Refusal("This is a IIIF collection. Import its manifests one by one.")
    canvases = _list(_get(manifest, "items")) or _list(_get(manifest, "sequences", "canvases"))
    if not (isinstance(manifest, dict) and _type(manifest) == "Manifest" and canvases):
        raise Refusal("This is not a IIIF manifest of version 2 or 3, or it has no canvases.")
    terms = (
        _get(manifest, "requiredStatement", "value"),
        *(manifest.get(n) for n in ("attribution", "rights", "license")),
    )
    leaves = [Leaf(_words(_get(canvas, "label")), _image(canvas)) for canvas in canvases]
    return Manifest(_words(manifest.get("label")), " ".join(filter(None, map(_words, terms))), leaves)


def _image(canvas: Any) -> str:
    """Of a choice of images, the default."""
    body = _get(canvas, "items", "items", "body") or _get(canvas, "images", "resource")
    if _type(body) in ("Choice", "SpecificResource"):
        body = next(filter(None, (_get(body, name) for name in ("items", "default", "source", "full"))), None)
    if _type(body) not in ("Image", ""):
        return ""
    for service in _list(_get(body, "service")):
        about = f"{_type(service)} {_get(service, '@context')} {_get(service, 'profile')}"
        if _id(service) and ("ImageService" in about or "/image" in about or "level" in about):
            is_first = "ImageService1" in about or "/image/1/" in about or "library.stanford.edu" in about
            size = "max" if "ImageService3" in about or "/image/3/" in about else "full"
            base = _id(service).removesuffix("/info.json").rstrip("/")
            return f"{base}/full/{size}/0/{'native' if is_first else 'default'}.jpg"
    return _id(body)


def _list(value: Any) -> list[Any]:
    """JSON-LD lets one value stand for a list of one."""
    return value if isinstance(value, list) else [value] if value else []


def _get(value: Any, *path: str) -> Any:
    """Wherever there is a list on the way, its first item is taken."""
    for name in path:
        value = next(iter(_list(value)), None)
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _type(value: Any) -> str:
    return str(_get(value, "type") or _get(value, "@type") or "").rpartition(":")[2]


def _id(value: Any) -> str:
    address = value if isinstance(value, str) else _get(value, "id") or _get(value, "@id")
    return address.strip() if isinstance(address, str) and len(address) <= MAX_ADDRESS and address.isprintable() else ""


def _words(value: Any) -> str:
    """A label is a string, a list of `@value`s or a map by language. English is preferred."""
    if isinstance(value, dict) and "@value" not in value:
        value = value.get("en") or value.get("none") or next(iter(value.values()), "")
    value = min(_list(value), key=lambda each: _get(each, "@language") != "en", default="")
    text = value.get("@value") if isinstance(value, dict) else value
    markup = str(text)[:2_000] if isinstance(text, str | int) else ""
    return "".join(filter(str.isprintable, tidy(html.unescape(re.sub(r"<[^<>]*>", "", markup)))))
