"""Endpoints under /api/v1/. Outlines have no screen but the workbench."""

from django.urls import URLPattern

from recognition.outlines.api import Outlines
from transcription.api.base import ProjectRouter

router = ProjectRouter()
router.register("glyphs", Outlines, "glyph")

urlpatterns: list[URLPattern] = []
api_patterns = router.urls
