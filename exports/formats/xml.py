"""What the XML formats share."""

import re
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from lxml import etree

Element = etree._Element
XML_ID, XML_LANG = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("id", "lang"))
SOFTWARE_VERSION = version("medu")

_SCHEMA_LOCATION = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def root(tag: str, namespace: str, schema: str | None = None) -> Element:
    """Elements that are added to it need no namespace: they are written inside its default one."""
    element = etree.Element(tag, nsmap={None: namespace})  # type: ignore[dict-item]
    if schema:
        element.set(_SCHEMA_LOCATION, f"{namespace} {schema}")
    return element


def add(parent: Element, tag: str, text: object = None, /, **attributes: Any) -> Element:
    """Attributes that are None or empty are left out."""
    element = etree.SubElement(parent, tag)
    for name, value in attributes.items():
        if value is not None and value != "":
            element.set(name, legal(value))
    if text is not None:
        element.text = legal(text)
    return element


def legal(value: object) -> str:
    """Text pasted from a word processor can hold control characters that XML cannot. They become spaces."""
    text = str(value)
    return text if text.isprintable() else _NOT_XML.sub(" ", text)


def document(element: Element) -> bytes:
    return etree.tostring(element, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def points(polygon: Iterable[Iterable[float]]) -> str:
    return " ".join(f"{round(x)},{round(y)}" for x, y in polygon)
