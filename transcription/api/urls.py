from django.urls import path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from transcription.api import changes, projects, verified
from transcription.api.base import ProjectRouter
from transcription.api.editing import glyphs, pages, texts

router = SimpleRouter(use_regex_path=False)
router.register("transcriptions", verified.Transcriptions, "transcription")
router.register("projects", projects.Projects, "project")
router.register("pages", pages.Pages, "page")
router.register("drafts", texts.Drafts, "draft")
router.register("regions", texts.Regions, "region")
router.register("comments", texts.Comments, "comment")
router.register("glyphs", glyphs.Glyphs, "glyph")

in_project = ProjectRouter()
in_project.register("changes", changes.Changes, "change")

urlpatterns = [path("schema/", SpectacularAPIView.as_view(), name="schema"), *router.urls, *in_project.urls]
