import pickle
import shutil
from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus import jobs
from corpus.models import Job
from recognition.engine.folders import SHIPPED
from recognition.library import actions
from recognition.models import Exemplar, TrainedModel
from tests.platform.learning.conftest import glyphs, relabel, teach


@pytest.fixture
def bring(work):
    def bring(person, content, holds):
        body = {"action": uuid4(), "file": SimpleUploadedFile("brought.zip", content), "holds": holds}
        made = person.client.post(f"/api/v1/projects/{person.user.memberships.get().project_id}/models/import/", body)
        work()
        return person.get(f"models/{made.json()['id']}/")

    return bring


def zipped(**files):
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_a_labelled_set_and_then_its_model_carry_a_sign_to_another_project(
    sample, project, editor, lead, outsider, upload, verify_page, bring, work
):
    for glyph in glyphs(sample, "S34"):
        teach(editor, glyph)
    verify_page(sample)
    finding = lead.get(f"projects/{project.pk}/findings/labelled-set/")
    work()
    labelled = lead.client.get(f"/api/v1/findings/{finding['id']}/file/").getvalue()
    assert sum(name.startswith("US1X1/") for name in ZipFile(BytesIO(labelled)).namelist()) == 5
    taught = bring(lead, labelled, "signs")
    brought = bring(outsider, lead.client.get(f"/api/v1/models/{taught['id']}/file/").getvalue(), "model")
    assert (brought["state"], brought["version"]) == ("done", taught["version"])

    theirs = upload(outsider)
    reading, shipped = f"projects/{theirs.project_id}/reading/choose", glyphs(theirs)[0].prediction["model"]
    relabel(outsider, checked := glyphs(theirs, "N35")[0], "N35")
    outsider.post(reading, 400, address=taught["address"])
    assert outsider.post(reading, address=brought["address"])["choices"][0]["previous"] == ""
    work()
    assert len(glyphs(theirs, "US1X1")) == 5
    assert {g.prediction["model"] for g in glyphs(theirs) if g.kind == "sign" and g != checked} == {taught["version"]}
    live = Exemplar.objects.filter(project=theirs.project, is_withdrawn=False)
    assert list(live.values_list("glyph", "version")) == [(checked.pk, taught["version"])]
    outsider.post(reading, address="")
    work()
    assert [glyph.prediction["model"] for glyph in glyphs(theirs, "S34")] == [shipped] * 5


def test_files_that_are_no_model_are_refused_and_leave_nothing(lead, bring, settings, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    np.savez(table := BytesIO(), codes=np.array([Trap()], object))
    embedder = (SHIPPED / "embedder.onnx").read_bytes()
    for content, holds, cause in [
        (b"words", "model", "not a zip file"),
        (zipped(**{"model.pkl": pickle.dumps(Trap())}), "model", "lacks embedder.onnx"),
        (zipped(**{"embedder.onnx": embedder, "signs.npz": table.getvalue()}), "model", "damaged"),
        (zipped(**{"medu.json": '{"format": 2}'}), "model", "newer Medu"),
        (zipped(**{"a.png": b""}), "signs", "a folder for each sign"),
        (zipped(**{"set/zzz/a.png": b""}), "signs", "set/zzz/a.png: “zzz”"),
    ]:
        model = bring(lead, content, holds)
        assert (model["state"], cause in model["error"]) == ("failed", True), model["error"]
    assert not (tmp_path / "sprung").exists()
    assert list((settings.MODELS_DIR / "projects").iterdir()) == []


def test_an_installed_model_can_be_chosen_and_its_loss_is_explained(project, lead, editor, upload, settings):
    shutil.copytree(SHIPPED, settings.MODELS_DIR / "ours")
    lead.post(f"projects/{project.pk}/reading/choose", 400, address="../ours")
    lead.post(f"projects/{project.pk}/reading/choose", address="ours")
    shutil.rmtree(settings.MODELS_DIR / "ours")
    assert "no longer installed" in editor.get(f"pages/{upload(editor).pk}/")["failure"]


@pytest.fixture
def tuning(sample, project, edition, editor, lead, upload, verify_page):
    assert "100 verified signs" in lead.post(f"projects/{project.pk}/models", 400, name="Ours")["message"]
    for page in (sample, upload(editor, edition)):
        for glyph in glyphs(page, "S34"):
            relabel(editor, glyph, "S35")
        verify_page(page)
    return lead.post(f"projects/{project.pk}/models", 201, name="Ours")


def test_without_torch_the_screen_and_the_job_say_how_to_add_it(tuning, project, lead, work, monkeypatch):
    monkeypatch.setattr(actions, "find_spec", lambda name: None)
    work()
    assert "./run train" in lead.get(f"models/{tuning['id']}/")["error"]
    assert lead.post(f"models/{tuning['id']}/cancel")["state"] == "cancelled"
    assert "./run train" in lead.client.get(f"/projects/{project.pk}/model/").text


def test_a_cancelled_job_stops_at_its_next_report(project, lead):
    lead.client.post(f"/projects/{project.pk}/model/import/", {"file": SimpleUploadedFile("a", b"a"), "holds": "model"})
    job, model = jobs.claim("long"), TrainedModel.objects.get()
    jobs.report(job, 0.25)
    assert lead.post(f"models/{model.pk}/cancel")["progress"] == 0.25
    with pytest.raises(jobs.JobFailed):
        jobs.report(job, 0.5)
    jobs.run(job)
    assert Job.objects.get(pk=job.pk).state == "cancelled"


def test_fine_tuning_learns_the_projects_sign_and_is_compared_on_a_page_held_out(request, lead, outsider, upload, work):
    pytest.importorskip("torch")
    tuning = request.getfixturevalue("tuning")
    work()
    model = lead.get(f"models/{tuning['id']}/")
    assert (model["state"], model["comparison"]["pages"]) == ("done", 1), model["error"]
    assert model["comparison"]["after"]["accuracy"] >= 0.97
    TrainedModel.objects.update(project=(project := outsider.user.memberships.get().project))
    outsider.post(f"projects/{project.pk}/reading/choose", address=model["address"])
    assert len(glyphs(upload(outsider), "S35")) == 5
