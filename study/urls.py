"""Screens, and endpoints under /api/v1/."""

from django.urls import path

from corpus.models import Section, Spell
from study import api
from study.views import collation, pictures, search, signs
from transcription.api.base import ProjectRouter

urlpatterns = [
    path("projects/<int:pk>/collation/", collation.spells, name="spells"),
    path("spells/<int:pk>/", collation.synopsis, {"model": Spell}, name="synopsis"),
    path("spells/<int:pk>/agreement/", collation.agreement, name="agreement"),
    path("sections/<int:pk>/", collation.synopsis, {"model": Section}, name="section_synopsis"),
    path("projects/<int:pk>/search/", search.search, name="search"),
    path("projects/<int:pk>/spellings/", search.search, {"as_spellings": True}, name="spellings"),
    path("projects/<int:pk>/palaeography/", signs.signs, name="palaeography"),
    path("projects/<int:pk>/palaeography/<str:code>/", signs.sign, name="sign"),
    path("projects/<int:pk>/typeset.svg", pictures.typeset_text, name="typeset_text"),
    path("glyphs/<int:pk>/", pictures.glyph, name="glyph"),
    path("glyphs/<int:pk>/crop/", pictures.glyph_crop, name="glyph_crop"),
]

router = ProjectRouter()
router.register("spells", api.Spells, "spell")
router.register("sections", api.Sections, "section")
router.register("drafts", api.Drafts, "draft")
router.register("search", api.Hits, "search")
router.register("spellings", api.Spellings, "spelling")
router.register("palaeography", api.Palaeography, "palaeography")
api_patterns = router.urls
