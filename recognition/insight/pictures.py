"""Search by an uploaded crop or a sketch."""

from pathlib import Path
from tempfile import TemporaryDirectory

from corpus import jobs
from corpus.history import Fields
from mdc.tree import UNREAD_NOTE
from recognition.engine import pictures
from recognition.insight import index, likeness
from recognition.learning.glyphs import NAME
from recognition.machine import machine_of
from recognition.models import Finding
from scans.files import open_document


def search(finding: Finding, source: str) -> Fields:
    machine = machine_of(finding.project, source)
    try:
        with TemporaryDirectory() as folder:
            (path := Path(folder, "picture")).write_bytes(finding.picture or b"")
            with open_document(path) as document:
                looks = pictures.looks_at(machine.model, document.page(0), mirrors=sorted({False, machine.is_egyptian}))
    except ValueError as error:
        raise jobs.JobFailed(str(error)) from error
    vector, odds = pictures.identify(machine.model, looks)
    near = index.nearest(finding.project_id, machine.model.version, vector, likeness.SIMILAR)
    return {
        "signs": [
            {"code": code, "confidence": round(p, 4)} for code, p in odds.items() if code not in (UNREAD_NOTE, NAME)
        ],
        "glyphs": [vars(tile) for tile in likeness.tiles(finding.project_id, near, likeness=near)],
    }
