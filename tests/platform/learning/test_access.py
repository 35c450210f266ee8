from django.core.files.uploadedfile import SimpleUploadedFile

from corpus import jobs
from corpus.models import Project, Role
from recognition import urls
from recognition.insight import findings
from recognition.library import actions
from recognition.models import TrainedModel
from tests.platform.access import assert_open_to_exactly, names_in


class Upload(SimpleUploadedFile):
    def read(self, *arguments):
        return b"a"


def test_every_route_is_open_to_exactly_those_it_should_be(project, text, lead, everybody, monkeypatch):
    monkeypatch.setattr(actions, "is_enough", lambda *_: True)
    Project.objects.update(script="other")
    job = jobs.enqueue("any", project.pk, "long")
    model = [TrainedModel.objects.create(project=project, job=job, version="v", created_by=lead.user).pk]
    finding = findings.ask(project, findings.LABELLED_SET, source="facsimile")
    findings.file_of(finding).parent.mkdir(parents=True)
    findings.file_of(finding).touch()
    here, glyph, file = [project.pk], [text["glyphs"][0]["id"]], Upload("a.zip", b"a")
    screens = ("model", "labelled_set", "model_report", "sign_map", "mislabelled", "similar")
    questions = (f"api:finding-{kind}" for kind in ("report", "map", "mislabelled", "labelled-set"))
    reads = {
        **dict.fromkeys([*screens, *questions, "api:model-list", "api:reading-settings"], here),
        **dict.fromkeys(
            ["similar_to_glyph", *(f"api:likeness-{n}" for n in ("similar", "reasons", "look-alikes"))], glyph
        ),
        **dict.fromkeys(["api:model-detail", "api:model-file"], model),
        **{name: [finding.pk] for name in ("wait_for_finding", "api:finding-detail", "api:finding-file")},
    }
    leads = {
        ("choose_model", "api:reading-choose"): (here, {"address": ""}),
        ("set_target", "api:reading-target"): (here, {"percent": 98}),
        ("fine_tune", "api:model-list"): (here, {"name": "Ours"}),
        ("add_pretrained", "api:model-pretrained"): (here, {}),
        ("cancel_model", "api:model-cancel"): (model, {}),
        ("import_model", "api:model-import"): (here, {"file": file, "holds": "model"}),
    }
    routes = [
        *((name, arguments, None, Role.VIEWER) for name, arguments in reads.items()),
        *((name, here, {"picture": file}, Role.VIEWER) for name in ("similar", "api:finding-picture")),
        ("api:likeness-fix", glyph, {"code": "M17", "others": [glyph[0] + 1]}, Role.EDITOR),
        *((name, *request, Role.LEAD) for pair, request in leads.items() for name in pair),
    ]
    assert {route[0] for route in routes} == names_in(urls)
    assert_open_to_exactly(routes, everybody)
