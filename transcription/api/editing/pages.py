from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import access
from corpus.actions import editions
from corpus.history import Act
from corpus.models import Page
from mdc.geometry import Box
from transcription import presence
from transcription.actions import pages, regions, undoing, workflow
from transcription.api import requests
from transcription.api.base import Endpoints, checked
from transcription.api.editing.base import PAGE, writes
from transcription.api.editing.steps import Rows, cite_in, seen_in, submit_in
from transcription.api.pages import NewsSerializer, PageSerializer, news_of, page_state


class Pages(Endpoints):
    queryset = Page.objects.all()

    @extend_schema(responses=PageSerializer)
    def retrieve(self, request: Request, pk: int) -> Response:
        """The page with its transcriptions, and whether it is still being read."""
        return Response(page_state(self.get_object().pk))

    @extend_schema(request=requests.Watch, responses=NewsSerializer)
    @action(["post"], detail=True)
    def watch(self, request: Request, pk: int) -> Response:
        """Say where you are; learn who else is here, and from `stamp` and `event_count` what has changed."""
        page, user = self.row(pk), access.user_of(request)
        return Response(news_of(page, presence.note(page, user, checked(requests.Watch, request)["transcription"])))

    @writes(requests.Draw)
    def draw(self, act: Act, page: Page, box: Box) -> int:
        """Draw a region, which gets a transcription of its own and is then read."""
        return regions.draw_region(act, page, box)

    @writes(requests.Recut, PAGE)
    def recut(self, act: Act, page: Page, cuts: Rows) -> int:
        """Give several regions new boxes at once."""
        boxes, seen = ({cut["id"]: cut[name] for cut in cuts} for name in ("box", "version"))
        return regions.recut(act, page, boxes, seen)

    @writes(requests.Number, PAGE)
    def number(self, act: Act, page: Page, number: int | None) -> int:
        """Fix the printed number, or with null say that there is none. Later pages count on from it."""
        return editions.number_page(act, page, number)

    @writes(requests.Write, PAGE)
    def remove(self, act: Act, page: Page) -> int:
        """Take a wrong or doubled scan out of its edition. Its file is kept."""
        return pages.remove_page(act, page)

    @writes(requests.Write, PAGE)
    def bring_back(self, act: Act, page: Page) -> int:
        """Put a removed page back, with its regions."""
        return pages.bring_back_page(act, page)

    @writes(requests.Undo)
    def undo(self, act: Act, page: Page, target: UUID) -> int:
        """Take back an action of your own. To redo it, undo this one."""
        return undoing.undo(act, page.project_id, target)

    @writes(requests.Cite, PAGE)
    def cite(self, act: Act, page: Page, transcriptions: Rows) -> int:
        """On a numbered page of one of de Buck's volumes, a section needs only its letter."""
        cite_in(act, page.project_id, transcriptions, page.section_reference)
        return page.pk

    @writes(requests.Submit, PAGE)
    def submit(self, act: Act, page: Page, transcriptions: Rows) -> int:
        """Hand texts in to be verified: all those named, or none."""
        submit_in(act, page.project_id, transcriptions)
        return page.pk

    @writes(requests.Step, PAGE)
    def verify(self, act: Act, page: Page, transcriptions: Rows) -> int:
        """Publish texts that somebody else submitted. It takes a reviewer."""
        workflow.verify(act, seen_in(page.project_id, transcriptions))
        return page.pk

    @writes(requests.SendBack, PAGE)
    def send_back(self, act: Act, page: Page, transcriptions: Rows, reason: str) -> int:
        """Return submitted texts to review. The reason becomes a comment on each."""
        workflow.send_back(act, seen_in(page.project_id, transcriptions), reason)
        return page.pk

    @writes(requests.Step, PAGE)
    def withdraw(self, act: Act, page: Page, transcriptions: Rows) -> int:
        """Stop publishing texts. It takes a reviewer."""
        workflow.withdraw(act, seen_in(page.project_id, transcriptions))
        return page.pk
