import csv
import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from corpus.actions import people
from corpus.history import Act
from corpus.models import ApiToken, Member
from mdc.spreadsheets import as_text

HEADER = (
    "spell,code_text,witness,copy,position,support,token,attestation,mdc,signs,unicode,"
    "transliteration,translation,revision,verified_by,verified_at,id"
)


def download(client, project):
    response = client.get(f"/api/v1/projects/{project.pk}/mortexvar/", HTTP_ACCEPT="text/csv")
    return response.getvalue().decode()


def rows(client, project):
    return list(csv.DictReader(StringIO(download(client, project), newline="")))


def client_with_token(person, project, **options):
    secret = people.new_secret()
    people.create_token(Act(person.user), project, "sync", secret, days=1, **options)
    return Client(headers={"Authorization": f"Bearer {secret}"})


def test_a_row_holds_the_keys_and_every_mark(viewer, project, read, verify):
    text = read('|108-Q1:D4-#b-A40-#e-"N"-//', spell="CT858", section="VII 62a", witness="Sq3C")
    read(spell="CT858", section="VII 62b", witness="Sq3C")
    verify(text)
    header, row = download(viewer.client, project).splitlines()
    assert header == HEADER
    start = 'CT858,VII 062 a,Sq3C,,,coffin,CT VII 62 a,present,"|108-Q1:D4-#b-A40-#e-""N""-//",Q1-D4-A40,'
    assert re.fullmatch(re.escape(start) + rf"𓊨\U00013430𓁹𓀭\U00013455N\U00013443,,,1,reviewer,20\S+Z,{text['id']}", row)


def test_rows_come_in_spell_section_and_witness_order(viewer, project, read, verify):
    keys = [
        ("CT75", "I 349 z", "B2L"),
        ("CT75", "I 349 z", "B10C"),
        ("CT75", "I 349 aa", "A1C"),
        ("CT237", "I 001 a", "A1C"),
    ]
    verify(*(read(spell=spell, section=section, witness=witness) for spell, section, witness in reversed(keys)))
    assert [(row["spell"], row["code_text"], row["witness"]) for row in rows(viewer.client, project)] == keys


def test_a_suffix_pronoun_is_no_formula_in_the_csv_and_is_exact_in_json(editor, project, text, verify):
    editor.post(f"drafts/{text['id']}/gloss", version=text["version"], transliteration="=f", translation='a, "b"\nc')
    verify(text)
    (row,) = rows(editor.client, project)
    assert (row["transliteration"], row["translation"]) == ("'=f", 'a, "b"\nc')
    assert editor.get(f"transcriptions/{text['id']}/")["transliteration"] == "=f"


@given(st.text(st.sampled_from("'=+-@\t\rf"), max_size=4))
def test_the_formula_escape_is_undone_as_the_docs_say(cell):
    assert not as_text(cell).startswith(tuple("=+-@\t\r"))
    assert re.sub(r"^'(?='*[=+\-@\t\r])", "", as_text(cell)) == cell


def test_the_command_writes_what_the_browser_downloads(viewer, project, text, verify, tmp_path):
    verify(text)
    call_command("export", "coffins", output=tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode() == download(viewer.client, project)
    with pytest.raises(CommandError, match=r"There are: \d+ \(Coffins\)"):
        call_command("export", "Pyramids")


def test_the_list_is_filtered_paged_and_takes_few_queries(viewer, project, read, verify, django_assert_num_queries):
    verify(*(read(spell="CT1", section="I 7a", witness=f"B{number}C") for number in range(5)))
    client = client_with_token(viewer, project)
    with django_assert_num_queries(2):
        first = client.get("/api/v1/transcriptions/?page_size=3&spell=ct 1&code_text=CT I 7 a").json()
    second = client.get(first["next"]).json()
    assert [row["witness"] for row in first["results"] + second["results"]] == [f"B{number}C" for number in range(5)]
    assert len(client.get("/api/v1/transcriptions/?witness=b3c").json()["results"]) == 1


def test_a_token_reaches_only_its_own_project(lead, project, text, verify):
    verify(text)
    other = type(project).objects.get(pk=people.create_project(Act(lead.user), "Other"))
    assert len(client_with_token(lead, project).get("/api/v1/transcriptions/").json()["results"]) == 1
    client = client_with_token(lead, other)
    assert client.get("/api/v1/transcriptions/").json()["results"] == []
    assert client.get(f"/api/v1/projects/{project.pk}/mortexvar/").status_code == 404


@pytest.mark.parametrize(("can_write", "status"), [(False, 403), (True, 200)])
def test_a_token_writes_only_if_it_was_made_to(editor, project, text, can_write, status):
    editor.client = client_with_token(editor, project, can_write=can_write)
    editor.relabel(text["glyphs"][0], "A1", status)


@pytest.mark.parametrize(
    "lapse",
    [
        lambda person: ApiToken.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda person: person.client.post(f"/tokens/{ApiToken.objects.get().pk}/revoke/"),
        lambda person: Member.objects.filter(user=person.user).update(is_active=False),
    ],
    ids=["expired", "revoked", "member left"],
)
def test_a_token_lapses(viewer, project, lapse):
    client = client_with_token(viewer, project)
    assert client.get("/api/v1/transcriptions/").status_code == 200
    lapse(viewer)
    assert client.get("/api/v1/transcriptions/").json()["error"]["code"] == "authentication_failed"


def test_the_openapi_schema_is_valid_and_served(viewer, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")
    assert "/api/v1/transcriptions/" in viewer.get("schema/?format=json")["paths"]
