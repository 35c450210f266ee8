"""Takes in a model that somebody else made. It is numbers and a graph of arithmetic, and is tried before it is kept."""

import json
from pathlib import Path

import numpy as np
import onnx

from corpus.sign_list import signs_of
from mdc.geometry import Box, Facing
from mdc.sign_list import own_code
from mdc.tree import UNREAD_NOTE
from recognition.engine.folders import EMBEDDER_FILE, SEEN_FILE, TABLE_FILE, source_of
from recognition.engine.model import Model
from recognition.engine.reader import Reader
from recognition.library import archives
from recognition.models import TrainedModel

_GRAPHS = onnx.AttributeProto.GRAPH, onnx.AttributeProto.GRAPHS


def unpack_model(path: Path, model: TrainedModel) -> None:
    with archives.reading(path) as (archive, manifest):
        members = {Path(name).name: name for name in archive.namelist() if Path(name).name in archives.MODEL_FILES}
        if not {EMBEDDER_FILE, TABLE_FILE} <= members.keys():
            raise ValueError(f"This is no model: it lacks {EMBEDDER_FILE} or {TABLE_FILE}.")
        if manifest.get("script", model.project.script) != model.project.script:
            raise ValueError("The model is for another script than this project’s.")
        for name, member in members.items():
            (model.folder / name).write_bytes(archive.read(member))
    if source_of(model.folder) != model.source:
        raise ValueError(f"The model is not for this kind of edition ({model.get_source_display().lower()}).")
    with archives.reading(model.folder / TABLE_FILE):  # It is a zip file too, and has the same limits.
        pass
    try:
        _try_out(model.folder, is_egyptian=signs_of(model.project_id).is_egyptian)
    except Exception as error:  # ONNX's libraries have no one class of error.
        raise ValueError("The model is damaged, or is not one of Medu’s: it cannot read a test picture.") from error


def _try_out(folder: Path, *, is_egyptian: bool) -> None:
    for path in folder.glob("*.onnx"):
        network = onnx.load(path, load_external_data=False)
        attributes = [attribute for node in network.graph.node for attribute in node.attribute]
        tensors = [*network.graph.initializer, *(attribute.t for attribute in attributes)]
        if network.functions or any(a.type in _GRAPHS for a in attributes) or any(t.external_data for t in tensors):
            raise ValueError("It has loops, or reads other files.")
    seen = json.loads((folder / SEEN_FILE).read_bytes()) if (folder / SEEN_FILE).exists() else []
    reader, picture = Reader(Model(folder)), np.full((200, 200), 255, np.uint8)
    table = reader.model.table
    picture[80:120, 95:105] = 0
    (glyph,) = reader.name_boxes(picture, [Box(95, 80, 105, 120)], 48, Facing.LEFT)
    if is_egyptian:
        reader.read_page(picture)
    is_sound = (
        all(isinstance(name, str) for name in seen)
        and all(code == UNREAD_NOTE or own_code(code) == code for code in table.index)
        and table.affinities.shape == (len(table.codes),) * 2
        and np.isfinite([glyph.confidence, table.prototypes.sum(), table.affinities.sum()]).all()
    )
    if not is_sound:
        raise ValueError("Its table is wrong.")
