from django.urls import reverse

from corpus.models import Project, Role, Section, Spell
from study import urls
from tests.platform.access import assert_open_to_exactly, names_in

QUERIES = {"typeset_text": "?mdc=A1", "api:palaeography-witnesses": "?code=A40", "api:palaeography-forms": "?code=A40"}


def test_every_route_is_for_members_only(project, text, everybody, monkeypatch):
    spell, section, glyph = Spell.objects.get().pk, Section.objects.get().pk, text["glyphs"][0]["id"]
    of_project = (
        "spells", "search", "spellings", "palaeography", "typeset_text", "api:search-list", "api:spelling-list",
        "api:palaeography-signs", "api:palaeography-witnesses", "api:palaeography-forms",
    )  # fmt: skip
    routes = {
        **{name: [project.pk] for name in of_project},
        **{name: [spell] for name in ("synopsis", "agreement", "api:spell-collation", "api:spell-agreement")},
        **{name: [section] for name in ("section_synopsis", "api:section-collation")},
        **{name: [glyph] for name in ("glyph", "glyph_crop")},
        "sign": [project.pk, "A40"],
        "api:draft-parallels": [text["id"]],
    }
    assert set(routes) == names_in(urls)
    monkeypatch.setattr(
        "tests.platform.access.reverse", lambda name, args: reverse(name, args=args) + QUERIES.get(name, "")
    )
    assert_open_to_exactly([(name, arguments, None, Role.VIEWER) for name, arguments in routes.items()], everybody)


def test_nothing_is_found_in_another_project(text, outsider):
    own = f"projects/{Project.objects.get(name='Pyramids').pk}"
    assert outsider.get(f"{own}/search/?signs=A40")["results"] == []
    assert outsider.get(f"{own}/spellings/?signs=A40")["spellings"] == []
    assert outsider.get(f"{own}/palaeography/forms/?code=A40")["results"] == []
    assert outsider.get(f"{own}/palaeography/signs/") == []
