from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw

from tests.platform.learning.conftest import accept, glyphs, relabel


@pytest.fixture
def answer(project, viewer, work):
    def answer(question):
        finding = viewer.get(f"projects/{project.pk}/findings/{question}")
        work()
        return viewer.get(f"findings/{finding['id']}/")["answer"]

    return answer


def test_the_report_judges_readings_made_before_review(sample, project, editor, viewer, answer):
    accept(editor, *glyphs(sample, "S34"), *glyphs(sample, "R4")[:2])
    wrong = glyphs(sample, "R4")[2]
    relabel(editor, wrong, "R5")
    editor.post(f"glyphs/{glyphs(sample, 'O4')[0].pk}/remove", version=1)
    report = answer("report/")
    assert (report["count"], report["accuracy"], report["balanced_accuracy"]) == (9, 7 / 9, 2 / 3)
    assert report["confusions"] == [{"truth": "R5", "said": "R4", "count": 1, "glyphs": [wrong.pk]}]
    assert {"code": "R4", "count": 2, "precision": 2 / 3, "recall": 1, "f1": 0.8} in report["signs"]
    assert (report["curve"]["precision"][0], report["curve"]["recall"][0]) == (0.7778, 0.875)
    assert [group["code"] for group in report["groups"]] == ["O", "R", "S"]
    assert "77.8%" in viewer.client.get(f"/projects/{project.pk}/model/report/").text


def test_a_verified_sign_among_another_signs_is_pointed_out(sample, project, editor, viewer, verify_page, answer):
    relabel(editor, stray := glyphs(sample, "N35")[0], "S34")
    verify_page(sample)
    assert [(g["id"], g["code"], g["among"]) for g in answer("mislabelled/")["glyphs"]] == [(stray.pk, "S34", "N35")]
    assert (
        f"#{stray.transcription_id}-{stray.pk}" in viewer.client.get(f"/projects/{project.pk}/model/mislabelled/").text
    )


@pytest.mark.parametrize(("dimensions", "ellipses"), [(2, 1), (3, 3)])
def test_the_map_has_a_point_for_each_glyph_and_ellipses(sample, answer, dimensions, ellipses):
    signs = answer(f"map/?dimensions={dimensions}&signs=n,%20s34")["signs"]
    assert [(sign["code"], len(sign["points"])) for sign in signs] == [
        (c, len(glyphs(sample, c))) for c in ("N35", "S34")
    ]
    assert {(len(sign["centroid"]), len(sign["ellipses"])) for sign in signs} == {(dimensions, ellipses)}


def test_a_sketch_finds_its_sign_and_a_bad_picture_says_why(sample, project, viewer, work):
    def search(content):
        picture = SimpleUploadedFile("sketch.png", content)
        finding = viewer.client.post(f"/api/v1/projects/{project.pk}/findings/picture/", {"picture": picture}).json()
        work()
        return viewer.get(f"findings/{finding['id']}/")

    def png(points):
        sketch = Image.new("RGBA", (300, 300))
        ImageDraw.Draw(sketch).line(points, "black", 3)
        sketch.save(file := BytesIO(), "PNG")
        return file.getvalue()

    found = search(png([(20 + 20 * step, 135 + 30 * (step % 2)) for step in range(14)]))["answer"]
    assert found["signs"][0]["code"] == "N35"
    assert {tile["code"] for tile in found["glyphs"][:5]} == {"N35"}
    assert search(png([]))["error"] == "The picture is blank."
    assert search(b"no picture")["state"] == "failed"
