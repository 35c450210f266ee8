from contextlib import suppress
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from openpyxl import Workbook
from PIL import Image

from corpus import jobs
from corpus.models import Event, Sign
from corpus.models.jobs import Queue
from corpus.sign_list import signs_of

LIST = "code,name,unicode\n113,star,U+1202D\nLUGAL,king,𒈗\nMöller 196B,,\n"
LISTED = [("113", "star", "𒀭"), ("LUGAL", "king", "𒈗"), ("Möller 196B", "", "")]
UNIKEMET = "# Unikemet\nU+13460\tkEH_Desc\tMan with a kite.\nU+13460\tkEH_JSesh\tA900\n"


@pytest.fixture
def bring(lead, tmp_path):
    def bring(files, *options, kind="signs"):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with suppress(CommandError):
            call_command("import", kind, *(tmp_path / name for name in files), *options, stdout=(said := StringIO()))
        return said.getvalue()

    return bring


def listed():
    return list(Sign.objects.order_by("code").values_list("code", "name", "character"))


def saved(save):
    save(file := BytesIO())
    return file.getvalue()


def png(mode="L", colour=0):
    return saved(lambda file: Image.new(mode, (400, 200), colour).save(file, "PNG"))


def workbook(file):
    book = Workbook()
    for row in [["Signs"], [], ["Number", "Sign", "Character"], [113, "star", "𒀭"], *LISTED[1:]]:
        book.active.append(row)
    book.save(file)


@pytest.mark.parametrize("content", [LIST, LIST.replace(",", ";").encode("utf-16"), saved(workbook)], ids=range(3))
def test_a_list_is_imported_once(bring, other_script, content):
    assert "3 new" in bring({"list": content})
    events = Event.objects.count()
    assert "3 unchanged" in bring({"list": content})
    assert (listed(), Event.objects.count()) == (LISTED, events)


def test_pictures_are_found_by_a_column_or_by_their_names(project, lead, bring, other_script):
    def pack(file):
        with ZipFile(file, "w") as archive:
            archive.writestr("list.csv", "code,picture\nT1,C:\\scans\\Water.PNG\nMöller 2,\nT3,\n")
            archive.writestr("pictures/water.png", png())
            archive.writestr("pictures/Mo\u0308ller 2.png", png("RGBA", (0, 0, 0, 0)))
            archive.writestr("pictures/cover.png", png())

    assert "cover.png: No row names this picture" in bring({"signs.zip": saved(pack)})
    pictures = {sign.code: Image.open(BytesIO(sign.picture)) for sign in Sign.objects.exclude(picture=None)}
    corners = {code: (picture.size, picture.convert("L").getpixel((0, 0))) for code, picture in pictures.items()}
    assert corners == {"T1": ((128, 64), 0), "Möller 2": ((128, 64), 255)}
    assert "<image" in lead.client.get(f"/api/v1/projects/{project.pk}/signs/pictures/T1/").text
    assert "1 new, 1 changed" in bring({"t3.png": png(), "T4.png": png()})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": "code,name\nX 1,a\nX 1,b"}, "a.csv, row 3: X 1 is described otherwise in a.csv, row 2"),
        ({"a.csv": "code\nX 1\nM-2"}, "row 3: “M-2” cannot be a code"),
        ({"a.csv": "code\nT528\nT1"}, "row 3: “T1” is one of Gardiner's signs"),
        ({"a.csv": "code,unicode\nX 1,king"}, "row 2: “king” is not a sign's character"),
        ({"a.csv": "code,picture\nX 1,x.png"}, "row 2: No file is called x.png"),
        ({"a.csv": "code\nX 1", "X 1.png": png()[:60]}, "X 1.png: The file is damaged"),
        ({"a.csv": "code,name\n"}, "no rows under the header"),
    ],
    ids=range(7),
)
def test_a_fault_is_named_and_nothing_is_imported(bring, files, message):
    assert message in bring(files)
    assert listed() == []


def test_a_name_is_replaced_only_on_request_and_a_blank_takes_nothing_away(bring, add, other_script):
    add("113", "god")
    add("Möller 196B", "owl")
    assert "The name of 113 is “god” in Medu, and “star” in the file" in bring({"list.csv": LIST})
    assert listed()[0] == ("113", "god", "")
    bring({"list.csv": LIST}, "--overwrite")
    assert listed() == [*LISTED[:2], ("Möller 196B", "owl", "")]


def test_unikemet_gives_extended_signs_their_characters_and_descriptions(project, bring, text, editor, verify):
    assert "1 new" in bring({"Unikemet.txt": UNIKEMET}, kind="unikemet")
    assert signs_of(project.pk).search("kite man") == ["A900"]
    assert editor.retype(text, "\U00013460")["mdc"] == "A900"
    verify(text)
    assert editor.get("transcriptions/")["results"][0]["unicode"] == "\U00013460"


def test_another_file_is_not_taken_for_unikemet(bring):
    assert "a.txt, line 4: This is not a line of Unikemet" in bring({"a.txt": UNIKEMET + "A1,man"}, kind="unikemet")
    assert listed() == []


def test_verified_texts_get_a_new_revision_when_their_signs_get_characters(bring, read, editor, verify, monkeypatch):
    monkeypatch.setattr("transcription.sign_list.jobs.MOST_WRITTEN", 1)
    written = ["A900", "A1", "A1-A900"]
    verify(*(read(mdc, spell="CT1", section="a", witness=f"B{n}C") for n, mdc in enumerate(written)))
    bring({"Unikemet.txt": UNIKEMET}, kind="unikemet")
    while jobs.run_next(Queue.BULK):
        pass
    rows = [(row["unicode"], row["revision"]) for row in editor.get("transcriptions/")["results"]]
    assert rows == [("\U00013460", 2), ("𓀀", 1), ("𓀀\U00013460", 2)]
