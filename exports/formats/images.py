"""The pages themselves, upright and at full size, under the names that the other formats give them."""

from django.conf import settings
from django.urls import reverse

from corpus.actions.editions import restore_tiles
from corpus.models import Page
from exports.errors import NotReady
from exports.grouping import image_name, link
from exports.source import Source
from exports.streams import Pieces, zipped
from scans.crops import crop_jpeg


def write(source: Source) -> Pieces:
    used = {region.page for text in source.texts() for region in text.regions}
    pages = [page for page in source.pages.values() if page.pk in used]
    _require_tiles(pages)
    return zipped((image_name(page), jpeg(page)) for page in pages)


def jpeg(page: Page) -> bytes:
    _require_tiles([page])
    size = page.width, page.height
    try:
        return crop_jpeg(page.tiles_folder, size, (0, 0, *size), longest_side=max(size))
    except OSError as error:
        raise NotReady(
            f"Some tiles of {page} are missing. Delete the cache folder, and they are made again."
        ) from error


def url(source: Source, page: Page) -> str:
    if source.address:
        return link(source.address, image_name(page))
    return settings.PUBLIC_URL + reverse("api:page-image", args=[page.pk])


def _require_tiles(pages: list[Page]) -> None:
    missing = [page for page in pages if not (page.is_imported and page.tiles_folder.exists())]
    for page in missing:
        restore_tiles(page)
    if missing:
        raise NotReady(f"The picture of {missing[0]} is being made. Try again in a moment.")
