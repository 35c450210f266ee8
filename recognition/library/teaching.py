"""Teaches a labelled set to a model: its networks stay, and each sign of the set gains a prototype."""

import shutil
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import numpy as np

from corpus.sign_list import signs_of
from recognition.engine import pictures
from recognition.engine.folders import TABLE_FILE
from recognition.learning.glyphs import NAME
from recognition.library import archives
from recognition.machine import machine_at
from recognition.models import TrainedModel
from recognition.training.labelled import CROP_FILL, IMAGE_SUFFIXES
from recognition.training.prototypes import centroids_of, with_prototypes
from scans.files import open_document


def teach_set(path: Path, model: TrainedModel, base_address: str, report: Callable[[float], None]) -> None:
    base, signs = machine_at(model.project, model.source, base_address).model, signs_of(model.project_id)
    codes, embeddings = [], []
    with archives.reading(path) as (archive, manifest), TemporaryDirectory() as folder:
        if manifest.get("script", model.project.script) != model.project.script:
            raise ValueError("The set is of another script than this project’s.")
        names = [PurePosixPath(name) for name in archive.namelist()]
        names = [name for name in names if name.suffix.lower() in IMAGE_SUFFIXES and not name.name.startswith(".")]
        if not names or not all(name.parent.name for name in names):
            raise ValueError("A labelled set has a folder for each sign, named by its code, with the crops in it.")
        quadrat, crop = manifest.get("quadrat"), Path(folder, "crop")
        for index, name in enumerate(names):
            if index % 100 == 0:
                report(index / len(names))
            crop.write_bytes(archive.read(str(name)))
            try:
                codes.append(NAME if name.parent.name == NAME else signs.canonical(name.parent.name))
                with open_document(crop) as document:
                    picture = document.page(0)
                fill = max(picture.shape[:2]) / quadrat if isinstance(quadrat, int) and quadrat > 0 else CROP_FILL
                embeddings.append(pictures.looks_at(base, picture, [min(max(fill, 0.1), 3)], mirrors=[False])[0])
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from error
    for file in (base.folder / name for name in archives.MODEL_FILES):
        if file.exists():
            shutil.copyfile(file, model.folder / file.name)
    with_prototypes(base.table, centroids_of(codes, np.stack(embeddings))).save(model.folder / TABLE_FILE)
