"""A project's screens, as its menu lists them."""

from typing import Any

from django import template
from django.urls import reverse

register = template.Library()

MENU = {
    "Review": {"project": "Editions", "queue": "Queue", "signs": "Review by sign", "history": "History"},
    "Study": {
        "spells": "Collation", "search": "Search", "spellings": "Spellings", "palaeography": "Palaeography",
        "similar": "Similar signs",
    },
    "Machine": {"model": "Model", "model_report": "Report", "sign_map": "Map", "mislabelled": "Possibly mislabelled"},
    "Data": {"witnesses": "Witnesses", "sign_list": "Sign list", "imports": "Import", "exports": "Export"},
    "Team": {"dashboard": "Dashboard", "members": "Members", "tokens": "API tokens"},
}  # fmt: skip


@register.inclusion_tag("menu.html")
def menu(project_id: int, path: str) -> dict[str, Any]:
    """A screen belongs to the entry whose address begins its own."""
    groups = {
        title: {reverse(name, args=[project_id]): label for name, label in entries.items()}
        for title, entries in MENU.items()
    }
    above = [address for entries in groups.values() for address in entries if path.startswith(address)]
    return {"groups": groups, "current": max(above, key=len, default="")}
