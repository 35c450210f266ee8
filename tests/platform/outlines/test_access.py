from corpus.models import Role
from recognition.outlines import urls
from tests.platform.access import assert_open_to_exactly, names_in


def test_only_editors_change_outlines(text, everybody):
    routes = [(name, [text["glyphs"][0]["id"]], {"version": 1}, Role.EDITOR) for name in names_in(urls)]
    assert len(routes) == 2
    assert_open_to_exactly(routes, everybody)
