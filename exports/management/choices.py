"""The arguments that choose texts, which are the API's parameters."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.management.base import CommandParser

from exports.choosing import ExportFilter


def add_choices(parser: CommandParser, names: Iterable[str]) -> None:
    for name in names:
        about = ExportFilter.base_filters[name].extra.get("help_text", "")
        parser.add_argument(f"--{name.replace('_', '-')}", help=about)


def chosen(options: Mapping[str, Any]) -> dict[str, str]:
    return {name: options[name] for name in ExportFilter.base_filters if options.get(name) is not None}
