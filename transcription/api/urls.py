from django.urls import path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from transcription.api import editing, signs, verified

router = SimpleRouter(use_regex_path=False)
router.register("transcriptions", verified.Transcriptions, "transcription")
router.register("projects", verified.Projects, "project")
router.register("pages", editing.Pages, "page")
router.register("drafts", editing.Drafts, "draft")
router.register("regions", editing.Regions, "region")
router.register("glyphs", editing.Glyphs, "glyph")
router.register("signs", signs.Signs, "sign")

app_name = "api"
urlpatterns = [path("schema/", SpectacularAPIView.as_view(), name="schema"), *router.urls]
