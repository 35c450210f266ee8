"""Screens, and endpoints under /api/v1/."""

from django.urls import path

from transcription.api.base import ProjectRouter
from transcription.sign_list import api, views

urlpatterns = [
    path("projects/<int:pk>/sign-list/", views.sign_list, name="sign_list"),
    path("projects/<int:pk>/sign-list/add/", views.add_sign, name="add_sign"),
    path("projects/<int:pk>/sign-list/script/", views.choose_script, name="choose_script"),
    path("projects/<int:pk>/sign-list/<str:code>.svg", views.sign_picture, name="sign_picture"),
    path("signs/<int:pk>/", views.change_sign, name="change_sign"),
]

router = ProjectRouter()
router.register("signs", api.Signs, "sign")
router.register("glyphs", api.TaughtGlyphs, "glyph")
api_patterns = router.urls
