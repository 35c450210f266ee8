"""Sets witnesses' texts of one passage side by side, sign by sign, and says how they differ."""

from mdc.collation.apparatus import Reading, Segment, groupings, segments
from mdc.collation.table import Absence, Collation, Row, Variation, collate, wording

__all__ = [
    "Absence",
    "Collation",
    "Reading",
    "Row",
    "Segment",
    "Variation",
    "collate",
    "groupings",
    "segments",
    "wording",
]
