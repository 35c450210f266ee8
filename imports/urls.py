"""Screens, and endpoints under /api/v1/."""

from django.urls import path

from imports import api
from imports.views import importing, unplaced
from transcription.api.base import ProjectRouter

router = ProjectRouter()
router.register("imports", api.Imports, "import")
router.register("drafts", api.Drafts, "draft")

urlpatterns = [
    path("projects/<int:pk>/imports/", importing.imports, name="imports"),
    path("projects/<int:pk>/imports/<slug:kind>/", importing.bring, name="bring_import"),
    path("imports/<int:pk>/", importing.preview, name="import"),
    path("imports/<int:pk>/confirm/", importing.confirm, name="confirm_import"),
    path("imports/<int:pk>/check/", importing.check_again, name="check_import"),
    path("imports/<int:pk>/discard/", importing.discard, name="discard_import"),
    path("texts/<int:pk>/unplaced/", unplaced.unplaced, name="unplaced"),
    path("texts/<int:pk>/unplaced/wording/", unplaced.reword, name="reword_unplaced"),
    path("texts/<int:pk>/unplaced/step/", unplaced.take_step, name="step_unplaced"),
    path("texts/<int:pk>/unplaced.svg", unplaced.picture, name="unplaced_picture"),
]
api_patterns = router.urls
