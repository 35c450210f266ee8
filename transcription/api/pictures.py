"""A page's pixels, as the screens get them."""

from django.http import Http404, HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from corpus.views import editions
from transcription.api.base import Endpoints
from transcription.crops import crop_box
from transcription.models import Glyph, Region

jpeg = extend_schema(responses={(200, "image/jpeg"): bytes})


class PagePictures(Endpoints):
    @jpeg
    @action(detail=True)
    def thumbnail(self, request: Request, pk: int) -> HttpResponse:
        """The whole page, small."""
        return editions.thumbnail(request, pk)

    @jpeg
    @action(detail=True, url_path="tiles/<int:level>/<int:x>/<int:y>")
    def tile(self, request: Request, pk: int, level: int, x: int, y: int) -> HttpResponse:
        """A square of 512 pixels. Level 0 is the whole page in one, and each next level doubles it."""
        return editions.tile(request, pk, level, x, y)

    @jpeg
    @action(detail=True, url_path="crops/<int:x1>,<int:y1>,<int:x2>,<int:y2>")
    def crop(self, request: Request, pk: int, x1: int, y1: int, x2: int, y2: int) -> HttpResponse:
        """A box of the page, halved in size until it is at most 900 pixels long."""
        return editions.crop(request, pk, x1, y1, x2, y2)


class RegionPictures(Endpoints):
    queryset = Region.objects.all()

    @jpeg
    @action(detail=True)
    def crop(self, request: Request, pk: int) -> HttpResponse:
        """The region's box of its page."""
        region = self.get_object()
        return editions.crop(request, region.page_id, *region.box.rounded())


class GlyphPictures(Endpoints):
    queryset = Glyph.objects.select_related("region__page")

    @jpeg
    @action(detail=True)
    def crop(self, request: Request, pk: int) -> HttpResponse:
        """The glyph's box, with a margin. A glyph that was typed has none."""
        glyph = self.get_object()
        if glyph.box is None:
            raise Http404
        return editions.crop(request, glyph.region.page_id, *crop_box(glyph))
