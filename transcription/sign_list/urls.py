"""Screens, and endpoints under /api/v1/."""

from django.urls import URLPattern, path

from transcription.sign_list import pictures

urlpatterns = [
    path("signs/<str:code>.svg", pictures.sign_picture, name="sign_picture"),
    path("projects/<int:pk>/sign-list/<str:code>.svg", pictures.picture, name="sign_picture"),
]
api_patterns: list[URLPattern] = []
