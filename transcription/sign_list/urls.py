"""Screens, and endpoints under /api/v1/."""

from django.urls import URLPattern, path

from transcription.sign_list import pictures

urlpatterns = [path("signs/<str:code>.svg", pictures.sign_picture, name="sign_picture")]
api_patterns: list[URLPattern] = []
