"""The jobs that run the engine. It is imported inside them, so that the web process never loads it."""

from django.core.files.base import ContentFile

from corpus import jobs
from corpus.actions import editions, people
from corpus.history import Act
from corpus.models import Edition, Job, Page, User
from transcription.actions import boxes, regions
from transcription.models import Glyph, Region


@jobs.handles(editions.READ_PAGE)
def read_page(job: Job) -> jobs.Commit:
    from recognition.reading import PageReader

    return PageReader(Page.objects.get(jobs=job)).read_page()


@jobs.handles(regions.READ_REGION)
def read_region(job: Job) -> jobs.Commit:
    from recognition.reading import PageReader

    region = Region.objects.get(pk=job.arguments["region_id"])
    return PageReader(region.page).read_region(region)


@jobs.handles(boxes.NAME_GLYPHS)
def name_glyphs(job: Job) -> jobs.Commit:
    from recognition.reading import PageReader

    glyphs = list(Glyph.objects.filter(pk__in=job.arguments["glyph_ids"], box__isnull=False))
    region = glyphs and glyphs[0].region
    return PageReader(region.page).name(glyphs, region) if region else lambda: None


@jobs.handles(people.MAKE_SAMPLE)
def make_sample(job: Job) -> jobs.Commit:
    from recognition import sample

    act, file = Act(User.objects.get(pk=job.arguments["user_id"])), ContentFile(sample.png(), "generated-sample.png")

    def add_to_project() -> None:
        edition = Edition.objects.get(pk=editions.create_edition(act, job.project, "Generated sample"))
        editions.upload_files(Act(act.by), edition, [file], editions.Numbering(first_number=1))

    return add_to_project
