"""Makes each column crop a page, with one region that holds its text."""

from collections.abc import Mapping

from django.db.models import OuterRef, Subquery

from corpus import bulk, jobs
from corpus.actions import editions
from corpus.history import Act
from corpus.models import Edition, Page, Project, Upload
from corpus.models.jobs import Queue
from corpus.references import VOLUMES
from imports.pictures import Picture
from imports.texts.lines import Line
from transcription.actions import aligning
from transcription.actions.regions import READ_REGION, REGION_FIELDS
from transcription.models import Glyph, Region

TITLE = "OCR-PT-CT crops"


def add_crops(act: Act, project: Project, crops: Mapping[Line, Picture]) -> None:
    """Within the action that has written the lines. There is an edition for each volume."""
    by_volume: dict[str, dict[Line, Picture]] = {}
    for line, picture in crops.items():
        volume = str(line.section).partition(" ")[0]
        by_volume.setdefault(volume if volume in VOLUMES else "", {})[line] = picture
    for volume, own in by_volume.items():
        edition = editions.edition_called(act, project, TITLE, volume)
        for lines in bulk.batches(own):
            pages = _pages(act, edition, [own[line] for line in lines])
            _add_regions(act, project, {line: pages[own[line].sha256] for line in lines})


def _pages(act: Act, edition: Edition, pictures: list[Picture]) -> dict[str, Page]:
    """A page that has its size already is only tiled, and not searched for regions."""
    by_content = {picture.sha256: picture for picture in pictures}
    known = edition.pages.filter(upload__sha256__in=by_content, index=0).select_related("upload")
    pages = {page.upload.sha256: page for page in known}
    new = [picture for sha256, picture in by_content.items() if sha256 not in pages]
    uploads = Upload.objects.bulk_create(picture.upload_to(edition) for picture in new)
    events = ((upload.pk, None, None, {"name": upload.name, "sha256": upload.sha256}) for upload in uploads)
    bulk.record(act, edition.project_id, "upload", Upload, events)
    for page in Page.objects.bulk_create(
        Page(project_id=edition.project_id, edition=edition, upload=upload, index=0, width=p.width, height=p.height)
        for upload, p in zip(uploads, new, strict=True)
    ):
        pages[page.upload.sha256] = page
        jobs.enqueue(editions.IMPORT_PAGE, page.project_id, Queue.BULK, upload=page.upload, page=page)
    return pages


def _add_regions(act: Act, project: Project, pages: Mapping[Line, Page]) -> None:
    regions = Region.objects.bulk_create(
        Region(project=project, transcription_id=line.id, page=page, x1=0, y1=0, x2=page.width, y2=page.height)
        for line, page in pages.items()
    )
    events = ((r.pk, r.transcription_id, None, {name: getattr(r, name) for name in REGION_FIELDS}) for r in regions)
    bulk.record(act, project.pk, "import", Region, events)
    glyphs = Glyph.objects.filter(transcription__in=[line.id for line in pages], is_deleted=False)
    its_region = Region.objects.filter(transcription=OuterRef("transcription"), is_deleted=False).values("pk")[:1]
    glyphs.update(region=Subquery(its_region))
    with_signs = set(glyphs.values_list("transcription", flat=True))
    for region in regions:
        if region.transcription_id in with_signs:
            aligning.queue_alignment(None, region, Queue.BULK)
        else:
            jobs.enqueue(READ_REGION, project.pk, Queue.BULK, page=region.page, region_id=region.pk)
