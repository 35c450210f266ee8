from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from corpus.models import Edition
from mdc import font
from recognition.engine.model import Model
from recognition.training.photographs.walls import Mason
from recognition.training.texts import Source
from tests.platform.test_importing import upload
from transcription.models import Glyph


def test_an_edition_of_photographs_is_read_by_their_model(editor, project):
    editor.client.post(f"/projects/{project.pk}/editions/", {"title": "Walls", "source": "photo"})
    edition, codes = Edition.objects.get(title="Walls"), ["G17", "N35", "M17"]
    wall = Mason([font.bundled_path()], [], [Source(1, [codes])], {}, only=codes).page(3)
    Image.fromarray(255 - wall.ink).save(file := BytesIO(), "JPEG")
    assert "Each photograph is a page" in upload(editor, edition, SimpleUploadedFile("wall.jpg", file.getvalue()))
    assert {glyph.prediction["model"] for glyph in Glyph.objects.all()} == {Model.shipped("photo").version}


def test_a_request_that_names_no_source_keeps_it(editor, edition):
    for details in ({"title": "Walls", "source": "photo"}, {"title": "North wall"}):
        editor.client.post(reverse("describe_edition", args=[edition.pk]), details)
    edition.refresh_from_db()
    assert (edition.title, edition.source) == ("North wall", "photo")
