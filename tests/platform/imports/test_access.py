from corpus.models import Role
from imports import urls
from tests.platform.access import assert_open_to_exactly, names_in, outcome
from tests.platform.imports.conftest import Importing, texts

TABLE = "spell,code_text,witness,mdc\n1,a,X,G1"


def test_every_route_is_open_to_exactly_those_it_should_be(everybody, bring, project, text):
    bring("lines", TABLE)
    waiting, typed = [bring.preview("lines", TABLE)["id"]], [max(texts("id"))]
    routes = [
        ("imports", [project.pk], None, Role.VIEWER),
        ("bring_import", [project.pk, "iiif"], {}, Role.EDITOR),
        ("import", waiting, None, Role.VIEWER),
        *((f"{step}_import", waiting, {}, Role.REVIEWER) for step in ("confirm", "check", "discard")),
        ("unplaced", typed, None, Role.VIEWER),
        ("unplaced_picture", typed, None, Role.VIEWER),
        ("reword_unplaced", typed, {"version": 1, "attestation": "lost"}, Role.EDITOR),
        ("step_unplaced", typed, {"step": f"submit {typed[0]}:1"}, Role.EDITOR),
        ("api:import-list", [project.pk], None, Role.VIEWER),
        ("api:import-detail", waiting, None, Role.VIEWER),
        *((f"api:import-{step}", waiting, {}, Role.REVIEWER) for step in ("confirm", "check", "discard")),
        ("api:draft-align", [text["id"]], {"version": text["version"]}, Role.EDITOR),
        ("api:draft-remove", typed, {"version": 1}, Role.EDITOR),
    ]
    assert {name for name, *_ in routes} == names_in(urls)
    assert_open_to_exactly(routes, everybody)


def test_an_editor_brings_no_table_of_lines(editor, project):
    assert outcome(editor.client, "api:import-list", [project.pk], {"kind": "lines"}) == "refused"


def test_a_step_cannot_name_another_projects_text(bring, reviewer, outsider):
    bring("lines", TABLE)
    Importing(outsider, outsider.user.memberships.get().project)("lines", TABLE)
    ours, theirs = sorted(texts("id"))
    assert outsider.client.post(f"/texts/{theirs}/unplaced/step/", {"step": f"submit {ours}:1"}).status_code == 400


def test_a_discarded_import_is_not_carried_out(bring, reviewer):
    previewed = bring.preview("lines", TABLE)
    reviewer.post(f"imports/{previewed['id']}/confirm")
    assert bring.outcome(reviewer.post(f"imports/{previewed['id']}/discard"))["state"] == "discarded"
    assert texts("id") == []
