"""The jobs that turn an uploaded file into pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from corpus import jobs
from corpus.actions import editions
from corpus.history import Act
from corpus.models import Job, Page, Upload

if TYPE_CHECKING:
    from scans.files import Document, Pixels

_in_hand: dict[tuple[str, int], "Pixels"] = {}


@contextmanager
def _opened(upload: Upload) -> Iterator["Document"]:
    from scans.files import UnreadableFile, open_document  # Only workers decode files.

    try:
        with open_document(Path(upload.file.path)) as document:
            yield document
    except UnreadableFile as error:
        raise jobs.JobFailed(str(error)) from error


def pixels_of(page: Page) -> "Pixels":
    """The last page is kept, as a worker reads the one that it has just imported, and people draw box after box."""
    key = str(page.upload.file), page.index
    if key not in _in_hand:
        _in_hand.clear()  # First, so that two folios are never held.
        with _opened(page.upload) as document:
            _in_hand[key] = document.page(page.index)
    return _in_hand[key]


@jobs.handles(editions.OPEN_UPLOAD)
def open_upload(job: Job) -> jobs.Commit:
    upload = Upload.objects.get(jobs=job)
    with _opened(upload) as document:
        count = document.page_count
    return lambda: editions.add_pages(Act(None), upload, count)


@jobs.handles(editions.IMPORT_PAGE)
def import_page(job: Job) -> jobs.Commit:
    from scans.tiles import write_tiles

    page = Page.objects.get(jobs=job)
    pixels = pixels_of(page)
    write_tiles(pixels, page.tiles_folder)
    return lambda: editions.finish_import(Act(None), page, width=pixels.shape[1], height=pixels.shape[0])
