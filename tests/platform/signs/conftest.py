import numpy as np
import pytest

from corpus.history import Act
from corpus.models import Page, Project, Script
from scans.tiles import write_tiles
from transcription.sign_list import actions


@pytest.fixture
def add(project, lead):
    return lambda *fields: actions.add_sign(Act(lead.user), project.pk, *fields)


@pytest.fixture
def other_script(project):
    Project.objects.filter(pk=project.pk).update(script=Script.OTHER)


@pytest.fixture
def scanned(page):
    """The page, small and with pixels."""
    Page.objects.filter(pk=page.pk).update(width=200)
    write_tiles(np.random.default_rng(0).integers(0, 255, (1000, 200), np.uint8), page.tiles_folder)
