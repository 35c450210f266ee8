from datetime import timedelta
from uuid import uuid4

import pytest
from django.core import serializers
from django.utils import timezone

from corpus.models import ApiToken, Event, Member, Project, Role
from tests.platform.conftest import Person


def test_a_token_is_read_only_for_a_year_and_only_its_hash_is_kept(editor, project, text, with_token):
    caller = with_token(editor)
    assert caller.relabel(text["glyphs"][0], "A1", 403)["message"] == "This token is read-only."
    assert "<svg" in caller.post(f"drafts/{text['id']}/preview", mdc="A1")["svg"]
    assert round((ApiToken.objects.get().expires_at - timezone.now()) / timedelta(days=1)) == 365
    stored = serializers.serialize("json", [*ApiToken.objects.all(), *Event.objects.all()])
    assert caller.token["secret"] not in stored + str(caller.get("me/")) + str(
        editor.get(f"projects/{project.pk}/tokens/")
    )


def test_a_token_that_may_write_does_so_with_its_makers_present_role(editor, text, with_token):
    caller = with_token(editor, can_write=True)
    assert caller.relabel(text["glyphs"][0], "A1")["changed_by"] == "editor"
    Member.objects.filter(user=editor.user).update(role=Role.VIEWER)
    caller.relabel(text["glyphs"][1], "A1", 403)


def test_a_token_reaches_only_its_own_project(lead, project, page, text, verify, with_token):
    verify(text)
    other = Project.objects.get(pk=lead.post("projects", 201, name="Other")["id"])
    caller = with_token(lead, other, can_write=True)
    assert caller.get("transcriptions/")["results"] == []
    assert [each["name"] for each in caller.get("projects/")["results"]] == ["Other"]
    for path in (f"projects/{project.pk}/changes", f"drafts/{text['id']}", f"pages/{page.pk}/thumbnail"):
        assert caller.client.get(f"/api/v1/{path}/").status_code == 404
    assert caller.client.get(project.get_absolute_url()).url.startswith("/sign-in/")


def test_no_token_does_what_would_outlast_it_or_leave_its_project(lead, editor, project, with_token):
    caller, member = with_token(lead, can_write=True), Member.objects.get(user=editor.user)
    paths = "projects", "projects/sample", "projects/join", f"projects/{project.pk}/tokens"
    for path in (*paths, f"members/{member.pk}/reset_password"):
        assert "signed in" in caller.post(path, 403, name="more", secret="any")["message"]


@pytest.mark.parametrize(
    "lapse",
    [
        lambda person, caller: ApiToken.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda person, caller: person.client.post(f"/tokens/{caller.token['id']}/revoke/"),
        lambda person, caller: caller.post(f"tokens/{caller.token['id']}/revoke"),
        lambda person, caller: Member.objects.filter(user=person.user).update(is_active=False),
    ],
    ids=["expired", "revoked", "revoked by itself", "member left"],
)
def test_a_token_lapses(viewer, with_token, lapse):
    caller = with_token(viewer)
    assert caller.get("me/")["token"]["id"] == caller.token["id"]
    lapse(viewer, caller)
    assert caller.client.get("/api/v1/me/").json()["error"]["code"] == "authentication_failed"


def test_a_token_is_seen_and_revoked_by_its_maker_or_a_lead(lead, editor, viewer, outsider, project, with_token):
    revoke, listed = f"tokens/{with_token(viewer).token['id']}/revoke", f"projects/{project.pk}/tokens/"
    assert [len(person.get(listed)["results"]) for person in (viewer, editor, lead)] == [1, 0, 1]
    for person in (outsider, editor):
        person.post(revoke, 404)
    with_token(lead, can_write=True).post(revoke, 403)
    lead.post(revoke)
    assert viewer.get(listed)["results"] == []


def test_a_repeated_request_makes_one_token_and_shows_no_second_secret(viewer, project):
    body = {"action": uuid4(), "name": "sync"}
    first, again = (
        viewer.client.post(f"/api/v1/projects/{project.pk}/tokens/", body, "application/json") for _ in "12"
    )
    assert (first["Cache-Control"], first.json()["secret"][:5]) == ("no-store", "medu_")
    assert again.json() == first.json() | {"secret": None}


def test_an_invitation_is_accepted_once_unless_it_is_revoked_or_its_maker_is_demoted(lead, reviewer, project):
    invitations = [lead.post(f"projects/{project.pk}/invitations", 201, role="editor") for _ in range(3)]
    used, revoked, orphaned = (each["link"].split("/")[-2] for each in invitations)
    assert Person("newcomer").post("projects/join", secret=used)["role"] == "editor"
    reviewer.post(f"invitations/{invitations[1]['id']}/revoke", 404)
    lead.post(f"invitations/{invitations[1]['id']}/revoke")
    assert [each["id"] for each in lead.get(f"projects/{project.pk}/invitations/")["results"]] == [invitations[2]["id"]]
    for person, role in ((reviewer, "lead"), (lead, "viewer")):
        lead.post(f"members/{Member.objects.get(user=person.user).pk}/change", role=role)
    latecomer = Person("latecomer")
    for secret in (used, revoked, orphaned):
        latecomer.post("projects/join", 400, secret=secret)
