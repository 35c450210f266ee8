from django.urls import path
from django.views.generic import RedirectView
from rest_framework.routers import SimpleRouter

from transcription.api import (
    catalogue,
    changes,
    editions,
    events,
    jobs,
    listings,
    people,
    pictures,
    projects,
    schema,
    secrets,
    sheets,
    team,
    verified,
)
from transcription.api.base import Endpoints, ProjectRouter
from transcription.api.editing import glyphs, pages, steps, texts

router = SimpleRouter(use_regex_path=False)
router.register("transcriptions", verified.Transcriptions, "transcription")
router.register("projects", projects.Projects, "project")

# Several sets of endpoints may share a prefix, each with one job.
IN_PROJECT: dict[tuple[str, str], list[type[Endpoints]]] = {
    ("changes", "change"): [changes.Changes],
    ("members", "member"): [people.Members],
    ("invitations", "invitation"): [secrets.Invitations],
    ("tokens", "token"): [secrets.Tokens],
    ("witnesses", "witness"): [catalogue.Witnesses],
    ("spells", "spell"): [catalogue.Spells],
    ("sections", "section"): [catalogue.Sections],
    ("copies", "copy"): [catalogue.Copies],
    ("editions", "edition"): [editions.Editions],
    ("uploads", "upload"): [editions.Uploads],
    ("jobs", "job"): [jobs.Jobs],
    ("queue", "queue"): [team.Queue],
    ("assignments", "assignment"): [team.Assignments],
    ("unreviewed", "unreviewed"): [sheets.Unreviewed],
    ("events", "event"): [events.Events],
    ("pages", "page"): [listings.PageList, pages.Pages, pictures.PagePictures],
    ("drafts", "draft"): [listings.DraftList, texts.Drafts, steps.Steps],
    ("regions", "region"): [listings.RegionList, texts.Regions, pictures.RegionPictures],
    ("glyphs", "glyph"): [listings.GlyphList, glyphs.Glyphs, pictures.GlyphPictures],
    ("comments", "comment"): [listings.CommentList, texts.Comments],
}
in_project = ProjectRouter()
in_project.registry += [(prefix, each, name) for (prefix, name), sets in IN_PROJECT.items() for each in sets]

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api:docs"), name="root"),
    path("docs/", schema.docs, name="docs"),
    path("schema/", schema.Schema.as_view(), name="schema"),
    path("me/", people.Me.as_view(), name="me"),
    *router.urls,
    *in_project.urls,
]
