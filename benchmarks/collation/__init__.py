"""Collation against CollateX, the spelling inventory against pandas, and the study screens at de Buck's size."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import django
from django.core.management import call_command

from benchmarks.collation import against_collatex
from benchmarks.figures import Figure, in_folder


def measure(data: Path) -> Iterator[Figure]:
    yield from against_collatex.measure(data)
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= in_folder(folder) | {"DJANGO_SETTINGS_MODULE": "medu.settings"}
        django.setup()
        call_command("migrate", verbosity=0)
        from benchmarks.collation import coffin_texts, timings

        yield from coffin_texts.measure(data)
        yield from timings.measure(data)
