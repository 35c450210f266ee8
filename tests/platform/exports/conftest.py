import csv
import json
from io import BytesIO, StringIO
from zipfile import ZipFile

import numpy as np
import pytest
from lxml import etree

from corpus import jobs
from corpus.models import Job
from corpus.models.jobs import Queue
from exports.releases import WRITE_FILE
from scans.tiles import write_tiles

OUTLINE = [[[0, 0], [40, 0], [0, 10]], [[30, 12], [40, 12], [40, 18]]]  # Two pieces, of 200 and 30 pixels.


def table(content):
    return list(csv.DictReader(StringIO(content.decode(), newline="")))


def records(content):
    return [json.loads(line) for line in content.splitlines()]


def unzipped(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Xml:
    """Paths name the document's own namespace `x`."""

    def __init__(self, content):
        self.root = etree.fromstring(content)

    def __call__(self, path):
        return self.root.xpath(path, namespaces={"x": self.root.nsmap[None]})


@pytest.fixture
def export(viewer, project):
    def export(key, **query):
        response = viewer.client.get(f"/api/v1/projects/{project.pk}/exports/{key}/", query)
        assert response.status_code == 200, response.content
        return response.getvalue()

    return export


@pytest.fixture
def tiles(page, settings, tmp_path):
    """A grey page that is black from x = 600 on."""
    settings.CACHE_DIR = tmp_path
    page.width, page.height = 700, 950
    page.save()
    pixels = np.full((950, 700), 200, np.uint8)
    pixels[:, 600:] = 0
    write_tiles(pixels, page.tiles_folder)


def write_releases():
    Job.objects.exclude(kind=WRITE_FILE).delete()
    while jobs.run_next(Queue.LONG):
        pass
