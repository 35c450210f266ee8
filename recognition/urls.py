"""Screens, and endpoints under /api/v1/."""

from django.urls import path

from recognition import api
from recognition.views import insight, library
from transcription.api.base import ProjectRouter

urlpatterns = [
    path("projects/<int:pk>/model/", library.model, name="model"),
    path("projects/<int:pk>/model/choose/", library.choose, name="choose_model"),
    path("projects/<int:pk>/model/target/", library.target, name="set_target"),
    path("projects/<int:pk>/model/fine-tune/", library.fine_tune, name="fine_tune"),
    path("projects/<int:pk>/model/import/", library.import_file, name="import_model"),
    path("projects/<int:pk>/model/pretrained/", library.pretrained, name="add_pretrained"),
    path("projects/<int:pk>/model/labelled-set/", insight.labelled_set, name="labelled_set"),
    path("projects/<int:pk>/model/report/", insight.report, name="model_report"),
    path("projects/<int:pk>/model/map/", insight.sign_map, name="sign_map"),
    path("projects/<int:pk>/model/mislabelled/", insight.mislabelled, name="mislabelled"),
    path("projects/<int:pk>/similar/", insight.similar, name="similar"),
    path("glyphs/<int:pk>/similar/", insight.similar_to_glyph, name="similar_to_glyph"),
    path("models/<int:pk>/cancel/", library.cancel, name="cancel_model"),
    path("findings/<int:pk>/wait/", insight.wait, name="wait_for_finding"),
]

router = ProjectRouter()
router.register("models", api.Models, "model")
router.register("reading", api.Reading, "reading")
router.register("findings", api.Findings, "finding")
router.register("glyphs", api.Likeness, "likeness")
api_patterns = router.urls
