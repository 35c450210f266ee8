"""Training on a user's labelled signs. The paper's methods are tested where torch is installed."""

import json
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from mdc import font, signs
from recognition.engine.model import Model
from recognition.training import labelled
from recognition.training.evaluation import share_accepted


def medu(*arguments):
    return subprocess.run([sys.executable, "-m", "medu", *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def crops(tmp_path_factory):
    """Six pages, on which a cross stands for a sign that Medu does not know."""
    folder, rng = tmp_path_factory.mktemp("crops"), Random(0)
    for name, char in (("g17", signs.character("G17")), ("N35", signs.character("N35")), ("W22VARA", "#")):
        (folder / name).mkdir()
        face = ImageFont.load_default(80) if char == "#" else ImageFont.truetype(font.bundled_path(), 70)
        for number in range(18):
            image = Image.new("L", (100, 100), 255)
            ImageDraw.Draw(image).text((15, 85), char, 0, face, "ls", stroke_width=number % 2)
            image.rotate(rng.uniform(-6, 6), Image.Resampling.BILINEAR, fillcolor=255).save(
                folder / name / f"page{number // 3}_{number}.png"
            )
    return folder


@pytest.mark.parametrize("method", ["medu", "trad-ml", "small-cnn"])
def test_a_method_is_trained_and_then_measured_on_other_pages(crops, tmp_path, method):
    if method != "medu":
        pytest.importorskip("torch")
    assert medu("train", crops, "--method", method, "--effort", 0.02, "--output", tmp_path).returncode == 0
    report = json.loads(medu("evaluate", crops, "--model", tmp_path, "--format", "json").stdout)
    assert (len(report["pages"]), report["count"], report["accuracy"]) == (1, 9, 1)
    assert report["f1_by_group"] == {"G": 1, "N": 1, "W": 1}
    assert "already holds a model" in medu("train", crops, "--output", tmp_path).stderr


def test_a_sign_that_the_model_lacks_counts_against_it(crops):
    report = json.loads(medu("evaluate", crops, "--format", "json").stdout)
    assert (report["f1_by_sign"]["W22VARA"], report["balanced_accuracy"]) == (0, pytest.approx(2 / 3))


@pytest.mark.parametrize("method", ["deep_mml", "cnn_end2end"])
def test_the_papers_networks_train_and_export_what_they_compute(crops, tmp_path, method):
    torch = pytest.importorskip("torch")
    from recognition.training.loop import export
    from recognition.training.paper import deep
    from recognition.training.paper.crops import Crops

    seen = Crops.of(labelled.pieces(labelled.load(crops)))
    network, prototypes = getattr(deep, method)(seen, seen, Random(0), 3, tmp_path / "checkpoint.pt", pretrained=False)
    export(network, torch.zeros(2, 1, 100, 100), (0,), tmp_path / "embedder.onnx")
    served = Model(tmp_path).embedder(seen.images[:3])
    assert prototypes.shape == (3, served.shape[1])
    assert np.allclose(served, network(deep.as_input(list(seen.images[:3]))).detach(), atol=1e-3)


def test_annotated_pages_get_their_boxes_by_alignment(tmp_path, sample_png):
    (tmp_path / "p.png").write_bytes(sample_png)
    regions = [{"box": [90, 165, 205, 580], "mdc": "O4-G5-?-D4-NAME-Q3-N35"}]
    (tmp_path / "p.json").write_text(json.dumps({"image": "p.png", "regions": regions}))
    (piece,) = labelled.load(tmp_path)["p"]
    assert [label.code for label in piece.labels] == ["O4", "G5", "D4", "NAME", "Q3", "N35"]
    assert [label.box.y1 for label in piece.labels] == sorted(label.box.y1 for label in piece.labels)
    assert "all from one page" in medu("train", tmp_path, "--output", tmp_path / "model").stderr


def test_the_share_accepted_stops_where_accuracy_falls_short():
    assert share_accepted([0.9, 0.2, 0.8, 0.5], [True, False, True, False], 0.99) == 0.5
