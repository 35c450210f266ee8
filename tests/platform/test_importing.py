import shutil
from io import BytesIO
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from corpus import jobs
from corpus.models import Job, Page, Upload
from corpus.models.jobs import Queue
from recognition.sample import TEXTS
from tests.platform.conftest import Person


def blank(name, *widths):
    first, *rest = (Image.new("L", (width, 60), 255) for width in widths)
    file = BytesIO()
    first.save(file, Image.registered_extensions()[Path(name).suffix], save_all=bool(rest), append_images=rest)
    return SimpleUploadedFile(name, file.getvalue())


def work():
    while any(jobs.run_next(queue) for queue in Queue):
        pass


def upload(person, edition, *files, **numbering):
    response = person.client.post(f"/editions/{edition.pk}/upload/", {"scans": files, **numbering}, follow=True)
    work()
    return response.content.decode()


def numbers(edition):
    return list(edition.pages.values_list("width", "number"))


def test_pages_are_numbered_in_the_natural_order_of_their_files(editor, edition):
    files = blank("scan10.png", 14), blank("scan2.tif", 11, 12, 13), blank("scan1.png", 10)
    upload(editor, edition, *files, first_number=307, unnumbered_leaves=2)
    upload(editor, edition, blank("more.pdf", 15))
    assert numbers(edition) == [(10, None), (11, None), (12, 307), (13, 308), (14, 309), (15, 310)]


def test_later_pages_count_on_from_one_that_is_corrected(editor, edition):
    upload(editor, edition, blank("volume.tif", 10, 11, 12, 13, 14), first_number=1)
    editor.post(f"pages/{Page.objects.get(width=11).pk}/number", number=None)
    editor.post(f"pages/{Page.objects.get(width=13).pk}/number", number=20)
    assert numbers(edition) == [(10, 1), (11, None), (12, 2), (13, 20), (14, 21)]


def test_a_bad_file_gets_its_cause_and_the_others_go_on(editor, edition):
    cut_short = SimpleUploadedFile("2 <b>.png", blank("x.png", 500).read()[:-60])
    files = blank("1.png", 10), cut_short, SimpleUploadedFile("3.db", b"thumbs"), SimpleUploadedFile("4.png", b"")
    upload(editor, edition, *files, blank("5.png", 11), first_number=1)
    screen = editor.client.get(edition.get_absolute_url()).content.decode()
    for message in (
        "2 &lt;b&gt;.png:</strong> The file is damaged",
        "3.db:</strong> The file is not a PNG",
        "is empty",
    ):
        assert message in screen
    assert numbers(edition) == [(10, 1), (0, 2), (11, 3)]


def test_a_file_is_kept_byte_for_byte_and_once(editor, edition):
    upload(editor, edition, blank("a.png", 10))
    assert "not added again: b.png" in upload(editor, edition, blank("b.png", 10))
    assert Path(Upload.objects.get().file.path).read_bytes() == blank("a.png", 10).read()


def test_too_large_an_upload_is_refused_before_it_is_read(editor, edition, settings):
    settings.MAX_UPLOAD_BYTES = 10
    assert "at most" in upload(editor, edition, blank("a.png", 10))
    assert not Upload.objects.exists()


def test_a_page_is_read_before_the_next_is_imported(editor, edition):
    editor.client.post(f"/editions/{edition.pk}/upload/", {"scans": [blank("volume.tif", 10, 11)]})
    for _ in range(3):
        jobs.run_next(Queue.BULK)
    assert list(Job.objects.exclude(state="done").values_list("kind", "page__index")) == [("import_page", 1)]


def test_deleted_tiles_are_made_again(editor, edition):
    upload(editor, edition, blank("a.png", 10))
    page = Page.objects.get()
    shutil.rmtree(page.tiles_folder)
    assert editor.client.get(f"/pages/{page.pk}/tiles/0/0/0.jpg").status_code == 404
    work()
    assert editor.client.get(f"/pages/{page.pk}/tiles/0/0/0.jpg").getvalue().startswith(b"\xff\xd8")


def test_the_sample_project_is_generated_read_and_labelled_as_generated(db):
    person = Person("newcomer")
    assert "Open a sample project" in person.client.get("/").content.decode()
    project_url = person.client.post("/sample/").url
    work()
    assert "Generated sample" in person.client.get(project_url).content.decode()
    page = person.get(f"pages/{Page.objects.get().pk}/")
    assert len(page["transcriptions"]) == 2 * len(TEXTS)

    drawn = person.post(f"pages/{page['id']}/draw", box=page["transcriptions"][0]["regions"][0]["box"])
    work()
    assert person.draft(drawn)["mdc"] == TEXTS["X1A"][0]
    assert len(person.draft(drawn)["glyphs"][0]["prediction"]["candidates"]) == 5


def test_a_large_body_is_refused_unless_it_is_a_members_upload(editor, edition, client):
    assert editor.client.post("/api/v1/pages/1/draw/", {"box": "0" * 3_000_000}, "application/json").status_code == 413
    assert client.post("/sign-in/", {"file": SimpleUploadedFile("a", bytes(3_000_000))}).status_code == 413


def test_a_wrong_scan_is_removed_and_brought_back_unless_it_has_been_worked_on(editor, edition, sample_png):
    upload(editor, edition, SimpleUploadedFile("1.png", sample_png), blank("2.png", 10), first_number=1)
    first, second = Page.objects.all()
    editor.client.post(f"/pages/{first.pk}/remove/")
    assert (editor.get("transcriptions/?text=working")["results"], editor.get(f"pages/{second.pk}/")["number"]) == (
        [],
        1,
    )
    editor.client.post(f"/pages/{first.pk}/bring-back/")
    texts = editor.get(f"pages/{first.pk}/")["transcriptions"]
    assert (len(texts), editor.get(f"pages/{second.pk}/")["number"]) == (10, 2)
    editor.retype(texts[0], "A1")
    assert editor.client.post(f"/pages/{first.pk}/remove/").status_code == 400
