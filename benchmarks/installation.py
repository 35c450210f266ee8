"""A Medu in this process, on an empty data folder, with no workers."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command

from benchmarks.figures import in_folder


def set_up() -> None:
    """On the data folder that the environment names. Modules with models can be imported only afterwards."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "medu.settings"
    django.setup()
    call_command("migrate", verbosity=0)


@contextmanager
def scratch_medu() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= in_folder(folder)
        set_up()
        yield
