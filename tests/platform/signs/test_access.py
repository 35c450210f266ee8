from corpus.models import Role
from tests.platform.access import assert_open_to_exactly, names_in
from transcription.sign_list import urls


def test_every_route_is_open_to_exactly_those_it_should_be(project, text, add, everybody):
    own, sign, described = [project.pk], [add("Buck 1")], {"name": "owl", "character": ""}
    routes = [
        *((name, own, None, Role.VIEWER) for name in ("sign_list", "api:sign-list", "api:sign-search")),
        *((name, [project.pk, "Buck 1"], None, Role.VIEWER) for name in ("sign_picture", "api:sign-picture")),
        ("api:sign-detail", sign, None, Role.VIEWER),
        *((name, own, {"code": "Buck 2"}, Role.EDITOR) for name in ("add_sign", "api:sign-list")),
        *((name, sign, described, Role.EDITOR) for name in ("change_sign", "api:sign-describe")),
        ("api:glyph-teach", [text["glyphs"][0]["id"]], {"version": 1, "code": "Buck 2"}, Role.EDITOR),
        ("change_sign", sign, {"do": "remove"}, Role.REVIEWER),
        ("api:sign-remove", sign, {}, Role.REVIEWER),
        *((name, own, {"script": "egyptian"}, Role.LEAD) for name in ("choose_script", "api:sign-script")),
    ]
    assert {route[0] for route in routes} == names_in(urls)
    assert_open_to_exactly(routes, everybody)
