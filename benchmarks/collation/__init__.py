"""Collation against CollateX, and the spelling inventory against pandas."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.collation import against_collatex
from benchmarks.figures import Figure
from benchmarks.installation import scratch_medu


def measure(data: Path) -> Iterator[Figure]:
    yield from against_collatex.measure(data)
    with scratch_medu():
        from benchmarks.collation import coffin_texts

        yield from coffin_texts.measure(data)
