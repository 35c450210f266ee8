"""A model for a script that nothing has been trained on: likeness from the middle layers of an ImageNet ResNet."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from safetensors import SafetensorError
from safetensors.numpy import load_file

from recognition.engine.contract import PAPER_CROP_SIZE, Floats, Source
from recognition.engine.folders import DETECTOR_FILE, EMBEDDER_FILE, TABLE_FILE
from recognition.engine.model import Model
from recognition.engine.nameless import blank_table
from recognition.training.methods import note_source
from recognition.training.pretrained.resnet import Graph, add_resnet
from recognition.training.pretrained.weights import WEIGHTS_FILE, BadWeights, folder_of

RESNET = "timm/resnet18.a1_in1k"
STAGES = 2  # Of four. Later ones know more of ImageNet's objects, and less of shape.
GRID = 6  # Cells each way, once the second stage's maps of a crop are pooled.
SIZE = 512


def make_model(output: Path, weights: str = RESNET, source: Source = Source.FACSIMILE) -> Model:
    """It finds signs with the shipped detector and tells which are alike, but names none. Raises BadWeights."""
    try:
        embedder = _embedder(load_file(folder_of(weights) / WEIGHTS_FILE))
    except (KeyError, TypeError, SafetensorError) as error:
        raise BadWeights(f"{weights} is not a ResNet in timm's layout, as {RESNET} is.") from error
    output.mkdir(parents=True, exist_ok=True)
    onnx.save(embedder, output / EMBEDDER_FILE)
    note_source(output, source)
    shutil.copyfile(Model.shipped(source).folder / DETECTOR_FILE, output / DETECTOR_FILE)
    # The table comes last, as it is what makes the folder a model.
    blank_table(SIZE).save(output / TABLE_FILE)
    return Model(output)


def _embedder(weights: Mapping[str, Floats]) -> onnx.ModelProto:
    """Nothing in it is fitted to signs: a seeded projection keeps cosines nearly as they are, whatever the script."""
    graph = Graph()
    maps = add_resnet(graph, graph.add("Sub", 1, "input"), weights, STAGES)
    maps = graph.add("AveragePool", maps, kernel_shape=[3, 3], strides=[2, 2])
    # What a channel says of the whole crop is mostly paper or stone.
    maps = graph.add("Sub", maps, graph.add("GlobalAveragePool", maps))
    features = len(weights[f"layer{STAGES}.0.downsample.0.weight"]) * GRID**2
    projection, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((features, SIZE), np.float32))
    graph.add("LpNormalization", graph.add("MatMul", graph.add("Flatten", maps), projection))
    return graph.model(PAPER_CROP_SIZE, SIZE)
