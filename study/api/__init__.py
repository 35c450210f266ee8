"""The endpoints for study. They only read."""

from study.api.collation import Sections, Spells
from study.api.parallels import Drafts
from study.api.search import Hits, Spellings
from study.api.signs import Palaeography

__all__ = ["Drafts", "Hits", "Palaeography", "Sections", "Spellings", "Spells"]
