"""What holds for every format in the table."""

import re
from io import BytesIO
from zipfile import is_zipfile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus.actions import people
from corpus.history import Act
from corpus.models import Project, Script, Sign
from exports.formats import FORMATS
from tests.platform.exports.conftest import OUTLINE, records, unzipped
from transcription.models import Glyph, Region


def content_of(file):
    """Without what says when it was written."""
    parts = unzipped(file) if is_zipfile(BytesIO(file)) else {"": file}
    lines = (line for name, part in parts.items() if name != "docProps/core.xml" for line in part.splitlines())
    return [line for line in lines if not line.strip().startswith((b"<Created>", b"<LastChange>"))]


@pytest.fixture
def everything(export, tiles):
    return lambda **query: {key: content_of(export(key, **query)) for key in FORMATS}


def test_a_reopened_text_goes_out_as_it_was_verified(everything, editor, read, text, verify):
    Glyph.objects.update(outline=OUTLINE)
    first, second, *_ = verify(text)["glyphs"]
    before = everything()
    editor.relabel(first, "D21")
    editor.post(f"glyphs/{second['id']}/box", version=second["version"], box=[3, 21, 33, 39])
    editor.retype(text, "D21*G43-N35")
    Region.objects.update(x2=45)
    read("V28", spell="CT237", section="a", witness="T2L")
    assert everything() == before
    working = everything(text="working")
    assert [key for key in FORMATS if working[key] == before[key]] == ["images"]


def test_a_gloss_keeps_the_signs_that_were_verified(export, editor, text, verify):
    editor.relabel(verify(text)["glyphs"][0], "D21")
    editor.post(
        f"drafts/{text['id']}/gloss", version=editor.draft(text)["version"], transliteration="jw", translation=""
    )
    (record,) = records(export("jsonl"))
    assert (record["transliteration"], record["glyphs"][0]["code"]) == ("jw", "M17")


def test_nothing_of_another_project_goes_out(viewer, tiles, text, verify):
    other = people.create_project(Act(viewer.user), "Coffins")
    verify(text)
    for key in FORMATS:
        response = viewer.client.get(f"/api/v1/projects/{other}/exports/{key}/?text=working")
        assert not re.search(rb"M17|JFIF|page-\d", b"".join(content_of(response.getvalue()))), key


def test_queries_do_not_grow_with_the_texts(everything, export, read, text, verify):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            everything()
            export("jsonl", text="working")
        return len(captured)

    verify(text)
    few = queries()
    verify(*(read(spell=f"CT{number}", section="b", witness=f"B{number}C") for number in range(2)))
    assert queries() == few


def test_another_scripts_codes_are_not_taken_for_hieroglyphs(everything, project, editor, read, verify):
    Project.objects.update(script=Script.OTHER)
    Sign.objects.create(project=project, code="A1", character="𒀀")
    verify(read("A1-T1", spell="Tablet 1", section="obv. 1", witness="K 3"))
    written = {key: b"".join(lines).decode(errors="ignore") for key, lines in everything().items() if key != "images"}
    assert [key for key, content in written.items() if "𓀀" in content or "egy" in content] == []
    assert all("𒀀" in written[key] and "‹T1›" in written[key] for key in ("signs", "tei", "iiif", "page", "alto"))


def test_the_screen_the_command_and_the_api_give_the_same_files(
    everything, viewer, project, read, text, verify, tmp_path
):
    verify(text, read(spell="CT237", section="a", witness="T2L"))
    screen = viewer.client.get(f"/projects/{project.pk}/exports/?witness=T2L").text
    assert "1 verified text" in screen
    assert [each["key"] for each in viewer.get(f"projects/{project.pk}/exports/")] == list(FORMATS)
    for key, expected in everything(witness="T2L").items():
        address = f"/projects/{project.pk}/exports/{key}/"
        call_command("export", "coffins", "--format", key, "--witness", "T2L", output=tmp_path / "out")
        assert address in screen
        assert content_of(viewer.client.get(f"{address}?witness=T2L").getvalue()) == expected
        assert content_of((tmp_path / "out").read_bytes()) == expected


def test_the_command_goes_by_the_files_name_and_says_what_is_wrong(project, text, verify, tmp_path):
    verify(text)
    call_command("export", output=tmp_path / "out.JSONL")
    assert records((tmp_path / "out.JSONL").read_bytes())[0]["witness"] == "G1T"
    for arguments, message in [
        (["Pyramids"], r"There are: \d+ \(Coffins\)"),
        (["-o", tmp_path / "out.zip"], "Give --format"),
        (["-o", tmp_path / "missing" / "out.csv"], "No such file"),
        (["-o", tmp_path / "out.JSONL", "--status", "done"], "status: Select a valid choice"),
        (["--release", "1"], "has no release"),
    ]:
        with pytest.raises(CommandError, match=message):
            call_command("export", *arguments)
    assert (tmp_path / "out.JSONL").stat().st_size
