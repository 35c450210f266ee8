from dataclasses import replace
from hashlib import sha256
from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, transaction

from corpus.errors import Refusal
from corpus.models import Project, User, Witness
from exports.formats import FORMATS
from exports.models import Release, ReleaseFile
from tests.platform.exports.conftest import records, table, unzipped, write_releases

KEPT = [key for key in FORMATS if key != "images"]


@pytest.fixture
def release(lead, project):
    def release(name="2027.1", expect=201, action=None, **fields):
        body = {"action": action or str(uuid4()), "name": name, **fields}
        response = lead.client.post(f"/api/v1/projects/{project.pk}/releases/", body, "application/json")
        assert response.status_code == expect, response.content
        return response.json()

    return release


@pytest.fixture
def fetch(viewer):
    return lambda made, key, **headers: viewer.client.get(
        f"/api/v1/releases/{made['id']}/files/{key}/", headers=headers
    )


def test_a_releases_files_never_change(release, fetch, viewer, editor, reviewer, page, read, text, verify, monkeypatch):
    other = read(spell="CT237", section="a", witness="T2L")
    verify(text, other)
    made = release()
    write_releases()
    before = {key: fetch(made, key).getvalue() for key in KEPT}
    listed = viewer.get(f"releases/{made['id']}/")["files"]
    assert {file["key"]: (file["sha256"], file["size"]) for file in listed} == {
        key: (sha256(content).hexdigest(), len(content)) for key, content in before.items()
    }

    editor.retype(text, "D21")
    verify(text)
    reviewer.step("cite", text, spell="CT238", section="b", witness="A1C")
    reviewer.step("withdraw", other)
    Witness.objects.filter(siglum="T2L").update(siglum="T2Le")
    Project.objects.update(name="Sarcophagi")
    User.objects.filter(username="reviewer").update(username="renamed")
    for key in KEPT:  # As a later Medu might.
        monkeypatch.setitem(FORMATS, key, replace(FORMATS[key], write=lambda _: iter([b"otherwise"])))
    monkeypatch.delitem(FORMATS, "alto")
    assert {key: fetch(made, key).getvalue() for key in KEPT} == before
    assert viewer.get(f"releases/{made['id']}/")["citation"] == made["citation"]
    assert fetch(made, "tei", if_none_match=f'"{sha256(before["tei"]).hexdigest()}"').status_code == 304
    for model in (Release, ReleaseFile):
        with pytest.raises(IntegrityError), transaction.atomic():
            model.objects.update(name="other")


def test_texts_are_frozen_when_asked_and_not_when_a_worker_comes(release, fetch, export, editor, tiles, text, verify):
    verify(text)
    then, made = export("mortexvar"), release()
    assert fetch(made, "mortexvar").json()["error"]["code"] == "not_ready"
    editor.retype(text, "D21")
    verify(text)
    Witness.objects.update(siglum="G2T")
    write_releases()
    assert fetch(made, "mortexvar").getvalue() == then
    assert records(fetch(made, "jsonl").getvalue())[0]["glyphs"][0]["code"] == "M17"
    assert len(unzipped(fetch(made, "images").getvalue())) == 1


def test_a_release_holds_only_chosen_verified_texts(release, fetch, read, text, verify):
    assert "no verified text" in release(expect=400)["error"]["message"]
    verify(text, read(spell="CT237", section="a", witness="T2L"))
    read(spell="CT237", section="b", witness="T2L")
    release(expect=400, filters={"text": "working"})
    made = release(filters={"witness": "t2l"})
    write_releases()
    assert [row["witness"] for row in table(fetch(made, "mortexvar").getvalue())] == ["T2L"]
    assert made["citation"].startswith("Coffins, release 2027.1 (")
    assert made["citation"].endswith("). 1 verified text.")


def test_a_name_is_used_once_and_a_repeated_request_makes_nothing_more(release, text, verify):
    verify(text)
    action = str(uuid4())
    assert release("Spring", action=action)["id"] == release("Spring", action=action)["id"]
    assert release(" spring", expect=409)["error"]["code"] == "taken"


def test_a_file_that_failed_says_why_and_can_be_written_again(release, fetch, lead, text, verify, monkeypatch):
    def refuse(_):
        raise Refusal("It will not fit.")

    verify(text)
    made = release()
    with monkeypatch.context() as patch:
        patch.setitem(FORMATS, "xlsx", replace(FORMATS["xlsx"], write=refuse))
        write_releases()
    assert "It will not fit." in fetch(made, "xlsx").json()["error"]["message"]
    assert "Try again" in lead.client.get(f"/releases/{made['id']}/").text
    lead.post(f"releases/{made['id']}/retry")
    write_releases()
    assert fetch(made, "xlsx").status_code == 200


def test_the_commands_make_and_fetch_a_release_with_no_worker(lead, text, verify, tmp_path):
    verify(text)
    call_command("release", "--name", "1.0", stdout=(printed := StringIO()))
    call_command("export", "--release", "1.0", output=tmp_path / "out.csv")
    digest = sha256((tmp_path / "out.csv").read_bytes()).hexdigest()
    assert f"{digest}  coffins-release-1-0-mortexvar.csv" in printed.getvalue().splitlines()
    with pytest.raises(CommandError, match="exported whole"):
        call_command("export", "--release", "1.0", "--witness", "G1T")
