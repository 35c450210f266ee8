"""A IIIF manifest, whose canvases become the pages of an edition."""

import hashlib
import re
import time

from django.conf import settings

from corpus.actions import editions
from corpus.errors import Refusal
from corpus.history import Act
from corpus.models import Role
from corpus.references import VOLUMES
from imports.importer import Importer, Option, Order, Plan
from imports.models import Canvas
from imports.pictures import Picture, keep, picture_in
from imports.reading import manifests
from imports.reading.fetching import fetch
from imports.reading.manifests import MAX_ADDRESS, Leaf
from imports.reading.sources import Source
from imports.report import Outcome, Report

MAX_CANVASES = 2_000
MANIFEST_BYTES, MANIFEST_SECONDS = 32 * 2**20, 30
IMAGE_BYTES, IMAGE_SECONDS = 256 * 2**20, 120
TOTAL_SECONDS = 2 * 3600
OPTIONS = (
    Option("address", "Address", "The manifest’s web address, unless you have it as a file.", MAX_ADDRESS),
    Option("edition", "Edition", "A new edition’s title, or one to add to. Blank takes the manifest’s label.", 200),
    Option("volume", "Volume", "I to VIII, for de Buck’s Coffin Texts.", 4),
    Option("canvases", "Canvases", "Such as 10-40, counted from 1. Blank takes them all.", 20),
)

_PAGE_NUMBER = re.compile(r"(?:p\.?|page|s\.|seite|pag\.|pl\.|plate|taf\.|tafel)? ?\[?(\d{1,5})\]?", re.IGNORECASE)


def plan(order: Order, report: Report) -> Plan:
    volume = order.options["volume"].upper()
    if volume not in ("", *VOLUMES):
        raise Refusal(f"The volume must be one of {', '.join(VOLUMES)}.")
    manifest = manifests.read(_manifest(order).read_text())
    title = order.options["edition"] or manifest.label[:200] or "Untitled manifest"
    edition = order.project.edition_set.filter(title=title, volume=volume).first()
    known = set(Canvas.objects.filter(upload__edition=edition).values_list("address", flat=True))
    new: dict[int, Leaf] = {}
    for place, leaf in _chosen(manifest.leaves, order.options["canvases"]):
        if not leaf.image:
            report.note(f"Canvas {place}", "It has no image, so it is left out.")
            continue
        report.count("pages", Outcome.UNCHANGED if leaf.image in known else Outcome.NEW)
        report.show(Edition=title, Label=leaf.label, Page=str(_number(leaf) or ""), Image=leaf.image)
        new |= {} if leaf.image in known else {place: leaf}
        known.add(leaf.image)
    report.count("editions", Outcome.UNCHANGED if edition else Outcome.NEW, bool(edition or new))
    if manifest.terms:
        report.note("Terms of use", manifest.terms)
    pictures: dict[Leaf, Picture] = {}

    def apply(act: Act) -> None:
        if not pictures:
            return
        edition = editions.edition_called(act, order.project, title, volume)
        uploads = [picture.upload_to(edition) for picture in pictures.values()]
        for leaf, upload in zip(pictures, uploads, strict=True):
            upload.first_number, upload.unnumbered_leaves = _number(leaf), _number(leaf) is None
        editions.add_uploads(act, edition, uploads)
        ids = dict(edition.uploads.values_list("sha256", "pk"))
        Canvas.objects.bulk_create(
            Canvas(project=order.project, address=leaf.image, upload_id=ids[picture.sha256])
            for leaf, picture in pictures.items()
        )

    return Plan(apply, lambda: pictures.update(_fetched(order, new)))


def _manifest(order: Order) -> Source:
    """It is fetched once, so that what is imported is what was previewed."""
    address = order.options["address"]
    if len(order.sources) + bool(address) != 1:
        raise Refusal("Give either a manifest's address, or one manifest as a file.")
    order.folder.mkdir(parents=True, exist_ok=True)
    source = Source(address, order.folder / "manifest") if address else order.sources[0]
    if not source.path.exists():
        fetch(address, source.path, most_bytes=MANIFEST_BYTES, seconds=MANIFEST_SECONDS)
    if source.path.stat().st_size > MANIFEST_BYTES:
        raise source.refusal(f"A manifest may have at most {MANIFEST_BYTES // 2**20} MB.")
    return source


def _chosen(leaves: list[Leaf], typed: str) -> list[tuple[int, Leaf]]:
    span = re.fullmatch(r"(\d+)(?: ?[-–] ?(\d+))?", typed or f"1-{len(leaves)}")
    first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
    if not 1 <= first <= last <= len(leaves):
        raise Refusal(f"Give the canvases as a range within 1-{len(leaves)}.")
    if last - first >= MAX_CANVASES:
        raise Refusal(
            f"One import may fetch at most {MAX_CANVASES:,} canvases. Give a range, such as 1-{MAX_CANVASES}."
        )
    return list(enumerate(leaves[first - 1 : last], first))


def _number(leaf: Leaf) -> int | None:
    return int(printed[1]) if (printed := _PAGE_NUMBER.fullmatch(leaf.label)) else None


def _fetched(order: Order, leaves: dict[int, Leaf]) -> dict[Leaf, Picture]:
    """What has come is not fetched again when a failed import is tried once more."""
    pictures: dict[Leaf, Picture] = {}
    room, deadline = settings.MAX_UPLOAD_BYTES, time.monotonic() + TOTAL_SECONDS
    for place, leaf in leaves.items():
        name = f"Canvas {place} ({leaf.label[:100].replace('/', ' ')})" if leaf.label else f"Canvas {place}"
        source = Source(name, order.folder / hashlib.sha256(leaf.image.encode()).hexdigest())
        try:
            if not source.path.exists():
                fetch(leaf.image, source.path, most_bytes=IMAGE_BYTES, seconds=IMAGE_SECONDS)
            pictures[leaf] = picture_in(source)
        except Refusal as refusal:
            source.path.unlink(missing_ok=True)
            raise Refusal(str(refusal), place=f"{name}, {leaf.image}") from refusal
        room -= source.path.stat().st_size
        if room < 0 or time.monotonic() > deadline:
            limits = f"{settings.MAX_UPLOAD_BYTES // 2**20:,} MB, for at most {TOTAL_SECONDS // 3600} hours"
            raise source.refusal(f"One import may fetch at most {limits}. Give a range of the canvases before this.")
        order.progress(len(pictures) / len(leaves))
    keep(order.project.pk, pictures.values())
    return pictures


IMPORTER = Importer(
    "iiif",
    "IIIF",
    "A library’s manifest, of version 2 or 3. Its images are fetched, and read like any uploaded page.",
    plan,
    Role.EDITOR,
    OPTIONS,
    needs_files=False,
)
