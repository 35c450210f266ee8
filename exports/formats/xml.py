"""What the XML formats share. It avoids lxml, whose memory grows with every `xml:id` that a thread has written."""

import re
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any
from xml.etree.ElementTree import Element as Element
from xml.etree.ElementTree import SubElement, indent, tostring

XML_ID, XML_LANG = "xml:id", "xml:lang"
SOFTWARE_VERSION = version("medu")

_SCHEMA_INSTANCE = "http://www.w3.org/2001/XMLSchema-instance"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def root(tag: str, namespace: str, schema: str | None = None) -> Element:
    """Elements that are added to it need no namespace: they are written inside its default one."""
    located = {"xmlns:xsi": _SCHEMA_INSTANCE, "xsi:schemaLocation": f"{namespace} {schema}"} if schema else {}
    return Element(tag, {"xmlns": namespace} | located)


def add(parent: Element, tag: str, text: object = None, /, **attributes: Any) -> Element:
    """Attributes that are None or empty are left out."""
    given = {name: _legal(value) for name, value in attributes.items() if value is not None and value != ""}
    element = SubElement(parent, tag, given)
    if text is not None:
        element.text = _legal(text)
    return element


def _legal(value: object) -> str:
    """Text pasted from a word processor can hold control characters that XML cannot. They become spaces."""
    text = str(value)
    return text if text.isprintable() else _NOT_XML.sub(" ", text)


def document(root: Element, running: Iterable[Element] = ()) -> bytes:
    """Indented, except within the `running` elements, where white space would be part of the text."""
    held = [(element, list(element)) for element in running]
    for element, _ in held:
        del element[:]
    indent(root)
    for element, children in held:
        element.extend(children)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'.encode()


def points(polygon: Iterable[Iterable[float]]) -> str:
    return " ".join(f"{round(x)},{round(y)}" for x, y in polygon)
