"""Models that start from published weights, here small random ones. Some tests run only with the extra."""

import json
from random import Random

import numpy as np
import pytest
from PIL import Image

from mdc.geometry import Box, Facing
from mdc.tree import Kind
from recognition.engine.contract import Source
from recognition.engine.model import Model
from recognition.engine.reader import Reader
from recognition.training import labelled, pretrained, table
from recognition.training.pretrained import examples, features
from recognition.training.pretrained.weights import BadWeights
from tests.training.small_weights import small_resnet, small_sam, small_vit
from tests.training.test_methods import crops, medu  # noqa: F401

needs_extra = pytest.mark.skipif(not pretrained.has_extra(), reason="The extra `surfaces` is not installed.")


@pytest.mark.parametrize("source", Source)
def test_untrained_features_put_a_sign_nearest_to_its_own_kind(crops, tmp_path, source):  # noqa: F811
    model = features.make_model(tmp_path / "model", small_resnet(tmp_path / "weights"), source)
    labels, embeddings = zip(*table.embedded(model, labelled.pieces(labelled.load(crops, source))), strict=True)
    codes, cosines = np.array([label.code for label in labels]), np.inner(embeddings, embeddings)
    assert (model.source, len(embeddings[0])) == (source, 512)
    assert np.allclose(cosines.diagonal(), 1, atol=1e-4)
    np.fill_diagonal(cosines, -1)
    assert (codes[cosines.argmax(axis=1)] == codes).all()


def test_such_a_model_finds_signs_and_names_none(tmp_path, sample_png):
    (tmp_path / "page.png").write_bytes(sample_png)
    model = features.make_model(tmp_path / "model", small_resnet(tmp_path / "weights"))
    region = Reader(model).read_region(np.asarray(Image.open(tmp_path / "page.png")), Box(90, 165, 205, 580))
    assert len(region.glyphs) > 4
    assert {(glyph.kind, glyph.code) for glyph in region.glyphs} == {(Kind.NOTE, "?")}


def test_wrong_weights_are_refused_and_leave_no_model(tmp_path):
    for content, message in ((None, "has no model.safetensors"), (b"not weights", "is not a ResNet")):
        if content:
            (tmp_path / "model.safetensors").write_bytes(content)
        with pytest.raises(BadWeights, match=message):
            features.make_model(tmp_path / "model", str(tmp_path))
    with pytest.raises(BadWeights, match="is no folder"):
        features.make_model(tmp_path / "model", str(tmp_path / "misspelt"))
    assert not (tmp_path / "model").exists()


def test_rare_signs_are_topped_up_evenly_and_common_ones_left():
    classes = np.repeat([0, 1, 2], [70, 3, 49])
    sources = examples.topped_up(classes, Random(0))
    assert sources[:122] == list(range(122))
    assert np.bincount(classes[sources]).tolist() == [70, 50, 50]
    assert set(np.bincount(sources)[70:73]) == {16, 17}


def test_the_options_of_the_vit_are_refused_with_another_method(tmp_path):
    assert "are for --method vit" in medu("train", tmp_path, "--masks", "--output", tmp_path / "model").stderr


@needs_extra
@pytest.mark.parametrize("architecture", ["resnet18", "resnet26"])
def test_the_graph_computes_what_timm_does(architecture):
    import onnxruntime
    import timm
    import torch

    from recognition.training.pretrained import resnet

    network = timm.create_model(architecture, zero_init_last=False, features_only=True).eval()
    graph, grey = resnet.Graph(), torch.rand(2, 1, 64, 64)
    graph.add("Flatten", resnet.add_resnet(graph, "input", network.state_dict(), 3))
    (served,) = onnxruntime.InferenceSession(graph.model(64).SerializeToString()).run(None, {"input": grey.numpy()})
    colour = (grey.numpy() - resnet.IMAGENET_MEAN[:, None, None]) / resnet.IMAGENET_SPREAD[:, None, None]
    assert np.allclose(served, network(torch.tensor(colour).float())[3].flatten(1).detach(), rtol=1e-3, atol=1e-2)


@needs_extra
@pytest.mark.parametrize("with_masks", [False, True])
def test_the_vit_is_trained_and_then_measured_on_other_pages(crops, tmp_path, with_masks):  # noqa: F811
    options = ["--vit", small_vit(tmp_path / "vit"), "--output", tmp_path / "model", "--effort", 4]
    options += ["--sam2", small_sam(tmp_path / "sam"), "--morphology"] if with_masks else []
    run = medu("train", crops, "--method", "vit", *options)
    assert run.returncode == 0, run.stderr
    assert (Model(tmp_path / "model").masker is not None) is with_masks
    report = json.loads(medu("evaluate", crops, "--model", tmp_path / "model", "--format", "json").stdout)
    assert report["count"] == 9
    assert with_masks or report["macro_top"]["1"] > 2 / 3  # Chance is a third. A random SAM2 masks anything.
    image = labelled.first_page(crops / "N35" / "page0_0.png")
    (glyph,) = Reader(Model(tmp_path / "model")).name_boxes(image, [Box(10, 60, 90, 90)], 70, Facing.LEFT)
    assert glyph.code in report["support"]
    assert np.linalg.norm(glyph.embedding) == pytest.approx(1)


@needs_extra
def test_one_networks_weights_are_not_taken_for_anothers(tmp_path):
    from recognition.training.pretrained.sam import TorchSam

    with pytest.raises(BadWeights, match="is not a Sam2Model"):
        TorchSam(small_vit(tmp_path))
