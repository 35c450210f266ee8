"""Lists, ETags, errors and repeated writes, which work alike everywhere."""

import sqlite3
from unittest.mock import Mock
from uuid import uuid4

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from corpus.models import Witness
from tests.platform.api.conftest import everything
from transcription import feed

LISTS = (
    "changes", "members", "tokens", "invitations", "witnesses", "spells", "sections", "copies", "editions", "uploads",
    "pages", "jobs", "queue", "assignments", "unreviewed", "events", "drafts", "regions", "glyphs", "comments",
)  # fmt: skip


def test_a_list_takes_as_many_queries_for_many_rows_as_for_one(lead, editor, project, read, verify, with_token):
    paths = ["transcriptions/", "transcriptions/?text=working", *(f"projects/{project.pk}/{name}/" for name in LISTS)]

    def grow_and_count(numbers):
        for number in numbers:
            text = verify(read(spell=f"CT{number}", section="a", witness=f"B{number}C"))
            editor.post(f"drafts/{text['id']}/comment", text="?")
            read()
            with_token(editor)
        counts = {}
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                lead.get(path)
            counts[path] = len(queries)
        return counts

    assert grow_and_count([1]) == grow_and_count([2, 3])


def test_lists_are_filtered_in_any_spelling_and_paged_in_natural_order(viewer, project, read, verify):
    cells = [
        ("CT75", "I 349 z", "B2L"),
        ("CT75", "I 349 aa", "B10C"),
        ("CT237", "I 001 a", "B2L"),
        ("", "col. 1", "B2L"),
    ]
    verify(*(read(spell=spell, section=section, witness=witness) for spell, section, witness in reversed(cells)))
    here = f"projects/{project.pk}"

    def listed(path, field):
        return [row[field] for row in everything(viewer, f"{path}page_size=1")]

    assert listed(f"{here}/sections/?", "code_text") == [cell[1] for cell in cells]
    assert listed(f"{here}/witnesses/?", "siglum") == ["B2L", "B10C"]
    assert listed(f"{here}/spells/?", "code") == ["CT75", "CT237"]
    assert listed("transcriptions/?spell=spell 75&", "witness") == ["B10C", "B2L"]
    assert listed("transcriptions/?code_text=CT I 1a&witness=b2l&support=Coffin&", "spell") == ["CT237"]
    assert listed(f"{here}/drafts/?q=I 349 b10c&", "section") == ["I 349 aa"]
    assert listed(f"{here}/drafts/?q=nothing&", "section") == []


def test_a_row_added_while_a_list_is_paged_shifts_no_other(viewer, project, read):
    for siglum in ("B2C", "B3C", "B4C"):
        read(witness=siglum)
    first = viewer.get(f"projects/{project.pk}/witnesses/?page_size=2")
    read(witness="B1C")
    assert [row["siglum"] for row in viewer.client.get(first["next"]).json()["results"]] == ["B4C"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("witnes=B1C", "witnes: There is no such parameter"),
        ("cursor=cD1hYmM=", "cursor: This list gave no such cursor"),
        (f"project={10**30}", "project: Ensure"),
        ("witness=%00", "witness: Null"),
        ("text=any", "text: "),
    ],
)
def test_a_query_that_cannot_be_followed_is_refused_with_its_cause(viewer, query, cause):
    response = viewer.client.get(f"/api/v1/transcriptions/?{query}")
    assert (response.status_code, response.json()["error"]["message"][: len(cause)]) == (400, cause)


def test_an_unchanged_answer_is_not_sent_again(viewer, text, verify):
    first = viewer.client.get("/api/v1/transcriptions/")
    assert first["Cache-Control"] == "private, no-cache"
    seen = {"If-None-Match": first["ETag"]}
    assert viewer.client.get("/api/v1/transcriptions/", headers=seen).status_code == 304
    verify(text)
    assert viewer.client.get("/api/v1/transcriptions/", headers=seen).status_code == 200


def test_a_change_with_if_match_never_overwrites_another(reviewer, text):
    url = f"/api/v1/witnesses/{Witness.objects.get().pk}/"
    seen = {"If-Match": reviewer.client.get(url)["ETag"]}
    first, second = (
        reviewer.client.post(f"{url}describe/", {"action": uuid4(), "dating": dating}, "application/json", headers=seen)
        for dating in ("Dynasty XI", "Dynasty XII")
    )
    assert (first.json()["siglum"], first.json()["dating"]) == ("G1T", "Dynasty XI")
    assert (second.status_code, second.json()["error"]["current"]) == (412, first.json())


def test_an_action_id_is_refused_in_any_other_request(outsider):
    """Its first result is only a number, which another endpoint would take for the id of something else."""
    action, own = str(uuid4()), outsider.user.memberships.get().project_id
    outsider.post(f"projects/{own}/editions", 201, action=action, title="One")
    for path, body in ((f"projects/{own}/editions", {"title": "Two"}), (f"projects/{own}/tokens", {"name": "t"})):
        assert "used for something else" in outsider.post(path, 400, action=action, **body)["message"]


def test_every_error_has_the_one_shape(viewer, project, monkeypatch):
    client, tokens = viewer.client, f"/api/v1/projects/{project.pk}/tokens/"
    guarded = Client(enforce_csrf_checks=True)
    guarded.cookies = client.cookies
    responses = [
        client.post(tokens, "{", "application/json"),
        client.post(tokens, "[" * 100_000, "application/json"),
        Client().get("/api/v1/schema/"),
        guarded.post(tokens, {}, "application/json"),
        client.get("/api/v1/nothing/", headers={"Accept": "text/html"}),
        client.get(f"/api/v1/projects/{project.pk}/unreviewed/%00/"),
        client.delete(tokens),
        client.post(tokens, " " * 3_000_000, "application/json"),
        client.post(tokens, "a", "text/plain"),
    ]
    client.raise_request_exception, locked = False, OperationalError()
    locked.__cause__ = sqlite3.OperationalError("database is locked")
    for failure in (ZeroDivisionError(), locked):
        monkeypatch.setattr(feed, "last_number", Mock(side_effect=failure))
        responses.append(client.get(f"/api/v1/projects/{project.pk}/changes/"))
    assert [each.status_code for each in responses] == [400, 400, 401, 403, 404, 404, 405, 413, 415, 500, 503]
    assert all(each.json()["error"].keys() == {"code", "message"} for each in responses)
    assert responses[-1]["Retry-After"] == "2"
