"""Walks every route as each kind of person. A new route fails here until it is listed."""

from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import get_resolver
from PIL import Image

from corpus import jobs
from corpus.actions import people
from corpus.history import Act
from corpus.models import Copy, Edition, Event, Job, Member, Role, Section, Spell, Upload, Witness
from medu.urls import FEATURES
from scans.pyramid import thumbnail_path, tile_path
from tests.platform.access import assert_open_to_exactly, names, names_in, outcome
from transcription.models import Comment, Glyph, Region

OWN_TESTS = {"healthz", "readyz", "login", "logout", "first_account", "join", "new_password", "api:page-undo"}
OWN_TESTS |= {"api:draft-undo", "api:project-join", "api:token-revoke", "api:invitation-revoke"}
ANY_USER = {"home", "password", "create_sample", "api:schema"}
ANY_USER |= {"api:root", "api:docs", "api:me", "api:project-sample"}
LISTS = {"api:transcription-list", "api:project-list"}
ROWS = {
    model._meta.model_name: model
    for model in (Member, Witness, Spell, Section, Copy, Edition, Upload, Job, Event, Region, Glyph, Comment)
}
ONLY_LISTED = ("token", "invitation", "queue", "assignment", "unreviewed")


@pytest.fixture
def routes(project, edition, page, lead, editor, read, text, verify):
    """Each request as (route, arguments, body or None, the least role that may make it)."""
    done = verify(read(spell="CT237", section="a", witness="G2T"))
    waiting = read(spell="CT237", section="a", witness="A1C")
    editor.step("submit", waiting)
    editor.step("cite", read(), spell="CT237", section="a", witness="G1T", continues=True)
    text, waiting = editor.draft(text), editor.draft(waiting)
    glyph, region, seen = [text["glyphs"][0]["id"]], [text["regions"][0]["id"]], {"version": text["version"]}
    job = jobs.enqueue("any", project.pk, "bulk")
    type(job).objects.update(state="failed")
    token = people.create_token(Act(lead.user), project, "sync", "secret", days=1)
    page.tiles_folder.mkdir(parents=True, exist_ok=True)
    for picture in (
        tile_path(page.tiles_folder, 0, 0, 0),
        tile_path(page.tiles_folder, 5, 0, 0),
        tile_path(page.tiles_folder, 5, 0, 1),
        thumbnail_path(page.tiles_folder),
    ):
        Image.new("L", (9, 9)).save(picture)
    comment = [editor.post(f"drafts/{text['id']}/comment", text="?")["comments"][0]["id"]]
    event = editor.get(f"drafts/{text['id']}/history/")[1]["id"]
    gone = read()
    editor.post(f"regions/{gone['regions'][0]['id']}/discard", version=gone["version"])
    lone = read()
    spare = type(page).objects.create(project=project, edition=edition, upload=page.upload, index=1)
    at_project = ("project", "members", "witnesses", "tokens", "go", "texts", "signs", "queue", "dashboard", "history")
    reads = {
        **{name: [project.pk] for name in at_project},
        **{name: [project.pk, "people"] for name in ("api:project-progress", "api:project-progress-csv")},
        "sheet": [project.pk, "G43"], "text": [text["id"]], "crop": [page.pk, 0, 0, 5, 5],
        "wording_picture": [event, "after"],
        **{name: [project.pk] for name in ("api:project-detail", "api:change-list")},
        **{name: [page.pk] for name in ("page", "thumbnail", "api:page-detail")},
        **{name: [text["id"]] for name in ("api:draft-detail", "api:draft-history")},
        "edition": [edition.pk], "tile": [page.pk, 0, 0, 0], "api:glyph-history": glyph,
        "api:transcription-detail": [done["id"]],
        **{f"api:{name}-list": [project.pk] for name in (*ROWS, "page", "draft", *ONLY_LISTED)},
        **{f"api:{name}-detail": [rows.objects.filter(project=project).last().pk] for name, rows in ROWS.items()},
        "api:event-detail": [event], "api:event-typeset": [event, "after"], "api:glyph-detail": glyph,
        "api:unreviewed-sheet": [project.pk, "G43"], "api:glyph-crop": glyph, "api:region-crop": region,
        "api:page-thumbnail": [page.pk], "api:page-tile": [page.pk, 0, 0, 0], "api:page-crop": [page.pk, 0, 0, 5, 5],
    }  # fmt: skip
    member, witness = [Member.objects.get(user=editor.user).pk], [project.witness_set.first().pk]
    return [
        *((name, arguments, None, Role.VIEWER) for name, arguments in reads.items()),
        ("tokens", [project.pk], {"name": "t", "days": 1}, Role.VIEWER),
        ("tokens", [project.pk], {"name": "t", "days": 1, "can_write": "on"}, Role.EDITOR),
        ("api:draft-preview", [text["id"]], {"mdc": "A1"}, Role.VIEWER),
        ("api:page-watch", [page.pk], {}, Role.VIEWER),
        ("take_next", [project.pk], {}, Role.EDITOR),
        ("sheet", [project.pk, "M17"], {"shown": glyph}, Role.EDITOR),
        ("api:glyph-footnote", glyph, {"version": 1, "box": None, "text": "a"}, Role.EDITOR),
        ("api:glyph-box", glyph, {"version": 1, "box": [0, 0, 9, 9]}, Role.EDITOR),
        ("api:glyph-split", glyph, {"version": 1, "across": True}, Role.EDITOR),
        ("api:glyph-merge", glyph, {"version": 1, "other": glyph[0] + 1, "other_version": 1}, Role.EDITOR),
        ("api:glyph-insert", glyph, {"code": "A1"}, Role.EDITOR),
        ("api:glyph-shift", glyph, seen | {"by": 1}, Role.EDITOR),
        ("api:glyph-rejoin", glyph, seen | {"join": "-"}, Role.EDITOR),
        ("api:draft-restore", [text["id"]], seen | {"event": event}, Role.EDITOR),
        ("api:draft-comment", [text["id"]], {"text": "a"}, Role.EDITOR),
        ("api:draft-move-column", [text["id"]], {"witness": "B1C"}, Role.EDITOR),
        *((f"api:comment-{verb}", comment, {"text": "a"}, Role.EDITOR) for verb in ("reply", "resolve")),
        ("api:region-add-box", region, {"box": [0, 0, 9, 9]}, Role.EDITOR),
        ("api:region-discard", [lone["regions"][0]["id"]], {"version": lone["version"]}, Role.EDITOR),
        ("api:region-restore", [gone["regions"][0]["id"]], {}, Role.EDITOR),
        ("api:page-recut", [page.pk], {"cuts": [seen | {"id": region[0], "box": [0, 0, 9, 9]}]}, Role.EDITOR),
        ("queue", [project.pk], {"edition": edition.pk}, Role.LEAD),
        ("reset_password", member, {}, Role.LEAD),
        ("describe_edition", [edition.pk], {"title": "t"}, Role.EDITOR),
        *((name, [spare.pk], {}, Role.EDITOR) for name in ("remove_page", "bring_back_page")),
        ("create_edition", [project.pk], {"title": "t"}, Role.EDITOR),
        ("upload", [edition.pk], {"scans": SimpleUploadedFile("a.png", b"a")}, Role.EDITOR),
        *((name, [job.pk], {}, Role.EDITOR) for name in ("retry_job", "dismiss_job")),
        ("api:glyph-relabel", glyph, {"version": 1, "code": "A1"}, Role.EDITOR),
        ("api:glyph-accept", glyph, {"code": "M17"}, Role.EDITOR),
        ("api:glyph-mark", glyph, {"version": 1, "marks": []}, Role.EDITOR),
        ("api:glyph-remove", glyph, {"version": 1}, Role.EDITOR),
        ("api:draft-retype", [text["id"]], seen | {"mdc": "A1"}, Role.EDITOR),
        ("api:draft-attest", [text["id"]], seen | {"attestation": "lost"}, Role.EDITOR),
        ("api:draft-gloss", [text["id"]], seen | {"transliteration": "", "translation": "a"}, Role.EDITOR),
        *((f"api:region-{verb}", region, seen, Role.EDITOR) for verb in ("change", "detach")),
        ("api:page-draw", [page.pk], {"box": [0, 0, 50, 50]}, Role.EDITOR),
        ("api:page-number", [page.pk], {"number": 1}, Role.EDITOR),
        *((f"api:page-{step}", [page.pk], {"transcriptions": [text]}, Role.EDITOR) for step in ("cite", "submit")),
        ("api:page-send-back", [page.pk], {"transcriptions": [waiting], "reason": "a"}, Role.EDITOR),
        ("api:page-verify", [page.pk], {"transcriptions": [waiting]}, Role.REVIEWER),
        ("api:page-withdraw", [page.pk], {"transcriptions": [done]}, Role.REVIEWER),
        ("describe_witness", witness, {"siglum": "X", "support": "mask"}, Role.REVIEWER),
        ("members", [project.pk], {"role": 1}, Role.LEAD),
        ("change_member", member, {"role": 1}, Role.LEAD),
        ("revoke_token", [token], {}, Role.LEAD),
        ("api:token-list", [project.pk], {"name": "t"}, Role.VIEWER),
        ("api:token-list", [project.pk], {"name": "t", "can_write": True}, Role.EDITOR),
        ("api:invitation-list", [project.pk], {"role": "viewer"}, Role.LEAD),
        ("api:member-change", member, {"role": "viewer"}, Role.LEAD),
        ("api:member-reset-password", member, {}, Role.LEAD),
        ("api:witness-describe", witness, {"support": "mask"}, Role.REVIEWER),
        ("api:edition-list", [project.pk], {"title": "t"}, Role.EDITOR),
        ("api:edition-upload", [edition.pk], {"files": SimpleUploadedFile("a.png", b"a")}, Role.EDITOR),
        ("api:edition-describe", [edition.pk], {"title": "t"}, Role.EDITOR),
        *((f"api:page-{verb}", [spare.pk], {}, Role.EDITOR) for verb in ("remove", "bring-back")),
        *((f"api:job-{verb}", [job.pk], {}, Role.EDITOR) for verb in ("retry", "dismiss")),
        ("api:queue-next", [project.pk], {}, Role.EDITOR),
        ("api:assignment-assign", [project.pk], {"user": None, "edition": edition.pk}, Role.LEAD),
        ("api:unreviewed-settle", [project.pk, "M17"], {"right": glyph}, Role.EDITOR),
        *((f"api:draft-{step}", [project.pk], {"transcriptions": [text]}, Role.EDITOR) for step in ("cite", "submit")),
        ("api:draft-send-back", [project.pk], {"transcriptions": [waiting], "reason": "a"}, Role.EDITOR),
        ("api:draft-verify", [project.pk], {"transcriptions": [waiting]}, Role.REVIEWER),
        ("api:draft-withdraw", [project.pk], {"transcriptions": [done]}, Role.REVIEWER),
    ]


def test_every_route_is_open_to_exactly_those_it_should_be(routes, everybody):
    of_features = set().union(*map(names_in, FEATURES))  # Each has a test like this one.
    listed = {route[0] for route in routes} | OWN_TESTS | ANY_USER | LISTS
    assert listed - of_features == set(names(get_resolver().url_patterns)) - of_features
    assert_open_to_exactly(routes, everybody)


@pytest.mark.parametrize("route", ["api:page-undo", "api:draft-undo"])
def test_undo_is_for_ones_own_actions_and_only_while_one_may_edit(page, text, editor, outsider, route):
    action = str(uuid4())
    editor.relabel(text["glyphs"][0], "A1", action=action)
    attempt = route, [page.pk if "page" in route else page.project_id], {"target": action}
    assert [outcome(client, *attempt) for client in (Client(), outsider.client, editor.client)] == [
        "sign in",
        "hidden",
        "allowed",
    ]
    Member.objects.filter(user=editor.user).update(role=Role.VIEWER)
    assert outcome(editor.client, *attempt) == "refused"


def test_routes_of_no_one_project_need_a_user_and_list_nothing_of_others(text, verify, outsider):
    verify(text)
    for name in ANY_USER | LISTS:
        assert outcome(Client(), name, [], None) == "sign in"
    assert outsider.get("transcriptions/")["results"] == outsider.get("transcriptions/?text=working")["results"] == []
    assert [project["name"] for project in outsider.get("projects/")["results"]] == ["Pyramids"]


def test_another_projects_text_cannot_be_reached_through_ones_own_page(text, outsider, page):
    type(page).objects.update(project=outsider.user.memberships.get().project)
    for step in ("cite", "submit"):
        outsider.post(f"pages/{page.pk}/{step}", 404, transcriptions=[text])
        outsider.post(
            f"projects/{outsider.user.memberships.get().project_id}/drafts/{step}", 404, transcriptions=[text]
        )


def test_the_health_checks_need_no_login_and_name_only_the_part_that_fails(db, client, settings, tmp_path):
    assert client.get("/healthz").content == b"ok\n"
    assert client.get("/readyz").status_code == 200
    settings.MEDIA_ROOT = tmp_path / "unmounted"
    response = client.get("/readyz")
    assert (response.status_code, response.json()) == (503, {"database": True, "queue": True, "storage": False})
