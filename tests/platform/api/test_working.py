"""A program with a token does what the screens do."""

from io import BytesIO
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from corpus import jobs
from corpus.actions import editions
from corpus.models import Job, Member, Project
from tests.platform.api.conftest import everything
from transcription.models import Transcription


def png(size, padding=0):
    file = BytesIO()
    Image.new("L", size, 200).save(file, "PNG")
    return file.getvalue() + bytes(padding)


def test_scans_are_uploaded_followed_and_cut(editor, viewer, project, with_token):
    caller, here = with_token(editor, can_write=True), f"projects/{project.pk}"
    edition = caller.post(f"{here}/editions", 201, title="Coffin Texts", volume="III")

    def upload(person, **files):
        body = {"action": uuid4(), "first_number": 307, "files": [SimpleUploadedFile(*each) for each in files.items()]}
        return person.client.post(f"/api/v1/editions/{edition['id']}/upload/", body)

    large = png((600, 400), padding=3_000_000)
    assert [upload(person, p=large).status_code for person in (viewer, with_token(editor))] == [403, 403]
    receipt = upload(caller, p10=b"no image", p2=large, p3=large).json()
    assert ([each["name"] for each in receipt["uploads"]], receipt["repeats"]) == (["p2", "p10"], ["p3"])
    while job := jobs.claim("bulk"):
        if job.kind != editions.READ_PAGE:
            jobs.run(job)

    (failed,) = everything(caller, f"{here}/jobs/?state=failed&edition={edition['id']}")
    assert failed["upload"] == receipt["uploads"][1]["id"]
    assert caller.post(f"jobs/{failed['id']}/retry")["state"] == "waiting"
    Job.objects.filter(pk=failed["id"]).update(state="failed")
    assert caller.post(f"jobs/{failed['id']}/dismiss")["state"] == "dismissed"

    (page,) = everything(caller, f"{here}/pages/?number=307")
    region = caller.post(f"pages/{page['id']}/draw", box=[10, 10, 110, 60])["regions"][0]
    for path in (f"pages/{page['id']}/crops/500,0,600,50", f"regions/{region['id']}/crop"):
        response = caller.client.get(f"/api/v1/{path}/", headers={"Accept": "image/jpeg"})
        assert Image.open(BytesIO(response.content)).size == (100, 50)
    assert caller.post(f"pages/{page['id']}/remove")["is_removed"]
    assert caller.post(f"editions/{edition['id']}/describe", title="De Buck") == edition | {"title": "De Buck"}
    assert len(caller.post(f"pages/{page['id']}/bring_back")["transcriptions"]) == 1


def test_work_is_assigned_listed_and_taken(lead, editor, reviewer, project, edition, page, text):
    here = f"projects/{project.pk}"
    lead.post(f"{here}/assignments/assign", 400, user=editor.user.pk, edition=edition.pk, first_page=308)
    assert lead.post(f"{here}/assignments/assign", user=editor.user.pk, edition=edition.pk) == {"count": 1}
    assert [each["page"] for each in everything(lead, f"{here}/assignments/?user={editor.user.pk}")] == [page.pk]
    assert {"reason": "assigned", "count": 1} in editor.get(f"{here}/queue/")
    assert [len(everything(person, f"{here}/pages/?queue=assigned")) for person in (editor, reviewer)] == [1, 0]
    assert [person.post(f"{here}/queue/next")["page"] for person in (reviewer, editor)] == [None, page.pk]


def test_signs_are_reviewed_by_the_sheet_and_the_history_says_so(editor, project, read):
    here, text = f"projects/{project.pk}", read("N35-N35-N35-A1")
    assert editor.get(f"{here}/unreviewed/") == [{"code": "N35", "count": 3}, {"code": "A1", "count": 1}]
    right, wrong, left = (glyph["id"] for glyph in editor.get(f"{here}/unreviewed/N35/")["glyphs"])
    assert editor.post(f"{here}/unreviewed/N35/settle", right=[right], wrong=[wrong], true_code="X1") == {"count": 2}
    assert editor.draft(text)["mdc"] == "N35-X1-N35-A1"
    assert [each["id"] for each in everything(editor, f"{here}/glyphs/?code=N35&is_reviewed=false")] == [left]
    events = everything(editor, f"{here}/events/?user={editor.user.pk}&page_id={text['regions'][0]['page']}")
    assert [event["verb"] for event in events] == ["edit", "relabel", "accept"]
    assert b"<svg" in editor.client.get(f"/api/v1/events/{events[0]['id']}/typeset/before/").content


def test_a_text_on_no_page_is_cited_submitted_and_verified(editor, reviewer, project):
    steps, text = f"projects/{project.pk}/drafts", {"id": Transcription.objects.create(project=project).pk}
    text = editor.retype(text, "Q1:D4")
    (text,) = editor.post(f"{steps}/cite", transcriptions=[text | {"section": "vii 62a", "witness": "Sq3C"}])
    (text,) = editor.post(f"{steps}/submit", transcriptions=[text])
    assert reviewer.post(f"{steps}/verify", 409, transcriptions=[text | {"version": 1}])["code"] == "stale"
    reviewer.post(f"{steps}/verify", transcriptions=[text])
    assert editor.get(f"transcriptions/{text['id']}/")["token"] == "CT VII 62 a"
    assert editor.get(f"projects/{project.pk}/")["texts"]["exported"] == 1


def test_a_project_of_another_script_gets_no_coffin_texts_keys(editor, project, read):
    Project.objects.update(script="other")
    read(spell="1", section="obv. 2", witness="K.3375")
    (row,) = editor.get("transcriptions/?text=working&spell=1")["results"]
    assert (row["spell"], row["support"]) == ("1", "unknown")


def test_a_lead_changes_a_member_and_lets_them_set_a_password(lead, editor):
    member = f"members/{Member.objects.get(user=editor.user).pk}"
    assert Client().get(lead.post(f"{member}/reset_password")["link"], follow=True).context["validlink"]
    changed = lead.post(f"{member}/change", is_active=False)
    assert (changed["role"], changed["is_active"], editor.get("projects/")["results"]) == ("editor", False, [])
