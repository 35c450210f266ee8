"""Collation against CollateX, the spelling inventory against pandas, and the study screens at de Buck's size."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.collation import against_collatex
from benchmarks.figures import Figure
from benchmarks.installation import scratch_medu


def measure(data: Path) -> Iterator[Figure]:
    yield from against_collatex.measure(data)
    with scratch_medu():
        from benchmarks.collation import coffin_texts, timings

        yield from coffin_texts.measure(data)
        yield from timings.measure(data)
