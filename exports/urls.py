"""Screens, and endpoints under /api/v1/."""

from django.urls import path

from exports import api, views
from transcription.api.base import ProjectRouter

urlpatterns = [
    path("projects/<int:pk>/exports/", views.exports, name="exports"),
    path("projects/<int:pk>/exports/<slug:key>/", views.download, name="download"),
    path("projects/<int:pk>/releases/", views.make_release, name="make_release"),
    path("releases/<int:pk>/", views.release, name="release"),
    path("releases/<int:pk>/retry/", views.retry_release, name="retry_release"),
    path("releases/<int:pk>/files/<slug:key>/", views.release_file, name="release_file"),
]

router = ProjectRouter()
router.register("releases", api.Releases, "release")
api_patterns = [
    path("projects/<int:project>/exports/", api.Exports.as_view({"get": "formats"}), name="formats"),
    path("projects/<int:project>/exports/<slug:key>/", api.Exports.as_view({"get": "export"}), name="export"),
    path("projects/<int:project>/manifest/", api.Exports.as_view({"get": "manifest"}), name="manifest"),
    path("pages/<int:pk>/image/", api.PageImages.as_view({"get": "image"}), name="page-image"),
    *router.urls,
]
