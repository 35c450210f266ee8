"""The table of importers. Each of these modules has one, as `IMPORTER`."""

from importlib import import_module

from imports.importer import Importer

_MODULES = ("lines", "witnesses", "spells", "ocr", "jsesh", "iiif", "sign_list", "unikemet")

IMPORTERS: dict[str, Importer] = {
    importer.name: importer for importer in (import_module(f"{__name__}.{name}").IMPORTER for name in _MODULES)
}
OPTIONS = {option.name: option for importer in IMPORTERS.values() for option in importer.options}
