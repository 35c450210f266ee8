"""Models and labelled sets as files to save."""

from tempfile import TemporaryFile

from django.http import FileResponse, Http404

from recognition.insight import findings
from recognition.library.archives import pack_model
from recognition.models import Finding, TrainedModel


def model_file(model: TrainedModel) -> FileResponse:
    if not model.version:
        raise Http404
    file = TemporaryFile()  # noqa: SIM115 The response closes it.
    pack_model(model.folder, file, model.project.script)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"medu-model-{model.version}.zip")


def set_file(finding: Finding) -> FileResponse:
    if finding.kind != findings.LABELLED_SET or not findings.file_of(finding).exists():
        raise Http404
    return FileResponse(findings.file_of(finding).open("rb"), as_attachment=True, filename="medu-labelled-set.zip")
